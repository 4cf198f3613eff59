// A line of help for the name at the caret.

import { api } from "../shared/api.js";
import { oneAtATime } from "../shared/async.js";
import { el, fill } from "../shared/dom.js";
import { offsetOf } from "./offsets.js";

const INVITATION = "Put the cursor on a name, to see what it means and what it costs.";

export function helpLine(textarea, signal) {
  const node = el("p", { class: "help aside" }, INVITATION);
  const ask = oneAtATime(async () => {
    const { value: text, selectionStart } = textarea;
    const body = { text, caret: offsetOf(text, selectionStart) };
    // The check of the text reports any failure.
    const help = await api("/workshop/help", { body, signal }).catch(() => null);
    if (!help) return fill(node, INVITATION);
    const { name, token_class, description, cost } = help;
    const meaning = description && `: ${description.replace(/\.?$/, ".")}`;
    fill(node, el("code", { class: `is-${token_class}` }, name), meaning, cost && el("b", {}, ` Costs ${cost}.`));
  });
  document.addEventListener("selectionchange", () => document.activeElement === textarea && ask(), { signal });
  return node;
}
