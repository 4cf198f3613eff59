// Play, pause, step and scrub.

import { el, select } from "../shared/dom.js";
import { whole } from "../shared/figures.js";
import { pause } from "../shared/pacing.js";
import { recall, remember } from "../shared/storage.js";

// Milliseconds for a move.
const SPEEDS = [
  [1600, "Slow"],
  [700, "Normal"],
  [200, "Fast"],
  [20, "Fastest"],
];

export class Transport {
  node;
  ply; // that the reader wants to see
  followsEnd = false; // as a game that is being played grows
  #refresh;
  #signal;
  #scene;
  #lines = [];
  #run = null;
  #playButton = el("button", { class: "main play", onclick: () => (this.#run ? this.#stop() : this.play()) }, "Play");
  #slider = el("input", { type: "range", "aria-label": "Move", oninput: () => this.#goTo(this.#slider.valueAsNumber) });
  #count = el("span", { class: "aside count" });
  #speed = select(SPEEDS, recall("speed") ?? SPEEDS[1][0], {
    "aria-label": "Speed",
    onchange: () => remember("speed", this.#speed.value),
  });

  /** `refresh` fetches and shows the wanted ply. */
  constructor(ply, refresh, signal) {
    [this.ply, this.#refresh, this.#signal] = [ply, refresh, signal];
    const button = (label, shape, onclick) =>
      el("button", { class: `shape ${shape}`, "aria-label": label, title: label, onclick });
    const buttons = el(
      "div",
      { class: "row keys" },
      button("To the start", "first", () => this.#goTo(0)),
      button("One move back", "back", () => this.#goTo(this.ply - 1)),
      this.#playButton,
      button("One move on", "on", () => this.#goTo(this.ply + 1)),
      button("To the end", "last", () => this.#goTo(Infinity)),
    );
    const place = el("div", { class: "row spread" }, this.#count, this.#speed);
    this.node = el("div", { class: "transport" }, buttons, this.#slider, place);
  }

  show(scene, lines) {
    [this.#scene, this.#lines] = [scene, lines];
    if (this.followsEnd) this.ply = scene.ply;
    this.#slider.max = scene.last;
    this.#slider.value = this.ply;
    this.#count.textContent = `Move ${whole(scene.ply)} of ${whole(scene.last)}${scene.live ? " so far" : ""}`;
  }

  async play() {
    const run = Symbol("run");
    this.#run = run;
    const isAtEnd = () => this.ply >= this.#scene.last && !this.#scene.live;
    this.#playButton.textContent = "Pause";
    this.followsEnd = false;
    if (isAtEnd()) this.ply = 0;
    try {
      while (this.#run === run && !isAtEnd()) {
        const ply = this.#afterNextDeed();
        const moved = ply !== this.ply;
        this.ply = ply;
        await Promise.all([moved && this.#refresh(), pause(Number(this.#speed.value), this.#signal)]);
      }
    } finally {
      if (this.#run === run) this.#stop();
    }
  }

  /** Offers and answers are most of a game, and change nothing on the table, so playing passes over them. */
  #afterNextDeed() {
    const deed = this.#lines.slice(this.ply).find(({ minor }) => !minor);
    return deed ? deed.ply + 1 : this.#scene.last;
  }

  #stop() {
    this.#run = null;
    this.#playButton.textContent = "Play";
  }

  #goTo(ply) {
    this.#stop();
    this.followsEnd = ply === Infinity;
    this.ply = Math.max(0, Math.min(ply, this.#scene.last));
    return this.#refresh();
  }
}
