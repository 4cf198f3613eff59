// How far and how long the draft thinks.

import { field, numbersIn, select, tickBox } from "../shared/dom.js";
import { draft, editDraft, whenDraftChanges } from "../shared/draft.js";
import { counted } from "../shared/figures.js";

export function thinkingControls(catalogue, signal) {
  const depths = numbersIn(catalogue.depth, (moves) => counted(moves, "move"));
  const depth = select(depths, draft().depth, { onchange: () => editDraft({ depth: Number(depth.value) }) });
  const longer = tickBox("Think longer", { onchange: () => editDraft({ think_longer: longer.input.checked }) });
  longer.node.title = "More steps for each decision, where only you are waiting for it";
  const follow = () => {
    depth.value = draft().depth;
    longer.input.checked = draft().think_longer;
  };
  whenDraftChanges(follow, signal);
  follow();
  return [field("Looks ahead", depth), longer.node];
}
