import { BotScreen } from "../jobs/bot_screen.js";
import { el, field, fill, select } from "../shared/dom.js";
import { loadConfig } from "../shared/draft.js";
import { integer, plural } from "../shared/format.js";
import { termsBody } from "./terms.js";
import { tuningBody } from "./tuning.js";

const MINUTES = [1, 3, 10, 30].map((minutes) => [minutes, plural(minutes, "minute")]);
const GAMES = [100, 500, 2000].map((games) => [games, integer(games)]);

const resumable = (body) => (job, label, goOn) => [
  ...body(job, label),
  job.status === "cancelled" &&
    el(
      "div",
      { class: "row" },
      goOn && el("button", { class: "main", onclick: goOn }, "Go on"),
      el("span", { class: "aside" }, "It was stopped before it had a result. Its games are kept."),
    ),
];

export async function showImprove(screen, _, signal) {
  const config = await loadConfig(signal);
  const page = new BotScreen(
    config,
    {
      title: (label) => `Improve ${label}`,
      waiting: "Results will appear here. The bot is saved as a version, which keeps them.",
      bodies: { tuning: resumable((job, label) => tuningBody(job, label, page.saved)), terms: resumable(termsBody) },
    },
    signal,
  );
  await page.load();

  const table = page.tableControls();
  const minutes = select(MINUTES, page.latest("tuning").minutes);
  const games = select(GAMES, page.latest("terms").games ?? 500);
  const tune = () => ({ kind: "tuning", minutes: Number(minutes.value), ...table.read() });
  const test = () => ({ kind: "terms", games: Number(games.value), ...table.read() });
  const tool = (about, setting, button) =>
    el("div", { class: "tool" }, el("p", {}, about), el("div", { class: "row fields" }, setting, button));
  const form = el(
    "form",
    { class: "card stack", onsubmit: (event) => event.preventDefault() },
    page.heading,
    el(
      "div",
      { class: "tools" },
      tool(
        "Tuning searches for better numbers.",
        field("Search for", minutes),
        page.startButton("Tune", tune, { class: "main" }),
      ),
      tool(
        "Playing without each term shows which matter.",
        field("Games for each", games),
        page.startButton("Test the terms", test),
      ),
    ),
    el("div", { class: "row fields" }, table.fields),
    table.more,
  );
  fill(screen, form, page.feed.banner, page.results).className = "measure improve stack";
}
