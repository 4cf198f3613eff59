// The game's log. The server writes the text of each line.

import { el } from "../shared/dom.js";
import { seatIcon } from "./icons.js";

export class Log {
  lines = []; // by ply
  #list = el("ol");
  #scroller = el(
    "div",
    { class: "moves", tabindex: 0, role: "group", "aria-label": "Moves", onscroll: () => this.#offerToCatchUp() },
    this.#list,
  );
  #latest = el("button", { class: "link", hidden: true, onclick: () => this.catchUp() }, "Latest ↓");
  node = el(
    "section",
    { class: "card log" },
    el("div", { class: "row spread" }, el("h2", {}, "Log"), this.#latest),
    this.#scroller,
  );
  #whyLink;

  /** `whyLink` gives the URL that explains a ply. It is false for a guest, who may not ask. */
  constructor(whyLink) {
    this.#whyLink = whyLink;
  }

  add(lines) {
    for (const line of lines) this.lines[line.ply] = line;
  }

  clear() {
    this.lines = [];
    this.#list.replaceChildren();
  }

  /** Shows the moves before `ply`. */
  showUpTo(ply) {
    const list = this.#list;
    while (list.children.length > ply) list.lastChild.remove();
    list.append(...this.lines.slice(list.children.length, ply).map((line) => this.#item(line)));
  }

  /** Scrolls to the last move that is shown. The list is reversed, so that is its start. */
  catchUp() {
    this.#scroller.scrollTop = 0;
  }

  #offerToCatchUp() {
    this.#latest.hidden = this.#scroller.scrollTop > -1;
  }

  #item({ ply, seat, turn, text, effects, minor, explainable }) {
    const asks = explainable && this.#whyLink;
    return el(
      "li",
      { class: minor && "minor" },
      turn !== this.lines[ply - 1]?.turn && el("h3", {}, turn),
      seatIcon(seat),
      el("span", {}, text, effects.length > 0 && el("small", {}, effects.join(" "))),
      asks && el("a", { href: this.#whyLink(ply), "aria-label": `Why? ${text}` }, "why?"),
    );
  }
}
