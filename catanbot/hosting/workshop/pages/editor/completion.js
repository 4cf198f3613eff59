// The autocomplete list, which opens at the caret.

import { api } from "../shared/api.js";
import { oneAtATime } from "../shared/async.js";
import { el, fill } from "../shared/dom.js";
import { indexesIn, offsetOf } from "./offsets.js";

export class Completion {
  node = el("ul", { class: "completions", id: "completions", role: "listbox", "aria-label": "Names", hidden: true });
  #textarea;
  #backdrop;
  #signal;
  #trigger = null; // "typed" or "asked"
  #suggestions = null;
  #place = 0;

  constructor(textarea, backdrop, signal) {
    [this.#textarea, this.#backdrop, this.#signal] = [textarea, backdrop, signal];
    textarea.setAttribute("aria-controls", this.node.id);
    textarea.ariaAutoComplete = "list";
    textarea.addEventListener("input", (event) => this.#onInput(event));
    textarea.addEventListener("keydown", (event) => this.#onKey(event));
    for (const leaving of ["blur", "pointerdown"]) textarea.addEventListener(leaving, () => this.#close());
    this.node.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
  }

  #onInput({ inputType, data }) {
    // A fix or a setting is inserted as typing is, but more than a character at a time.
    const typed =
      (inputType !== "insertText" || data?.length === 1) &&
      /^insert(Composition)?Text$/.test(inputType) &&
      /[\w.]$/.test(data ?? "");
    if (typed || (this.#suggestions && inputType === "deleteContentBackward")) this.#open("typed");
    else this.#close();
  }

  #onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isCurrent = this.#suggestions?.text === this.#textarea.value;
    if (event.key === " " && event.ctrlKey) this.#open("asked");
    else if (isCurrent && step) this.#highlight(this.#place + step);
    else if (isCurrent && ["Enter", "Tab"].includes(event.key) && !event.shiftKey) this.#accept(this.#place);
    else return /^(Escape|Arrow|Home|End|Page)/.test(event.key) && this.#close();
    event.preventDefault();
  }

  #open(how) {
    this.#trigger = how;
    this.#fetch();
  }

  #fetch = oneAtATime(async () => {
    const { value: text, selectionStart } = this.#textarea;
    const body = { text, caret: offsetOf(text, selectionStart) };
    const { start, end, choices } = await api("/workshop/complete", { body, signal: this.#signal });
    if (!this.#trigger || text !== this.#textarea.value) return;
    const index = indexesIn(text);
    const word = text.slice(index(start), index(end));
    // Close the list after a complete word or before any, or it would swallow an Enter that was meant for a new line.
    const isUnwanted = choices.some(({ name }) => name === word) || (!word && text[selectionStart - 1] !== ".");
    if (!choices.length || (isUnwanted && this.#trigger === "typed")) return this.#close();
    this.#show({ text, start: index(start), end: index(end), choices });
  });

  #show(suggestions) {
    this.#suggestions = suggestions;
    const items = suggestions.choices.map(({ name, token_class, description }, place) =>
      el(
        "li",
        { role: "option", id: `completion-${place}`, onclick: () => this.#accept(place) },
        el("code", { class: `is-${token_class}` }, name),
        el("small", {}, description),
      ),
    );
    fill(this.node, items).hidden = false;
    const word = this.#backdrop.rectOf(suggestions.start);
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
    this.#textarea.setAttribute("aria-activedescendant", items[this.#place].id);
  }

  #accept(place) {
    const { text, start, end, choices } = this.#suggestions;
    const { name, suffix } = choices[place];
    if (text === this.#textarea.value) {
      this.#textarea.setSelectionRange(start, end);
      // Unlike setting the value, this can be undone.
      document.execCommand("insertText", false, text.startsWith(suffix[0], end) ? name : name + suffix);
    }
    this.#close();
  }

  #close() {
    this.#trigger = this.#suggestions = null;
    this.node.hidden = true;
    this.#textarea.removeAttribute("aria-activedescendant");
  }
}
