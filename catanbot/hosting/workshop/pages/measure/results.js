// Win rates with their intervals, as a match goes on.

import { intervalScale } from "../jobs/interval.js";
import { el } from "../shared/dom.js";
import { integer, percent, plural } from "../shared/format.js";

/** `playOn` is false while the match cannot go on. */
export function matchBody({ settings, bot, result, done, total }, label, playOn) {
  const heading = `How often ${label} wins`;
  if (!result) return [heading];
  const { confidence, findings, warnings } = result;
  const par = 1 / settings.seats;
  const legend = [
    `The dot is the share of games that it won. Its true share lies within the bar, with ${percent(confidence)}`,
    `confidence, whenever you stop. An equal would win ${percent(par)}, which is the upright line.`,
    findings.some(({ unfinished }) => unfinished) &&
      `A game is unfinished if nobody has won after ${plural(settings.rules.max_turns, "turn")}, and then counts as not won.`,
  ];
  const isClear = findings.every(({ verdict }) => verdict !== "undecided");
  const more = done < total ? "Play the rest" : `Play ${integer(settings.games)} more`;
  const advice = el("span", { class: "aside" }, "More games make the bar shorter. They add to those played.");
  return [
    heading,
    el(
      "ul",
      {},
      findings.map((finding) => findingRow(finding, par, bot.number)),
    ),
    playOn && el("div", { class: "row" }, el("button", { class: !isClear && "main", onclick: playOn }, more), advice),
    warnings.map((warning) => el("p", { class: "diagnostic warning" }, warning)),
    el("p", { class: "aside" }, legend.filter(Boolean).join(" ")),
  ];
}

function findingRow({ opponent, games, unfinished, win_rate: rate, verdict }, par, version) {
  const verdicts = {
    better: `▲ Version ${version} is better`,
    worse: `▼ Version ${version} is worse`,
    undecided: "Not clear yet",
  };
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
    intervalScale(rate, par),
    el(
      "span",
      { class: "rate" },
      rate && [el("b", {}, percent(rate.value)), el("small", {}, `${percent(rate.low)} to ${percent(rate.high)}`)],
    ),
    el("span", { class: "outcome" }, rate ? verdicts[verdict] : "No result yet"),
  );
}
