import { el } from "./dom.js";
import { ignoreSecondClick } from "./double_click.js";

/** A modal box, which Escape or its button closes. The caller closes it with `.close()`. */
export function openDialog(heading, ...contents) {
  document.querySelector("dialog")?.remove();
  ignoreSecondClick();
  const onclose = () => {
    ignoreSecondClick();
    dialog.remove();
  };
  const dialog = el(
    "dialog",
    { "aria-label": heading, onclose },
    el("h2", {}, heading),
    contents,
    el("button", { class: "quiet close", "aria-label": "Close", onclick: () => dialog.close() }, "×"),
  );
  document.querySelector("main").append(dialog);
  dialog.showModal();
  return dialog;
}
