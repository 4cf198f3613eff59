// Long work. The server runs one job at a time and keeps the results, so a page only follows it.

import { api } from "../shared/api.js";
import { oneAtATime, retryWhileOffline } from "../shared/async.js";
import { el, fill } from "../shared/dom.js";
import { ignoreSecondClick } from "../shared/double_click.js";
import { versionLabel } from "../shared/format.js";

const POLL_INTERVALS_MS = { running: 400, idle: 2000 }; // another tab may start a job
const KINDS = {
  match: ["Measuring", "#/measure"],
  tuning: ["Tuning", "#/improve"],
  terms: ["Testing the terms of", "#/improve"],
  review: ["Reviewing a game"],
};

export class JobFeed {
  jobs = []; // the newest first
  running = null; // on any screen
  #activity = el("a");
  #bar = el("progress", { "aria-label": "Progress" });
  #stop = el("button", { type: "button", onclick: () => this.#cancel() }, "Stop");
  banner = el("section", { class: "card job", hidden: true }, this.#activity, this.#bar, this.#stop);
  #signal;

  /** `query` gives the bot or the game whose jobs are wanted. `onChange` is called when those have changed. */
  constructor(query, onChange, signal) {
    let shown;
    let timer;
    this.#signal = signal;
    this.refresh = oneAtATime(async () => {
      clearTimeout(timer);
      const reply = await retryWhileOffline(() => api("/workshop/jobs", { query: query(), signal }), signal);
      Object.assign(this, reply);
      this.#showBanner();
      const state = JSON.stringify([reply.jobs, Boolean(reply.running)]);
      if (state !== shown) onChange();
      shown = state;
      timer = setTimeout(this.refresh, POLL_INTERVALS_MS[this.running ? "running" : "idle"]);
    });
    signal.addEventListener("abort", () => clearTimeout(timer));
  }

  async start(path, body) {
    ignoreSecondClick();
    try {
      await api(path, { method: "POST", body, signal: this.#signal });
    } finally {
      await this.refresh();
    }
  }

  async #cancel() {
    ignoreSecondClick();
    this.#stop.textContent = "Stopping…";
    try {
      await api(`/workshop/jobs/${this.running.number}`, { method: "DELETE", signal: this.#signal });
      await this.refresh();
    } finally {
      this.#stop.textContent = "Stop";
    }
  }

  #showBanner() {
    this.banner.hidden = !this.running;
    if (!this.running) return;
    const { settings, bot, done, total } = this.running;
    const [activity, href = `#/review/${settings.game}`] = KINDS[settings.kind];
    fill(this.#activity, activity, bot && ` ${versionLabel(bot)}`, "…").href = href;
    if (total) Object.assign(this.#bar, { max: total, value: done });
    else this.#bar.removeAttribute("value");
  }
}

export function errorLine({ error }) {
  return error && el("p", { class: "refused" }, `${error.replace(/^./, (first) => first.toUpperCase())}.`);
}
