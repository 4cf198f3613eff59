// What Measure and Improve share: a form about the bot in the editor, and the results of each of its versions.

import { el, field, fill, numberOptions, select, setEnabled } from "../shared/dom.js";
import { announceSave, draft, followSavedBots, onDraftChange, versionOf } from "../shared/draft.js";
import { dateAndTime, integer } from "../shared/format.js";
import { rulesControls, rulesText } from "../shared/rules.js";
import { errorLine, JobFeed } from "./feed.js";

const STATUSES = { running: "Playing…", finished: "Finished", cancelled: "Stopped", failed: "It broke off" };

export class BotScreen {
  saved = [];
  feed;
  heading = el("h1");
  results = el("div", { class: "stack" });
  #config;
  #options;
  #signal;
  #buttons = [];
  #cards = new Map(); // by job, so that one which has not changed keeps its focus

  /** `title` takes the bot's label. `bodies` has a function for each kind of job shown, which draws its result
   * from the job, its label, and a function that makes it go on, or false while it cannot. */
  constructor(config, options, signal) {
    [this.#config, this.#options, this.#signal] = [config, options, signal];
    this.feed = new JobFeed(
      () => ({ bot: draft().name }),
      () => this.#show(),
      signal,
    );
  }

  async load() {
    await followSavedBots((bots) => {
      this.saved = bots;
      this.#onBotChange();
    }, this.#signal);
    await this.feed.refresh();
    const follow = () => {
      this.#onBotChange();
      return this.feed.refresh();
    };
    onDraftChange(follow, this.#signal);
  }

  /** The settings of the latest job of a kind, or of any that the screen shows. A form starts from these. */
  latest(kind) {
    return this.#jobs.find(({ settings }) => !kind || settings.kind === kind)?.settings ?? {};
  }

  /** The seats and the rules. */
  tableControls() {
    const seats = select(numberOptions(this.#config.seats), this.latest().seats);
    const onChange = (_, count = seats.value) => (seats.value = count);
    const rules = rulesControls(this.#config, this.latest().rules, { onChange });
    const read = () => ({ seats: Number(seats.value), rules: rules.read() });
    return { fields: [field("Seats", seats), rules.fields], more: rules.more, read };
  }

  /** A button for a form, which starts a job with the settings that `read` gives. */
  startButton(label, read, attributes) {
    const onclick = async ({ target }) => {
      if (this.feed.running || !target.form.reportValidity()) return;
      await this.feed.start("/workshop/jobs", { bot: draft(), settings: read() });
      announceSave();
    };
    const button = el("button", { type: "button", onclick, ...attributes }, label);
    setEnabled(button, !this.feed.running);
    this.#buttons.push(button);
    return button;
  }

  get #jobs() {
    return this.feed.jobs.filter(({ settings }) => settings.kind in this.#options.bodies);
  }

  #onBotChange() {
    const version = versionOf(draft(), this.saved);
    this.heading.textContent = this.#options.title(
      version ? `${draft().name}, version ${version.number}` : draft().name,
    );
    this.#options.onBotChange?.();
    this.#show();
  }

  #show() {
    for (const button of this.#buttons) setEnabled(button, !this.feed.running);
    const version = versionOf(draft(), this.saved);
    const cards = this.#jobs.map((job) => {
      const inEditor = job.bot.name === version?.name && job.bot.number === version.number;
      const key = JSON.stringify([job, inEditor, Boolean(this.feed.running), this.saved]);
      if (this.#cards.get(job.number)?.key !== key)
        this.#cards.set(job.number, { key, card: this.#card(job, inEditor) });
      return this.#cards.get(job.number).card;
    });
    fill(this.results, cards.length ? cards : el("p", { class: "card aside waiting" }, this.#options.waiting));
  }

  #card(job, inEditor) {
    const { settings, bot, status, done, total, started_at, judgement } = job;
    const canGoOn = !this.feed.running && judgement === this.feed.judgement;
    const goOn = canGoOn && (() => this.feed.start(`/workshop/jobs/${job.number}/more`));
    const [heading, ...body] = this.#options.bodies[settings.kind](job, `${bot.name}, version ${bot.number}`, goOn);
    const count = settings.kind === "tuning" ? integer(done) : `${integer(done)} of ${integer(total)}`;
    const state = el("span", { class: "state" }, el("b", {}, STATUSES[status]), total > 0 && ` ${count} games`);
    const facts = [
      `${settings.seats} seats, ${rulesText(this.#config, settings.rules)}.`,
      `${dateAndTime(started_at)}.`,
      judgement !== this.feed.judgement && "Bots chose their moves differently in that release.",
    ];
    return el(
      "section",
      { class: "card results" },
      el("div", { class: "row spread" }, el("h2", {}, heading), state),
      el(
        "p",
        { class: "aside" },
        !inEditor && el("b", { class: "award stale" }, "not the bot in the editor"),
        " ",
        facts.filter(Boolean).join(" "),
      ),
      errorLine(job),
      body,
    );
  }
}
