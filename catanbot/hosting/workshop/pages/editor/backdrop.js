// The highlighted copy of the text, which lies behind a transparent textarea.

import { el, fill } from "../shared/dom.js";
import { indexesIn, sharedEnds } from "./offsets.js";

export class Backdrop {
  node = el("div", { class: "backdrop", "aria-hidden": "true" });
  #text = "";
  #classes = [""]; // of each UTF-16 unit, and of the place after the last

  /** Shows edited text at once. What did not change keeps its colours until the server has checked it. */
  update(text) {
    const old = this.#text;
    if (text === old && this.node.firstChild) return;
    const [head, tail] = sharedEnds(old, text);
    const highlights = this.#classes.map((classes) => classes.split(" ")[0]);
    const typed = new Array(text.length - head - tail).fill(highlights[head - 1] ?? "");
    this.#draw(text, highlights.slice(0, head).concat(typed, highlights.slice(old.length - tail)));
  }

  highlight(text, { highlights, errors, warnings }) {
    const index = indexesIn(text);
    const classes = new Array(text.length + 1).fill("");
    for (const [start, end, tokenClass] of highlights) classes.fill(`is-${tokenClass}`, index(start), index(end));
    for (const [mark, diagnostics] of Object.entries({ mistake: errors, warning: warnings })) {
      for (const { offset } of diagnostics) {
        const start = index(offset);
        classes.fill(`${classes[start]} ${mark}`, start, Math.max(index(offset + 1), start + 1));
      }
    }
    this.#draw(text, classes);
  }

  /** Where a character is on the screen. */
  rectOf(index) {
    const lines = this.#text.slice(0, index).split("\n");
    const line = this.node.children[lines.length - 1];
    let column = lines.at(-1).length;
    for (const run of line.children) {
      if (column < run.textContent.length) {
        const range = new Range();
        range.setStart(run.firstChild, column);
        range.setEnd(run.firstChild, column + 1);
        return range.getBoundingClientRect();
      }
      column -= run.textContent.length;
    }
    return line.lastChild.getBoundingClientRect();
  }

  #draw(text, classes) {
    [this.#text, this.#classes] = [text, classes];
    let start = 0;
    const lines = text.split("\n").map((line) => {
      const node = drawLine(line, classes.slice(start, start + line.length + 1));
      start += line.length + 1;
      return node;
    });
    fill(this.node, lines);
  }
}

/** The last span is empty. It marks the end of the line, for an error about something missing there. */
function drawLine(line, classes) {
  const runs = [];
  for (let start = 0, end = 1; start < line.length; end++) {
    if (end === line.length || classes[end] !== classes[start]) {
      runs.push(el("span", { class: classes[start] || null }, line.slice(start, end)));
      start = end;
    }
  }
  return el("div", {}, runs, el("span", { class: `${classes[line.length]} end` }));
}
