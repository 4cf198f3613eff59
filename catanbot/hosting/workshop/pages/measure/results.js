// Win rates with their intervals, as a match goes on.

import { el } from "../shared/dom.js";
import { integer, percent, plural } from "../shared/format.js";

const STATUSES = {
  running: "Playing…",
  finished: "Finished",
  cancelled: "Stopped",
  failed: "It broke off; the workshop’s terminal says why",
};
const VERDICTS = { better: "▲ Yours is better", worse: "▼ Yours is worse", undecided: "Not clear yet" };

export function resultsPanel(progress) {
  if (!progress)
    return el("p", { class: "aside waiting" }, "Press Start, and the results will appear here as they come in.");
  const { status, bot, seats, target, par, confidence, games, most_games, findings, warnings } = progress;
  const legend =
    `The dot is the share of games that it won. Its true share lies within the bar, with ${percent(confidence)} ` +
    `confidence, whenever you stop. More games make the bar shorter. At ${seats} seats an equal would win ` +
    `${percent(par)}, which is the upright line. Games are to ${target} points.`;
  const state = el(
    "span",
    { class: "state" },
    el("b", {}, STATUSES[status]),
    ` ${integer(games)} of ${plural(most_games, "game")}`,
  );
  return [
    el("div", { class: "row spread" }, el("h2", {}, `How often ${bot} wins`), state),
    status === "running" && el("progress", { value: games, max: most_games, "aria-label": "Games played" }),
    el(
      "ul",
      {},
      findings.map((finding) => findingRow(finding, par)),
    ),
    warnings.map((warning) => el("p", { class: "diagnostic warning" }, warning)),
    el("p", { class: "aside" }, legend),
  ];
}

function findingRow({ opponent, games, unfinished, win_rate: rate, verdict }, par) {
  const span = rate && [
    el("i", { class: "interval", "--low": rate.low, "--high": rate.high }),
    el("i", { class: "dot", "--at": rate.value }),
  ];
  const tally = `${rate ? `won ${integer(rate.wins)} of ` : ""}${plural(games, "game")}`;
  return el(
    "li",
    { class: `finding ${verdict}` },
    el(
      "span",
      { class: "opponent" },
      el("b", {}, opponent),
      el("small", {}, tally, unfinished > 0 && `, ${unfinished} unfinished`),
    ),
    el("span", { class: "scale" }, span, el("i", { class: "par", "--at": par })),
    el(
      "span",
      { class: "rate" },
      rate && [el("b", {}, percent(rate.value)), el("small", {}, `${percent(rate.low)} to ${percent(rate.high)}`)],
    ),
    el("span", { class: "outcome" }, rate ? VERDICTS[verdict] : "No result yet"),
  );
}
