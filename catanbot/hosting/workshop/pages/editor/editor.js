// Edits the draft, and has the server check it after each change.

import { call, Refusal } from "../shared/api.js";
import { el, fill } from "../shared/dom.js";
import { draft, editDraft, whenDraftChanges } from "../shared/draft.js";
import { oneAtATime, persistently } from "../shared/pacing.js";
import { Backdrop } from "./backdrop.js";
import { Completion } from "./completion.js";
import { indexesIn } from "./offsets.js";

export class Editor {
  node;
  #box = el("textarea", {
    "aria-label": "Your bot",
    "aria-describedby": "remarks",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    autocorrect: "off",
    oninput: () => editDraft({ text: this.#box.value }),
  });
  #backdrop = new Backdrop();
  #remarks = el("div", { class: "remarks", id: "remarks", "aria-live": "polite" });

  /** `onChecked` is given the server's findings, unless the text has changed again. */
  constructor(signal, onChecked = () => {}) {
    const completion = new Completion(this.#box, this.#backdrop, signal);
    const sheet = el("div", { class: "sheet" }, this.#backdrop.node, this.#box);
    const scroller = el("div", { class: "scroller", tabindex: -1 }, sheet);
    this.node = el("div", { class: "editor" }, scroller, completion.node, this.#remarks);

    const check = oneAtATime(() => persistently(() => this.#check(signal, onChecked), signal));
    const follow = () => {
      if (this.#box.value !== draft().text) this.#box.value = draft().text;
      this.#backdrop.follow(this.#box.value);
      check();
    };
    whenDraftChanges(follow, signal);
    follow();
  }

  /** By the server's offsets. */
  select(start, end = start) {
    const index = indexesIn(this.#box.value);
    this.#box.setSelectionRange(index(start), index(end));
    this.#box.focus({ preventScroll: true });
    const line = this.#box.value.slice(0, index(start)).split("\n").length;
    this.#backdrop.node.children[line - 1].scrollIntoView({ block: "nearest" });
  }

  async #check(signal, onChecked) {
    const text = this.#box.value;
    try {
      const checked = await call("/workshop/check", { body: { text }, signal });
      if (text !== this.#box.value) return;
      this.#backdrop.paint(text, checked);
      this.#list(checked);
      onChecked(checked);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // What was said of an earlier text must not stand for this one.
      fill(this.#remarks, el("p", { class: "remark refusing" }, `Not checked. ${error.message}`));
      onChecked({ steps: null });
      if (error.code === "offline") throw error;
    }
  }

  #list({ mistakes, warnings }) {
    this.#box.ariaInvalid = String(mistakes.length > 0);
    const remark = (sort, { offset, line, column, cause, fix }) =>
      el(
        "button",
        { class: `remark ${sort}`, onclick: () => this.select(offset) },
        el("b", {}, `Line ${line}, column ${column}`),
        el("span", {}, cause, " ", fix && el("em", {}, fix)),
      );
    fill(
      this.#remarks,
      !mistakes.length && el("p", { class: "remark sound" }, "✓ No mistakes. It is ready to play."),
      mistakes.map((each) => remark("refusing", each)),
      warnings.map((each) => remark("advising", each)),
    );
  }
}
