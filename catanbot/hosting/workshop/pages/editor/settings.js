// The controls for the draft's search depth and its `think_longer` setting.

import { checkbox, field, numberOptions, select } from "../shared/dom.js";
import { draft, editDraft, onDraftChange } from "../shared/draft.js";
import { plural } from "../shared/format.js";

export function searchControls(config, signal) {
  const depths = numberOptions(config.depth, (moves) => plural(moves, "move"));
  const depth = select(depths, draft().depth, { onchange: () => editDraft({ depth: Number(depth.value) }) });
  const longer = checkbox("Think longer", { onchange: () => editDraft({ think_longer: longer.input.checked }) });
  longer.node.title = "More steps for each decision, where only you are waiting for it";
  const follow = () => {
    depth.value = draft().depth;
    longer.input.checked = draft().think_longer;
  };
  onDraftChange(follow, signal);
  follow();
  return [field("Looks ahead", depth), longer.node];
}
