// Set up a position, and ask any player about it.

import { sit } from "../play/screen.js";
import { api } from "../shared/api.js";
import { oneAtATime } from "../shared/async.js";
import { el, field, fill, fillKeepingFocus, numberOptions, select, setEnabled, toggleGroup } from "../shared/dom.js";
import { ignoreSecondClick } from "../shared/double_click.js";
import { botFields, followSavedBots, loadConfig, onDraftChange } from "../shared/draft.js";
import { notify } from "../shared/notices.js";
import { rulesControls } from "../shared/rules.js";
import { getStored, onChangeInOtherTab, setStored } from "../shared/storage.js";
import { Board } from "../table/board.js";
import { seatIcon } from "../table/icons.js";
import { playerCard } from "../table/players.js";
import { DRAFT, entriesOf, PERSON, roster, rosterMenu } from "../table/roster.js";
import { seatingForm } from "../table/seating.js";
import { watch } from "../watch/screen.js";
import { optionList } from "../why/options.js";
import { refusalLine } from "../why/verdict.js";
import { openBoardDialog, openCardsDialog, openHarbourDialog, openShareDialog, openTileDialog } from "./dialogs.js";
import { clearPieces, decoded, resize, TOOLS, togglePiece } from "./setup.js";

const STAGES = [
  ["opening", "The opening"],
  ["before_roll", "Before the roll"],
  ["after_roll", "After the roll"],
  ["robber", "Moving the robber"],
];
const MOST_UNDONE = 50;
const MOST_LINK_BYTES = 100_000;
const NO_LONGER_THE_FILES =
  "The position is now just what this page shows, without any discard, offer or free road of the file’s. Undo goes back.";

const shuffled = (seats, seed) => api("/workshop/setups", { query: { seats, seed } });
const linked = async (address) => (await api("/workshop/study", { body: { setup: decoded(address) } })).setup;

export async function showStudy(screen, [address], signal) {
  const config = await loadConfig(signal);
  // The last is the position. The others are for Undo, which so also brings back a position that a link replaced.
  const history = getStored("study") ?? [await shuffled(2, 1)];
  if (address === "play") return showSeating(screen, history.at(-1), signal);
  if (address) {
    setStored("study", [...history, await linked(address)].slice(-MOST_UNDONE));
    return location.replace("#/study");
  }
  const page = new StudyScreen(config, history, await roster(false, signal), signal);
  await followSavedBots(page.ask, signal); // a save changes the version that the answer names
  onDraftChange(page.ask, signal);
  fill(screen, page.nodes).className = "study";
}

class StudyScreen {
  #config;
  #history;
  #signal;
  #entries;
  #study;
  #tool = "settlement";
  #seat = 0;
  #followsOpening = true; // whether the tool moves on to the opening's next piece
  #board = new Board();
  #palette = el("div", { class: "palette" });
  #settings = el("div", { class: "stack" });
  #answer = el("div", { class: "explanation" });
  #players = el("ul", { class: "players" });
  #asked;
  #undo = el("button", { onclick: () => this.#history.length > 1 && this.#keep(this.#history.slice(0, -1)) }, "Undo");
  #playOn = el("a", { class: "button main", href: "#/study/play" }, "Play on from here");

