// Files and the clipboard.

import { el } from "./dom.js";

export function fileButton(label, accept, onFile) {
  const input = el("input", {
    type: "file",
    accept,
    hidden: true,
    onchange: () => {
      const [file] = input.files;
      input.value = ""; // so that the same file can be picked again
      return file && onFile(file);
    },
  });
  return [el("button", { type: "button", onclick: () => input.click() }, label), input];
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export function copyButton(text, attributes) {
  const onclick = async ({ target }) => {
    await copy(text);
    target.textContent = "Copied";
  };
  return el("button", { ...attributes, onclick }, "Copy");
}

/** Over plain HTTP to another device, a page is no secure context, and has no `navigator.clipboard`. */
export async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const focused = document.activeElement;
  const textarea = el("textarea", { class: "offscreen", readonly: true }, text);
  (document.querySelector("dialog[open]") ?? document.body).append(textarea);
  textarea.select();
  document.execCommand("copy");
  textarea.remove();
  focused.focus();
}
