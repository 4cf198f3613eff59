import { el } from "./dom.js";
import { ignoreSecondClick } from "./double_click.js";

/** A modal box, which Escape or its button closes. The caller closes it with `.close()`. */
export function openDialog(heading, ...contents) {
  const previous = document.querySelector("dialog");
  previous?.close(); // which gives the focus back, so that the new dialog returns it to the same place
  previous?.remove();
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
