// Play, pause, step and scrub.

import { sleep } from "../shared/async.js";
import { el, select } from "../shared/dom.js";
import { integer } from "../shared/format.js";
import { getStored, setStored } from "../shared/storage.js";

// Milliseconds per move.
const SPEEDS = [
  [1600, "Slow"],
  [700, "Normal"],
  [200, "Fast"],
  [20, "Fastest"],
];

export class Playback {
  node;
  ply; // the ply that the user wants to see
  followsEnd = false; // whether to stay at the last ply as a live game grows
  #refresh;
  #onSeek;
  #signal;
  #frame;
  #lines = [];
  #run = null;
  #playButton = el("button", { class: "main play", onclick: () => (this.#run ? this.#stop() : this.play()) }, "Play");
  #slider = el("input", { type: "range", "aria-label": "Move", oninput: () => this.#goTo(this.#slider.valueAsNumber) });
  #count = el("span", { class: "aside count" });
  #speed = select(SPEEDS, getStored("speed") ?? SPEEDS[1][0], {
    "aria-label": "Speed",
    onchange: () => setStored("speed", this.#speed.value),
  });

  /** `refresh` fetches and shows the wanted ply. `onSeek` hears when the user has chosen it. */
  constructor(ply, refresh, onSeek, signal) {
    [this.ply, this.#refresh, this.#onSeek, this.#signal] = [ply, refresh, onSeek, signal];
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
    this.node = el("div", { class: "playback" }, buttons, this.#slider, place);
  }

  show(frame, lines) {
    [this.#frame, this.#lines] = [frame, lines];
    if (this.followsEnd) this.ply = frame.ply;
    this.#slider.max = frame.last;
    this.#slider.value = this.ply;
    this.#count.textContent = `Move ${integer(frame.ply)} of ${integer(frame.last)}${frame.live ? " so far" : ""}`;
  }

  async play() {
    const run = Symbol("run");
    this.#run = run;
    const isAtEnd = () => this.ply >= this.#frame.last && !this.#frame.live;
    this.#playButton.textContent = "Pause";
    this.followsEnd = false;
    if (isAtEnd()) this.ply = 0;
    try {
      while (this.#run === run && !isAtEnd()) {
        const ply = this.#afterNextMajorMove();
        const moved = ply !== this.ply;
        this.ply = ply;
        await Promise.all([moved && this.#refresh(), sleep(Number(this.#speed.value), this.#signal)]);
      }
    } finally {
      if (this.#run === run) this.#stop();
    }
  }

  /** Playback skips minor moves: offers and answers are most of a game, and change nothing on the board. */
  #afterNextMajorMove() {
    const move = this.#lines.slice(this.ply).find(({ minor }) => !minor);
    return move ? move.ply + 1 : this.#frame.last;
  }

  #stop() {
    this.#run = null;
    this.#playButton.textContent = "Play";
  }

  #goTo(ply) {
    this.#stop();
    this.#onSeek();
    this.followsEnd = ply === Infinity;
    this.ply = Math.max(0, Math.min(ply, this.#frame.last));
    return this.#refresh();
  }
}
