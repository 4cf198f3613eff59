// What the bot in the editor makes of an empty board.

import { api } from "../shared/api.js";
import { oneAtATime } from "../shared/async.js";
import { el, fill } from "../shared/dom.js";
import { draft } from "../shared/draft.js";
import { Board } from "../table/board.js";

export function previewPanel(signal) {
  const board = new Board();
  const caption = el("p", { class: "aside" });
  let setup;
  let isLegal = false;
  const ask = oneAtATime(async () => {
    setup ??= await api("/workshop/setups", { query: { seats: 2, seed: 1 }, signal });
    const study = await api("/workshop/study", { body: { setup, bot: isLegal ? draft() : undefined }, signal });
    const [best] = study.options;
    board.draw(study.board);
    board.highlightCorner(best?.option.corner);
    const choice = best && [
      "What a settlement on each corner is worth to it. It opens with: ",
      el("b", {}, best.words),
    ];
    fill(caption, choice || "Once it has no mistakes, you will see here where it would settle.");
  });
  const onChecked = ({ errors }) => {
    isLegal = errors?.length === 0;
    ask().catch(() => {}); // the check of the text reports any failure
  };
  return { node: el("div", { class: "preview" }, board.node, caption), onChecked };
}
