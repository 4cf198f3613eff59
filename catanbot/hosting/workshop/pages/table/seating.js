// The form that opens a table.

import { call, Refusal } from "../shared/api.js";
import { el, field, fill, numbersIn, options, select, setAvailable, tickBox } from "../shared/dom.js";
import { ensureDraft } from "../shared/draft.js";
import { recall, remember } from "../shared/storage.js";
import { seatIcon } from "./icons.js";
import { PERSON, roster } from "./roster.js";

// Seconds that a bot's move is shown for, beside people.
const PACES = [
  [0.8, "Relaxed"],
  [0.35, "Brisk"],
  [0, "Instant"],
];

/** `usual` are the keys of the first seating, `purpose` names its memory, and `onOpened` is given the new game. */
export async function seatingForm({ purpose, usual, withPeople, action, extras, onOpened }, signal) {
  const catalogue = await call("/workshop/catalogue", { signal });
  ensureDraft(catalogue);
  const groups = await roster(withPeople, signal);
  const entries = new Map(groups.flatMap(([, members]) => members.map((entry) => [entry.key, entry])));
  const last = recall(`seating.${purpose}`) ?? {};
  const newcomer = () => ({ key: usual.at(-1), name: "" });
  const seats = (last.seats ?? usual.map((key) => ({ key, name: "" }))).map((seat) =>
    entries.has(seat.key) ? seat : newcomer(),
  );

  const list = el("ol", { class: "seating" });
  const resize = (change) => {
    change();
    listSeats();
    list.lastChild.querySelector("select").focus();
  };
  const canGrow = () => seats.length < catalogue.seats.most;
  const add = el(
    "button",
    { type: "button", onclick: () => canGrow() && resize(() => seats.push(newcomer())) },
    "Add a seat",
  );
  const listSeats = () => {
    const remover = (place) => seats.length > catalogue.seats.least && (() => resize(() => seats.splice(place, 1)));
    fill(
      list,
      seats.map((seat, place) => seatRow(seat, place, groups, catalogue, remover(place))),
    );
    setAvailable(add, canGrow());
  };
  listSeats();

  const target = select(numbersIn(catalogue.target), last.target ?? catalogue.target.usual);
  const pace = select(PACES, last.beat ?? PACES[1][0]);
  const trading = tickBox("Players may trade", { checked: last.trading ?? true });
  const start = el("button", { class: "main" }, action);
  const onsubmit = async (event) => {
    event.preventDefault();
    const beat = withPeople ? Number(pace.value) : 0;
    const settings = { seats, target: Number(target.value), beat, trading: trading.input.checked };
    remember(`seating.${purpose}`, settings);
    if (withPeople && !seats.some(({ key }) => key === PERSON)) {
      throw new Refusal("bad_table", "Give a seat to a person. To see bots alone, go to Watch.");
    }
    start.disabled = true;
    try {
      onOpened(await openTable(settings, entries, catalogue));
    } finally {
      start.disabled = false;
    }
  };
  return el(
    "form",
    { class: "stack", onsubmit },
    list,
    el("div", {}, add),
    el(
      "div",
      { class: "row fields" },
      field("Points to win", target),
      withPeople && field("Pace of the bots", pace),
      trading.node,
    ),
    el("div", { class: "row spread" }, start, extras),
  );
}

function seatRow(seat, place, groups, { longest_name }, remove) {
  const name = el("input", {
    "aria-label": `Name for seat ${place + 1}`,
    placeholder: "Name",
    maxlength: longest_name,
    value: seat.name,
    hidden: seat.key !== PERSON,
    oninput: () => (seat.name = name.value),
  });
  const onchange = ({ target }) => {
    seat.key = target.value;
    name.hidden = seat.key !== PERSON;
  };
  const group = ([label, members]) =>
    el(
      "optgroup",
      { label },
      options(
        members.map(({ key, label: words }) => [key, words]),
        seat.key,
      ),
    );
  const removal = { type: "button", class: "quiet", "aria-label": `Remove seat ${place + 1}`, onclick: remove };
  const who = el("select", { "aria-label": `Seat ${place + 1}`, onchange }, groups.map(group));
  return el("li", {}, seatIcon(place), who, name, remove && el("button", removal, "×"));
}

async function openTable({ seats, target, beat, trading }, entries, catalogue) {
  const people = seats.filter(({ key }) => key === PERSON).length;
  const seated = seats.map(async ({ key, name }) => {
    const { bot, policy } = entries.get(key);
    if (policy) return { kind: "policy", name: policy.name, label: policy.label };
    if (!bot) return { kind: "open", label: name.trim() || "Player" };
    const think_longer = bot.think_longer && people <= catalogue.most_people_beside_a_long_thinker;
    return { kind: "bot", hash: await upload(bot), depth: bot.depth, think_longer, label: bot.name };
  });
  const body = { seats: await Promise.all(seated), target, beat, max_offers: trading ? undefined : 0 };
  return call("/api/games", { body });
}

async function upload({ name, text }) {
  try {
    return (await call("/api/bots", { body: { text } })).hash;
  } catch (error) {
    if (error.code !== "bot_refused") throw error;
    throw new Refusal(error.code, `${name} has a mistake. ${error.message}`);
  }
}
