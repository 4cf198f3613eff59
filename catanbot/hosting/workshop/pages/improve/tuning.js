// A tuning: its curve as it goes, and then the old and new weights.

import { lineChart } from "../shared/chart.js";
import { el } from "../shared/dom.js";
import { ignoreSecondClick } from "../shared/double_click.js";
import { draft, isSameBot, replaceDraft, saveVersion, versionOf } from "../shared/draft.js";
import { formatNumber, integer, points } from "../shared/format.js";
import { notify } from "../shared/notices.js";

export function tuningBody({ bot, result, status }, label, saved) {
  const heading = `Tuning ${label}`;
  const curve = result?.curve.length > 0 && curveFigure(result.curve);
  if (!result?.text) {
    const note = el("p", { class: "aside" }, "After the search, it plays the original on new boards.");
    return [heading, curve, status === "running" && note];
  }
  const original = saved.find(({ name }) => name === bot.name)?.versions.find(({ number }) => number === bot.number);
  const tuned = { name: bot.name, text: result.text, think_longer: original?.think_longer ?? false };
  const tone = result.gain.low > 0 ? "ok" : "warning";
  return [
    heading,
    el("p", { class: `diagnostic ${tone}` }, result.sentence.replaceAll(result.bot, `version ${bot.number}`)),
    keepControls(tuned, versionOf(tuned, saved)),
    el("div", { class: "tools" }, weightsTable(result.changes, bot.number), curve),
  ];
}

function keepControls(tuned, kept) {
  const keep = async () => {
    ignoreSecondClick();
    await replaceDraft(tuned); // which first saves any changes in the editor
    notify(`It is saved as version ${(await saveVersion(tuned)).number}, and is in the editor.`);
  };
  if (!kept) return el("div", { class: "row" }, el("button", { class: "main", onclick: keep }, "Keep it as a version"));
  const open = !isSameBot(kept, draft()) && el("button", { onclick: () => replaceDraft(kept) }, "Put it in the editor");
  return el("div", { class: "row" }, el("b", {}, `Kept as version ${kept.number}.`), open);
}

function weightsTable(changes, version) {
  const row = ({ context, old, new: tuned }) =>
    el(
      "tr",
      {},
      el("td", {}, el("code", { title: context }, context)),
      el("td", {}, formatNumber(old)),
      el("td", {}, el("b", {}, formatNumber(tuned))),
    );
  const head = el("tr", {}, el("th", {}, "Term"), el("th", {}, `Version ${version}`), el("th", {}, "Tuned"));
  return el("table", { class: "shares weights" }, head, changes.map(row));
}

function curveFigure(curve) {
  const values = curve.map(({ over_par }) => over_par);
  const [least, most] = [Math.min(...values, -0.05), Math.max(...values, 0.05)];
  const games = curve.at(-1).games;
  const line = { colour: "#1f6796", points: curve.map((point) => [point.games, point.over_par]) };
  const across = { least: 0, most: games, ticks: [[games / 2, `${integer(games)} games in all`]] };
  const up = { least, most, ticks: [least, 0, most].map((value) => [value, points(value)]) };
  const about =
    "How the candidates do, in points of win rate over an equal. They stray on purpose, so the result does better.";
  return el("div", {}, lineChart("The tuning’s curve", [line], across, up).node, el("p", { class: "aside" }, about));
}
