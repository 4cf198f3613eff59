import { BotScreen } from "../jobs/bot_screen.js";
import { api } from "../shared/api.js";
import { el, field, fill, options, select } from "../shared/dom.js";
import { draft, isSameBot, loadConfig } from "../shared/draft.js";
import { integer, versionLabel } from "../shared/format.js";
import { matchBody } from "./results.js";

const LADDER = "ladder";
const GAMES = [20, 100, 400, 2000].map((games) => [games, integer(games)]);
const ABOUT =
  "One game is mostly luck, so this plays many, with each seat going first in turn. Your bot has one seat, and its " +
  "opponent has the rest. Neither thinks longer. The bot is saved as a version, which keeps the result.";

const keyOf = (version) => (version ? JSON.stringify({ name: version.name, number: version.number }) : LADDER);

export async function showMeasure(screen, _, signal) {
  const config = await loadConfig(signal);
  const against = el("select");
  const listOpponents = (chosen = against.value) => {
    const versions = page.saved.filter(({ listed }) => listed).flatMap((bot) => bot.versions);
    const choices = versions.map((version) => [keyOf(version), versionLabel(version)]);
    const own = versions.length > 0 && el("optgroup", { label: "A saved version" }, options(choices, chosen));
    fill(against, options([[LADDER, "The ladder: every level"]]), own);
  };
  const page = new BotScreen(
    config,
    {
      title: (label) => `How good is ${label}?`,
      waiting: "Press Start, and the results will appear here as they come in.",
      bodies: { match: matchBody },
      onBotChange: () => listOpponents(),
    },
    signal,
  );
  await page.load();
  const isRunning = page.feed.jobs[0]?.status === "running" && page.feed.jobs[0].settings.kind === "match";
  listOpponents(keyOf(isRunning ? page.latest().against : await versionToBeat(page.saved, signal)));

  const games = select(GAMES, page.latest().games ?? 100);
  const table = page.tableControls();
  const read = () => ({
    kind: "match",
    games: Number(games.value),
    against: against.value === LADDER ? null : JSON.parse(against.value),
    ...table.read(),
  });
  const fields = [field("Opponent", against), field("Games against each", games), table.fields];
  const form = el(
    "form",
    { class: "card stack", onsubmit: (event) => event.preventDefault() },
    page.heading,
    el("p", { class: "aside" }, ABOUT),
    el("div", { class: "row fields" }, fields, page.startButton("Start", read, { class: "main" })),
    table.more,
  );
  fill(screen, form, page.feed.banner, page.results).className = "measure stack";
}

/** The newest version that differs from the bot in the editor, and has no mistakes. */
async function versionToBeat(saved, signal) {
  for (const version of saved.find(({ name, listed }) => listed && name === draft().name)?.versions ?? []) {
    if (isSameBot(version, draft())) continue;
    const { errors } = await api("/workshop/check", { body: { text: version.editor_text }, signal });
    if (!errors.length) return version;
  }
}
