// Where a game was won and lost.

import { errorLine, JobFeed } from "../jobs/feed.js";
import { ApiError, api } from "../shared/api.js";
import { el, field, fill, select, setEnabled } from "../shared/dom.js";
import { loadConfig } from "../shared/draft.js";
import { reviewPanels } from "./findings.js";

const PLAYERS = [
  ["general", "General"],
  ["champion", "Champion (slower)"],
];
const CARE = [
  [256, "Quick"],
  [1024, "Careful (slower)"],
];
const ABOUT = "A bot plays the game on from each position, many times over. That takes from seconds to a few minutes.";

export async function showReview(screen, [id], signal) {
  if (!id) return location.replace("#/games");
  const [config, frame] = await Promise.all([loadConfig(signal), api(`/workshop/games/${id}`, { signal })]);
  if (frame.live) throw new ApiError("game_live", "A game can be reviewed once it is over.");

  const findings = el("div", { class: "findings" });
  const note = el("div");
  let shown;
  const show = () => {
    const [latest] = feed.jobs;
    const done = feed.jobs.find(({ status }) => status === "finished");
    setEnabled(start, !feed.running);
    start.textContent = done ? "Review again" : "Review";
    let state = latest?.status === "cancelled" ? "The review was stopped." : !done && ABOUT;
    if (!latest && feed.running) state = "Other work is using the cores. Press Review once it has ended, or stop it.";
    fill(note, latest && errorLine(latest), state && el("p", { class: "aside" }, state));
    if (done && done.number !== shown) fill(findings, reviewPanels(id, done.result, frame, config, signal));
    shown = done?.number;
  };
  const feed = new JobFeed(() => ({ game: id }), show, signal);
  const review = () =>
    !feed.running && feed.start("/workshop/reviews", { game: id, player: player.value, playouts: Number(care.value) });
  const start = el("button", { onclick: review });
  await feed.refresh();
  const player = select(PLAYERS, feed.jobs[0]?.settings.player);
  const care = select(CARE, feed.jobs[0]?.settings.playouts);

  const controls = [field("Played out by", player), field("Care", care), start];
  const top = el(
    "div",
    { class: "row spread top" },
    el("h1", {}, `Review: ${frame.status_text}`),
    el("div", { class: "row fields" }, controls),
  );
  fill(screen, top, feed.banner, note, findings).className = "review stack";
  if (!feed.jobs.length) await review();
}