  constructor(config, history, groups, signal) {
    [this.#config, this.#history, this.#entries, this.#signal] = [config, history, entriesOf(groups), signal];
    const onchange = () => {
      setStored("studyAsks", this.#asked.value);
      return this.ask();
    };
    this.#asked = rosterMenu(groups, getStored("studyAsks") ?? DRAFT, { onchange });
    const follow = () => {
      notify("Another tab has changed the position.");
      return this.#keep(getStored("study"));
    };
    onChangeInOtherTab("study", follow, signal);
    const shuffle = () => this.#shuffle(this.#setup.seats.length);
    const actions = el(
      "div",
      { class: "row" },
      el("button", { onclick: () => openBoardDialog((file) => this.#load(file), shuffle) }, "Board…"),
      el("button", { onclick: () => this.#edit(clearPieces, true) }, "Clear"),
      this.#undo,
    );
    const share = el("button", { onclick: () => openShareDialog(this.#setup, this.#study) }, "Share…");
    this.#drawSettings();
    this.nodes = [
      el(
        "section",
        { class: "card stack settings" },
        el("h1", {}, "Study a position"),
        actions,
        this.#settings,
        this.#players,
      ),
      el("section", { class: "stage" }, this.#palette, this.#board.node),
      el(
        "section",
        { class: "card stack answer" },
        field("Ask", this.#asked),
        el("div", { class: "row" }, this.#playOn, share),
        this.#answer,
      ),
    ];
  }

  get #setup() {
    return this.#history.at(-1);
  }

  ask = oneAtATime(async () => {
    const { bot, policy } = this.#entries.get(this.#asked.value);
    const [setup, tool] = [this.#setup, this.#tool];
    const body = { setup, places: TOOLS[tool][1], bot: bot && botFields(bot), player: policy?.name };
    this.#answer.ariaBusy = "true";
    const study = await api("/workshop/study", { body, signal: this.#signal }).finally(
      () => (this.#answer.ariaBusy = "false"),
    );
    if (setup !== this.#setup || tool !== this.#tool) return; // a newer answer is on its way
    const next = this.#followsOpening && { settle: "settlement", road: "road" }[study.kind];
    if (next) [this.#tool, this.#seat] = [next, study.seat];
    if (this.#tool !== tool) return void this.ask();
    this.#show(study);
  });

  #show(study) {
    this.#study = study;
    const [best] = study.options;
    this.#board.drawPlaces(study.board, TOOLS[this.#tool][1], (place) => this.#use(place));
    this.#board.highlightCorner(best?.option.move === "settlement" ? best.option.corner : null);
    this.#playOn.hidden = !study.kind;
    setEnabled(this.#undo, this.#history.length > 1);
    fill(
      this.#players,
      study.players.map((player, seat) => playerCard(player, seat, { to_act: study.seat })),
    );
    fill(this.#answer, answerPanel(study, this.#board));
    this.#drawPalette();
  }

  #drawPalette() {
    const choose = (change) => (value) => {
      change(value);
      this.#followsOpening = false;
      return this.ask();
    };
    const seats = this.#setup.seats.map((_, seat) => [seat, seatIcon(seat), this.#config.seat_names[seat]]);
    const tools = Object.entries(TOOLS).map(([tool, [label]]) => [tool, label]);
    fillKeepingFocus(
      this.#palette,
      toggleGroup(
        "Whose piece",
        seats,
        this.#seat,
        choose((seat) => (this.#seat = seat)),
      ),
      toggleGroup(
        "What a click places",
        tools,
        this.#tool,
        choose((tool) => (this.#tool = tool)),
      ),
    );
  }

  #drawSettings() {
    const [config, setup] = [this.#config, this.#setup];
    const names = setup.seats.map((_, seat) => [seat, config.seat_names[seat]]);
    const menu = (choices, name, read = Number) =>
      select(choices, setup[name] ?? "", {
        onchange: ({ target }) => this.#edit((edited) => (edited[name] = read(target.value)), true),
      });
    const holder = (name) => menu([["", "Nobody"], ...names], name, (value) => (value ? Number(value) : null));
    const seats = select(numberOptions(config.seats), names.length, {
      onchange: () => this.#resize(Number(seats.value)),
    });
    const rules = rulesControls(config, setup.rules, {
      withBoard: false,
      onChange: (read, count) => (count ? this.#resize(count, read) : this.#edit((edited) => (edited.rules = read))),
    });
    const cards = ([seat, name]) => {
      const onclick = () => openCardsDialog(config, this.#setup, seat, (change) => this.#edit(change));
      return el("button", { "aria-label": `${name}’s cards`, onclick }, seatIcon(seat), "Cards…");
    };
    const isLater = setup.stage !== "opening";
    if (isLater)
      rules.more.lastChild.append(
        field("A tied longest road", holder("longest_road")),
        field("A tied largest army", holder("largest_army")),
      );
    const stages = menu(STAGES, "stage", String);
    if (isLater && setup.view) stages.append(el("option", { disabled: true, selected: true }, "As in the file"));
    fillKeepingFocus(
      this.#settings,
      el(
        "div",
        { class: "row fields" },
        field("Seats", seats),
        field("When", stages),
        isLater && field("To move", menu(names, "seat")),
        rules.fields,
      ),
      rules.more,
      isLater && el("div", { class: "row" }, names.map(cards)),
    );
  }

  #use(place) {
    if (this.#board.node.dataset.places !== TOOLS[this.#tool][1]) return;
    const edit = (change) => this.#edit(change);
    if (this.#tool === "tile") return openTileDialog(this.#config, Number(place), edit);
    if (this.#tool === "harbour") return openHarbourDialog(this.#config, place.split(" ").map(Number), edit);
    ignoreSecondClick();
    if (this.#tool === "robber") return edit((setup) => (setup.robber = Number(place)));
    this.#followsOpening = true;
    return edit((setup) => togglePiece(setup, this.#seat, this.#tool, Number(place)));
  }

  /** A table of five or six has another board. */
  #resize(count, rules = this.#setup.rules) {
    if (count > 4 !== this.#setup.seats.length > 4) return this.#shuffle(count, rules);
    return this.#edit((setup) => resize(Object.assign(setup, { rules }), count), true);
  }

  async #shuffle(seats, rules = this.#setup.rules) {
    return this.#replace({ ...(await shuffled(seats)), rules });
  }

  /** A link, a position or a board's line. The last says nothing of the rules, so they stay. */
  async #load(file) {
    const address = (await file.slice(0, MOST_LINK_BYTES).text()).match(/#\/study\/([\w-]+)/)?.[1];
    if (address) return this.#replace(await linked(address));
    const setup = await api("/workshop/setups", { body: file, query: { seats: this.#setup.seats.length } });
    return this.#replace(setup.view ? setup : { ...setup, rules: this.#setup.rules });
  }

  #replace(setup) {
    this.#followsOpening = true;
    return this.#keep([...this.#history, setup]);
  }

  #edit(change, changesSettings = false) {
    const isFromFile = Boolean(this.#setup.view) && this.#setup.stage !== "opening";
    if (isFromFile) notify(NO_LONGER_THE_FILES);
    const setup = { ...structuredClone(this.#setup), view: null };
    change(setup);
    return this.#keep([...this.#history, setup], changesSettings || isFromFile);
  }

  #keep(history, changesSettings = true) {
    this.#history = history.slice(-MOST_UNDONE);
    this.#seat = Math.min(this.#seat, this.#setup.seats.length - 1);
    setStored("study", this.#history);
    if (changesSettings) this.#drawSettings();
    return this.ask();
  }
}

function answerPanel(study, board) {
  const { problem, refusal, asked, options, players, seat, has_heat_map, effort } = study;
  if (problem) return el("p", { class: "refused", role: "alert" }, problem);
  if (refusal) return refusalLine(study);
  if (!options.length) return el("p", { class: "aside" }, "There is nothing to decide here.");
  const legend = has_heat_map
    ? "The number on a corner is what a free settlement there would add to its lead. Darker is more."
    : "This player has no formula, so it gives a move and no values.";
  return [
    el(
      "div",
      { class: "verdict" },
      el("small", {}, `For ${players[seat].name}, ${asked} chooses:`),
      el("h2", {}, options[0].words),
    ),
    el("p", { class: "aside" }, legend),
    optionList(study, board),
    el("p", { class: "aside" }, effort.join(" ")),
  ];
}

async function showSeating(screen, setup, signal) {
  const { seat } = await api("/workshop/study", { body: { setup }, signal });
  const onOpened = (game) => (game.tokens.some(Boolean) ? sit(game) : watch(game));
  const defaultSeats = setup.seats.map((_, place) => (place === seat ? PERSON : DRAFT));
  const back = el("a", { href: "#/study" }, "Back to the position");
  const form = await seatingForm(
    { defaultSeats, withPeople: true, setup, action: "Start", extras: back, onOpened },
    signal,
  );
  const about = "The dice and the unseen cards are new. Without a person at the table, you watch.";
  fill(
    screen,
    el("section", { class: "card narrow stack" }, el("h1", {}, "Play on"), el("p", { class: "aside" }, about), form),
  );
}
