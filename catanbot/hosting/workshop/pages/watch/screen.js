import { call } from "../shared/api.js";
import { el, fill } from "../shared/dom.js";
import { fileButton } from "../shared/files.js";
import { oneAtATime, pause, persistently } from "../shared/pacing.js";
import { recall, remember } from "../shared/storage.js";
import { saveRecordButton } from "../table/record.js";
import { DRAFT } from "../table/roster.js";
import { seatingForm } from "../table/seating.js";
import { TableView } from "../table/view.js";
import { Transport } from "./playback.js";

const MILLISECONDS_BETWEEN_UPDATES = 400; // of a game that is still being played

export function showWatch(screen, [id], signal) {
  if (!id) return location.replace(`#/watch/${recall("watching")?.id ?? "new"}`);
  return id === "new" ? showSeating(screen, signal) : showGame(screen, id, signal);
}

async function showSeating(screen, signal) {
  const watch = ({ id }) => {
    remember("watching", { id, ply: 0, isFresh: true });
    location.hash = `#/watch/${id}`;
  };
  const openRecord = async (file) => watch(await call("/workshop/records", { body: file }));
  const form = await seatingForm(
    {
      purpose: "watch",
      usual: [DRAFT, "level:2", "level:3", "level:4"],
      action: "Start the game",
      extras: fileButton("Open a saved game…", ".json", openRecord),
      onOpened: watch,
    },
    signal,
  );
  const about = el("p", { class: "aside" }, "Seat the bots in turn order. You will see every hand, and can ask why.");
  fill(screen, el("section", { class: "card narrow stack" }, el("h1", {}, "Watch a game"), about, form));
}

async function showGame(screen, id, signal) {
  const path = `/workshop/games/${id}`;
  const last = recall("watching")?.id === id ? recall("watching") : { ply: 0 };
  const table = new TableView((ply) => `#/why/${id}/${ply}`);
  const why = el("a", { class: "button main" }, "Why that move?");
  const save = saveRecordButton(id);
  let scene;

  const refresh = oneAtATime(async () => {
    const ply = transport.followsEnd ? undefined : transport.ply;
    scene = await table.load((since) => call(path, { query: { ply, since }, signal }));
    table.show(scene);
    transport.show(scene, table.log.lines);
    const choices = table.log.lines.filter(({ explicable }) => explicable);
    const asked = choices.findLast((line) => line.ply < scene.ply && !line.minor) ?? choices[0];
    const stepped = table.log.lines[scene.ply - 1];
    why.hidden = !asked;
    why.href = `#/why/${id}/${stepped?.explicable ? stepped.ply : asked?.ply}`;
    save.hidden = scene.live || id.startsWith("record");
    remember("watching", { id, ply: scene.ply });
    if (asked) remember("asking", why.hash);
  });
  const transport = new Transport(last.ply, refresh, signal);

  const stage = el("section", { class: "stage" }, table.standing, table.board.node);
  const tools = el("div", { class: "row" }, why, el("a", { class: "button", href: "#/watch/new" }, "New game"), save);
  const controls = el("section", { class: "card controls" }, transport.node, tools);
  await refresh();
  fill(screen, stage, controls, table.players, table.log.node).className = "table watching";
  if (last.isFresh) transport.play();
  while (scene.live) {
    await persistently(async () => {
      await call(path, { query: { after: scene.last, since: scene.last }, signal });
      await refresh();
    }, signal);
    await pause(MILLISECONDS_BETWEEN_UPDATES, signal);
  }
}
