// Short messages at the foot of the window.

import { el } from "./dom.js";

const MILLISECONDS_SHOWN = { news: 4000, complaint: 10000 };

function post(sort, words) {
  const notice = el("p", { class: sort, onclick: () => notice.remove() }, words);
  const board = document.querySelector("#notices");
  board.replaceChildren(...[...board.children].filter((other) => other.textContent !== words).slice(-1), notice);
  setTimeout(() => notice.remove(), MILLISECONDS_SHOWN[sort]);
  return notice;
}

export const tell = (words) => post("news", words);
export const complain = (words) => post("complaint", words);
