// A bot's steps against the limit, and where they go.

import { el } from "../shared/dom.js";
import { integer } from "../shared/format.js";

const PREFIXES = { formula: "", let: "let ", function: "fn ", library: "fn ", walk: "" };
const MAX_ROWS = 8; // for each part

export function stepsPanel({ steps, limit, parts }, goTo) {
  const heading = el("h2", {}, "Steps");
  if (steps === null) return [heading, el("p", { class: "aside" }, "They are counted once the bot has no mistakes.")];
  const used = el(
    "span",
    {},
    "At most ",
    el("b", {}, integer(steps)),
    ` to judge a position, of ${integer(limit)} allowed`,
  );
  return [
    el("div", { class: "row spread" }, heading, used),
    el("progress", {
      class: steps > limit && "over",
      value: steps,
      max: limit,
      "aria-label": "Steps against the limit",
    }),
    parts.map((part) => partTable(part, goTo)),
  ];
}

/** Each row counts an expression's own steps, without those of the ones inside it, so that the rows add up. */
function partTable({ part, steps, costs }, goTo) {
  const costliest = costs.filter(({ own }) => own > 0).sort((one, other) => other.own - one.own);
  const row = (label, own) =>
    el("tr", {}, el("td", {}, label), el("td", { class: "bar", "--share": own / steps }), el("td", {}, integer(own)));
  const label = ({ sort, text, offset }) => {
    const shown = sort === "formula" ? "the formula itself" : el("code", {}, PREFIXES[sort] + text);
    return offset === null ? shown : el("button", { class: "link", onclick: () => goTo(offset) }, shown);
  };
  const rest = costliest.slice(MAX_ROWS);
  const restSteps = rest.reduce((sum, { own }) => sum + own, 0);
  return el(
    "table",
    {},
    el("tr", {}, el("th", {}, el("code", { class: "is-part" }, `${part}:`)), el("th"), el("th", {}, integer(steps))),
    costliest.slice(0, MAX_ROWS).map((cost) => row(label(cost), cost.own)),
    rest.length > 0 && row(`${rest.length} more`, restSteps),
  );
}
