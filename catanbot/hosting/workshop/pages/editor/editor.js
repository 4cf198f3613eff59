// Edits the draft, and has the server check it after each change.

import { ApiError, api } from "../shared/api.js";
import { oneAtATime, retryWhileOffline } from "../shared/async.js";
import { el, fill } from "../shared/dom.js";
import { ignoreSecondClick } from "../shared/double_click.js";
import { draft, editDraft, nameAsTyped, onDraftChange } from "../shared/draft.js";
import { Backdrop } from "./backdrop.js";
import { Completion } from "./completion.js";
import { helpLine } from "./help.js";
import { indexesIn, sharedEnds } from "./offsets.js";

export class Editor {
  node;
  #textarea = el("textarea", {
    "aria-label": "Your bot",
    "aria-describedby": "diagnostics",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    autocorrect: "off",
    oninput: () => editDraft({ text: this.#textarea.value }),
  });
  #backdrop = new Backdrop();
  #diagnostics = el("div", { class: "diagnostics", id: "diagnostics", "aria-live": "polite" });

  /** Calls `onChecked` with the server's result, unless the text has changed in the meantime. */
  constructor(signal, onChecked = () => {}) {
    const completion = new Completion(this.#textarea, this.#backdrop, signal);
    const layers = el("div", { class: "layers" }, this.#backdrop.node, this.#textarea);
    const scroller = el("div", { class: "scroller", tabindex: -1 }, layers);
    const undo = el("button", { class: "quiet", onclick: () => this.#undo() }, "Undo");
    const below = el("div", { class: "below" }, helpLine(this.#textarea, signal), undo);
    this.node = el("div", { class: "editor" }, scroller, completion.node, below, this.#diagnostics);

    const check = oneAtATime(() => retryWhileOffline(() => this.#check(signal, onChecked), signal));
    const follow = () => {
      if (this.#textarea.value !== draft().text) this.#textarea.value = draft().text;
      this.#backdrop.update(this.#textarea.value);
      check();
    };
    onDraftChange(follow, signal);
    follow();
  }

  /** Selects a range, given in the server's offsets. */
  select(start, end = start) {
    const index = indexesIn(this.#textarea.value);
    this.#textarea.setSelectionRange(index(start), index(end));
    this.#textarea.focus({ preventScroll: true });
    const line = this.#textarea.value.slice(0, index(start)).split("\n").length;
    this.#backdrop.node.children[line - 1].scrollIntoView({ block: "nearest" });
  }

  /** Changes the text as typing would, so that it can be undone. */
  rewrite(text) {
    const old = this.#textarea.value;
    if (text === old) return;
    const [head, tail] = sharedEnds(old, text);
    const typed = text.slice(head, text.length - tail);
    this.#textarea.setSelectionRange(head, old.length - tail);
    this.#command(typed ? "insertText" : "delete", typed);
    if (this.#textarea.value !== text) editDraft({ text }); // the editor is hidden, or the user has left it
  }

  /** A page has one history, which also holds the typing of the bot's name. That is passed over, and put back. */
  #undo() {
    const [text, name] = [this.#textarea.value, nameAsTyped()];
    while (this.#textarea.value === text && document.queryCommandEnabled("undo")) this.#command("undo");
    if (name !== nameAsTyped()) editDraft({ name });
  }

  #command(name, value) {
    const focused = document.activeElement;
    this.#textarea.focus({ preventScroll: true });
    document.execCommand(name, false, value);
    focused.focus({ preventScroll: true });
  }

  async #check(signal, onChecked) {
    const text = this.#textarea.value;
    try {
      const checked = await api("/workshop/check", { body: { text }, signal });
      if (text !== this.#textarea.value) return;
      this.#backdrop.highlight(text, checked);
      this.#list(text, checked);
      onChecked(checked);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // Clear the diagnostics of the earlier text, so that they are not taken for this one's.
      fill(this.#diagnostics, el("p", { class: "diagnostic error" }, `Not checked. ${error.message}`));
      onChecked({ steps: null });
      if (error.code === "offline") throw error;
    }
  }

  #list(text, { errors, warnings }) {
    this.#textarea.ariaInvalid = String(errors.length > 0);
    const apply = (edit) => {
      if (text !== this.#textarea.value) return;
      const index = indexesIn(text);
      ignoreSecondClick();
      this.rewrite(text.slice(0, index(edit.start)) + edit.text + text.slice(index(edit.end)));
    };
    const diagnostic = (severity, { offset, line, column, cause, fix, edit }) =>
      el(
        "div",
        { class: "fixable" },
        el(
          "button",
          { class: `diagnostic ${severity}`, onclick: () => this.select(offset) },
          el("b", {}, `Line ${line}, column ${column}`),
          el("span", {}, cause, " ", fix && el("em", {}, fix)),
        ),
        edit && el("button", { onclick: () => apply(edit) }, "Fix it"),
      );
    fill(
      this.#diagnostics,
      !errors.length && el("p", { class: "diagnostic ok" }, "✓ No mistakes. It is ready to play."),
      errors.map((each) => diagnostic("error", each)),
      warnings.map((each) => diagnostic("warning", each)),
    );
  }
}
