// The move that the bot would choose, compared with the one that was played.

import { el } from "../shared/dom.js";

export const refusalLine = ({ asked, refusal }) =>
  el("p", { class: "refused" }, `${asked} cannot say, because of a mistake at ${refusal}`);

export function verdictPanel({ options, context, seated, played, played_index, refusal, overruled, asked }) {
  if (refusal) return refusalLine({ asked, refusal });
  const [best] = options;
  const recorded = options.find(({ index }) => index === played_index);
  let comparison = `In the game: ${played}${recorded && !overruled ? likeness(recorded, best) : ""}.`;
  if (recorded === best) comparison = "That is the move that was played.";
  return el(
    "div",
    { class: "verdict", "aria-live": "polite" },
    el("small", {}, context && `${context} `, seated ? `${asked} chooses:` : `In this seat, ${asked} would choose:`),
    el("h2", {}, best.words),
    best.wins && el("p", {}, "This wins the game, so the formula is not asked."),
    overruled && el("p", {}, "The guard chose this, in place of the formula’s own choice."),
    played && el("p", { class: recorded === best ? "same" : "other" }, comparison),
  );
}

function likeness(recorded, best) {
  if (recorded.wins) return ", which wins too";
  const isTied = best.value !== null && recorded.value === best.value && recorded.is_trade === best.is_trade;
  return isTied ? ", which it rates the same" : "";
}
