// What each term of a bot is worth.

import { intervalScale } from "../jobs/interval.js";
import { el } from "../shared/dom.js";
import { plural, points } from "../shared/format.js";

const LEGEND =
  "A term is worth the points of win rate that the bot loses without it. The bar is the 95% interval, and the " +
  "upright line is zero.";

export function termsBody({ result }, label) {
  const heading = `The terms of ${label}`;
  if (!result) return [heading];
  const bounds = [0, ...result.terms.flatMap(({ worth }) => [worth.low, worth.high])];
  const row = ({ within, text, line, steps, worth }) => {
    const [tone, outcome] =
      worth.low > 0 ? ["better", "▲ It helps"] : worth.high < 0 ? ["worse", "▼ It hurts"] : ["", "Not clear"];
    return el(
      "li",
      { class: `finding ${tone}` },
      el(
        "span",
        { class: "opponent" },
        el("code", {}, text),
        el("small", {}, `${within}, line ${line}, ${plural(steps, "step")}`),
      ),
      intervalScale(worth, 0, Math.min(...bounds), Math.max(...bounds)),
      el(
        "span",
        { class: "rate" },
        el("b", {}, points(worth.value)),
        el("small", {}, `${points(worth.low)} to ${points(worth.high)}`),
      ),
      el("span", { class: "outcome" }, outcome),
    );
  };
  return [heading, el("ul", {}, result.terms.map(row)), el("p", { class: "aside" }, LEGEND)];
}
