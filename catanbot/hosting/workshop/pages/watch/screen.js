import { api } from "../shared/api.js";
import { oneAtATime, retryWhileOffline, sleep } from "../shared/async.js";
import { el, fill } from "../shared/dom.js";
import { integer } from "../shared/format.js";
import { getStored, setStored } from "../shared/storage.js";
import { seatIcon } from "../table/icons.js";
import { openRecordButton, saveRecordButton } from "../table/record.js";
import { DRAFT } from "../table/roster.js";
import { seatingForm } from "../table/seating.js";
import { TableView } from "../table/view.js";
import { Playback } from "./playback.js";

const POLL_INTERVAL_MS = 400; // while the game is live

export function showWatch(screen, [id], signal) {
  if (!id) return location.replace(`#/watch/${getStored("watching")?.id ?? "new"}`);
  return id === "new" ? showSeating(screen, signal) : showGame(screen, id, signal);
}

export function watch({ id }) {
  setStored("watching", { id, ply: 0, isFresh: true });
  location.hash = `#/watch/${id}`;
}

async function showSeating(screen, signal) {
  const form = await seatingForm(
    {
      purpose: "watch",
      defaultSeats: [DRAFT, "level:2", "level:3", "level:4"],
      action: "Start the game",
      extras: openRecordButton(watch),
      onOpened: watch,
    },
    signal,
  );
  const about = el("p", { class: "aside" }, "Seat the bots in turn order. You will see every hand, and can ask why.");
  fill(screen, el("section", { class: "card narrow stack" }, el("h1", {}, "Watch a game"), about, form));
}

async function showGame(screen, id, signal) {
  const path = `/workshop/games/${id}`;
  const last = getStored("watching")?.id === id ? getStored("watching") : { ply: 0 };
  const table = new TableView((ply) => `#/why/${id}/${ply}`);
  const why = el("a", { class: "button main" }, "Why that move?");
  const save = saveRecordButton(id);
  const review = el("a", { class: "button", href: `#/review/${id}` }, "Review");
  let frame;

  const refresh = oneAtATime(async () => {
    const ply = playback.followsEnd ? undefined : playback.ply;
    frame = await table.load((since) => api(path, { query: { ply, since }, signal }));
    table.show(frame);
    playback.show(frame, table.log.lines);
    const choices = table.log.lines.filter(({ explainable }) => explainable);
    const stepped = table.log.lines[frame.ply - 1];
    const earlier = choices.findLast((line) => line.ply < frame.ply && !line.minor) ?? choices[0];
    const asked = stepped?.explainable ? stepped : earlier;
    why.hidden = !asked;
    why.href = `#/why/${id}/${asked?.ply}`;
    // The last move may have been forced, and then the button names the one that it explains.
    if (asked)
      fill(why, asked === stepped ? "Why that move?" : [seatIcon(asked.seat), `Why move ${integer(asked.ply + 1)}?`]);
    review.hidden = frame.live;
    save.hidden = frame.live || id.startsWith("record");
    setStored("watching", { id, ply: frame.ply });
    if (asked) setStored("asking", why.hash);
  });
  const playback = new Playback(last.ply, refresh, () => table.log.catchUp(), signal);

  const tools = el(
    "div",
    { class: "row" },
    why,
    el("a", { class: "button", href: "#/watch/new" }, "New game"),
    review,
    save,
  );
  const controls = el("section", { class: "card controls" }, playback.node, tools);
  await refresh();
  fill(screen, table.stage, controls, table.players, table.log.node).className = "table watching";
  if (last.isFresh) playback.play();
  while (frame.live) {
    await retryWhileOffline(async () => {
      await api(path, { query: { after: frame.last, since: frame.last }, signal });
      await refresh();
    }, signal);
    await sleep(POLL_INTERVAL_MS, signal);
  }
}
