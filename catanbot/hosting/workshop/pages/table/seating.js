// The form that opens a table.

import { ApiError, api } from "../shared/api.js";
import { checkbox, el, field, fill, numberOptions, options, select, setEnabled } from "../shared/dom.js";
import { loadConfig } from "../shared/draft.js";
import { notify } from "../shared/notices.js";
import { getStored, setStored } from "../shared/storage.js";
import { seatIcon } from "./icons.js";
import { PERSON, roster } from "./roster.js";

// The table's `beat`: how many seconds a bot's move takes in a game with people.
const PACES = [
  [0.8, "Relaxed"],
  [0.35, "Brisk"],
  [0, "Instant"],
];

/** `defaultSeats` are roster keys, `purpose` names the stored settings, and `onOpened` gets the new game. */
export async function seatingForm({ purpose, defaultSeats, withPeople, action, extras, onOpened }, signal) {
  const config = await loadConfig(signal);
  const groups = await roster(withPeople, signal);
  const entries = new Map(groups.flatMap(([, members]) => members.map((entry) => [entry.key, entry])));
  const last = getStored(`seating.${purpose}`) ?? {};
  const newcomer = () => ({ key: defaultSeats.at(-1), name: "" });
  const seats = (last.seats ?? defaultSeats.map((key) => ({ key, name: "" }))).map((seat) =>
    entries.has(seat.key) ? seat : newcomer(),
  );

  const list = el("ol", { class: "seating" });
  const resize = (change) => {
    change();
    listSeats();
    list.lastChild.querySelector("select").focus();
  };
  const canGrow = () => seats.length < config.seats.max;
  const add = el(
    "button",
    { type: "button", onclick: () => canGrow() && resize(() => seats.push(newcomer())) },
    "Add a seat",
  );
  const listSeats = () => {
    const remover = (place) => seats.length > config.seats.min && (() => resize(() => seats.splice(place, 1)));
    fill(
      list,
      seats.map((seat, place) => seatRow(seat, place, groups, config, remover(place))),
    );
    setEnabled(add, canGrow());
  };
  listSeats();

  const target = select(numberOptions(config.target), last.target ?? config.target.default);
  const pace = select(PACES, last.beat ?? PACES[1][0]);
  const trading = checkbox("Players may trade", { checked: last.trading ?? true });
  const start = el("button", { class: "main" }, action);
  const onsubmit = async (event) => {
    event.preventDefault();
    const beat = withPeople ? Number(pace.value) : 0;
    const settings = { seats, target: Number(target.value), beat, trading: trading.input.checked };
    setStored(`seating.${purpose}`, settings);
    if (withPeople && !seats.some(({ key }) => key === PERSON)) {
      throw new ApiError("bad_table", "Give a seat to a person. To see bots alone, go to Watch.");
    }
    start.disabled = true;
    try {
      onOpened(await openTable(settings, entries, config));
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

function seatRow(seat, place, groups, { max_name_length }, remove) {
  const name = el("input", {
    "aria-label": `Name for seat ${place + 1}`,
    placeholder: "Name",
    maxlength: max_name_length,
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
        members.map(({ key, label: text }) => [key, text]),
        seat.key,
      ),
    );
  const removal = { type: "button", class: "quiet", "aria-label": `Remove seat ${place + 1}`, onclick: remove };
  const who = el("select", { "aria-label": `Seat ${place + 1}`, onchange }, groups.map(group));
  return el("li", {}, seatIcon(place), who, name, remove && el("button", removal, "×"));
}

async function openTable({ seats, target, beat, trading }, entries, config) {
  const people = seats.filter(({ key }) => key === PERSON).length;
  const seated = seats.map(async ({ key, name }) => {
    const { bot, policy } = entries.get(key);
    if (policy) return { kind: "policy", name: policy.name, label: policy.label };
    if (!bot) return { kind: "open", label: name.trim() || "Player" };
    const think_longer = bot.think_longer && people <= config.max_people_with_think_longer;
    return { kind: "bot", hash: await upload(bot), depth: bot.depth, think_longer, label: bot.name };
  });
  const body = { seats: await Promise.all(seated), target, beat, max_offers: trading ? undefined : 0 };
  return api("/api/games", { body });
}

async function upload({ name, text }) {
  try {
    const { hash, warnings } = await api("/api/bots", { body: { text } });
    const [first] = warnings; // the editor lists them all
    if (first) notify(`${name} has a warning at line ${first.line}, column ${first.column}: ${first.message}`);
    return hash;
  } catch (error) {
    if (error.code !== "bot_refused") throw error;
    throw new ApiError(error.code, `${name} has a mistake. ${error.message}`);
  }
}
