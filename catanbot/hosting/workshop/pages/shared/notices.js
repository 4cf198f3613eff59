// Short messages over the header, where they cover no move.

import { el } from "./dom.js";

const DURATION_MS = { info: 4000, error: 10000 };

function show(kind, text) {
  const notice = el("p", { class: kind, onclick: () => notice.remove() }, text);
  const list = document.querySelector("#notices");
  list.replaceChildren(...[...list.children].filter((other) => other.textContent !== text).slice(-1), notice);
  setTimeout(() => notice.remove(), DURATION_MS[kind]);
  return notice;
}

export const notify = (text) => show("info", text);
export const notifyError = (text) => show("error", text);
