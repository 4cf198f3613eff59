// The controls for the draft's search depth and its `think_longer` setting.

import { checkbox, field, numberOptions, select } from "../shared/dom.js";
import { draft, editDraft, onDraftChange, withDepth } from "../shared/draft.js";
import { plural } from "../shared/format.js";

/** The menu of depths writes the settings note through `rewrite`, and shows what the editor's last check read from it. */
export function searchControls(config, rewrite, signal) {
  let depthInText = "";
  const setDepth = async (moves) => {
    const { text } = draft();
    const noted = await withDepth(text, moves);
    return text === draft().text ? rewrite(noted) : setDepth(moves); // so that no keystroke is lost
  };
  const depths = numberOptions(config.depth, (moves) => plural(moves, "move"));
  const onchange = () =>
    setDepth(Number(depth.value)).catch((error) => {
      depth.value = depthInText;
      throw error;
    });
  const depth = select(depths, null, { onchange });
  const onChecked = (checked) => {
    depthInText = checked.depth ?? "";
    depth.value = depthInText;
  };
  onChecked({});
  const longer = checkbox("Think longer", { onchange: () => editDraft({ think_longer: longer.input.checked }) });
  longer.node.title = "More steps for each decision, where only you are waiting for it";
  const follow = () => {
    longer.input.checked = draft().think_longer;
  };
  onDraftChange(follow, signal);
  follow();
  return { nodes: [field("Looks ahead", depth), longer.node], onChecked };
}
