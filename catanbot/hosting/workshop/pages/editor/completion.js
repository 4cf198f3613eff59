// The list of names that opens at the caret.

import { call } from "../shared/api.js";
import { el, fill } from "../shared/dom.js";
import { oneAtATime } from "../shared/pacing.js";
import { indexesIn, offsetOf } from "./offsets.js";

export class Completion {
  node = el("ul", { class: "completions", id: "completions", role: "listbox", "aria-label": "Names", hidden: true });
  #box;
  #backdrop;
  #signal;
  #wanted = null; // "typed" or "asked"
  #offer = null;
  #place = 0;

  constructor(box, backdrop, signal) {
    [this.#box, this.#backdrop, this.#signal] = [box, backdrop, signal];
    box.setAttribute("aria-controls", this.node.id);
    box.ariaAutoComplete = "list";
    box.addEventListener("input", (event) => this.#onInput(event));
    box.addEventListener("keydown", (event) => this.#onKey(event));
    for (const leaving of ["blur", "pointerdown"]) box.addEventListener(leaving, () => this.#close());
    this.node.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
  }

  #onInput({ inputType, data }) {
    const typed = /^insert(Composition)?Text$/.test(inputType) && /[\w.]$/.test(data ?? "");
    if (typed || (this.#offer && inputType === "deleteContentBackward")) this.#open("typed");
    else this.#close();
  }

  #onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isCurrent = this.#offer?.text === this.#box.value;
    if (event.key === " " && event.ctrlKey) this.#open("asked");
    else if (isCurrent && step) this.#highlight(this.#place + step);
    else if (isCurrent && ["Enter", "Tab"].includes(event.key) && !event.shiftKey) this.#accept(this.#place);
    else return /^(Escape|Arrow|Home|End|Page)/.test(event.key) && this.#close();
    event.preventDefault();
  }

  #open(how) {
    this.#wanted = how;
    this.#fetch();
  }

  #fetch = oneAtATime(async () => {
    const { value: text, selectionStart } = this.#box;
    const body = { text, caret: offsetOf(text, selectionStart) };
    const { start, end, choices } = await call("/workshop/complete", { body, signal: this.#signal });
    if (!this.#wanted || text !== this.#box.value) return;
    const index = indexesIn(text);
    const word = text.slice(index(start), index(end));
    // A list that stayed open on a finished word, or on none, would take the Enter that was meant for a new line.
    const isUnwanted = choices.some(({ name }) => name === word) || (!word && text[selectionStart - 1] !== ".");
    if (!choices.length || (isUnwanted && this.#wanted === "typed")) return this.#close();
    this.#show({ text, start: index(start), end: index(end), choices });
  });

  #show(offer) {
    this.#offer = offer;
    const items = offer.choices.map(({ name, sort, about }, place) =>
      el(
        "li",
        { role: "option", id: `completion-${place}`, onclick: () => this.#accept(place) },
        el("code", { class: `is-${sort}` }, name),
        el("small", {}, about),
      ),
    );
    fill(this.node, items).hidden = false;
    const word = this.#backdrop.placeOf(offer.start);
    const frame = this.node.offsetParent.getBoundingClientRect();
    this.node.style.top = `${word.bottom - frame.top + 4}px`;
    this.node.style.left = `clamp(0px, ${word.left - frame.left}px, 100% - ${this.node.offsetWidth}px)`;
    this.#highlight(0);
  }

  #highlight(place) {
    const items = [...this.node.children];
    this.#place = (place + items.length) % items.length;
    for (const item of items) item.ariaSelected = String(item === items[this.#place]);
    items[this.#place].scrollIntoView({ block: "nearest" });
    this.#box.setAttribute("aria-activedescendant", items[this.#place].id);
  }

  #accept(place) {
    const { text, start, end, choices } = this.#offer;
    const { name, suffix } = choices[place];
    if (text === this.#box.value) {
      this.#box.setSelectionRange(start, end);
      // Unlike setting the value, this can be undone.
      document.execCommand("insertText", false, text.startsWith(suffix[0], end) ? name : name + suffix);
    }
    this.#close();
  }

  #close() {
    this.#wanted = this.#offer = null;
    this.node.hidden = true;
    this.#box.removeAttribute("aria-activedescendant");
  }
}
