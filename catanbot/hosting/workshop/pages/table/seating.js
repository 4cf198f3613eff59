// The form that opens a table.

import { ApiError, api } from "../shared/api.js";
import { el, field, fill, select, setEnabled } from "../shared/dom.js";
import { ignoreSecondClick } from "../shared/double_click.js";
import { loadConfig, versionOf } from "../shared/draft.js";
import { notify } from "../shared/notices.js";
import { rulesControls } from "../shared/rules.js";
import { getStored, setStored } from "../shared/storage.js";
import { seatIcon } from "./icons.js";
import { entriesOf, PERSON, roster, rosterMenu } from "./roster.js";

// The table's `beat`: how many seconds a bot's move takes in a game with people.
const PACES = [
  [0.8, "Relaxed"],
  [0.35, "Brisk"],
  [0, "Instant"],
];

/**
 * `defaultSeats` are roster keys, `purpose` names the stored settings, and `onOpened` gets the new game.
 * A game from a `setup` has that position's seats and rules, and needs no person.
 */
export async function seatingForm({ purpose, defaultSeats, withPeople, setup, action, extras, onOpened }, signal) {
  const config = await loadConfig(signal);
  const groups = await roster(withPeople, signal);
  const entries = entriesOf(groups);
  const last = (!setup && getStored(`seating.${purpose}`)) || {};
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
    const canShrink = !setup && seats.length > config.seats.min;
    const remover = (place) => canShrink && (() => resize(() => seats.splice(place, 1)));
    fill(
      list,
      seats.map((seat, place) => seatRow(seat, place, groups, config, remover(place))),
    );
    setEnabled(add, canGrow());
  };
  listSeats();

  const onChange = (_, count) => {
    if (!count) return;
    seats.splice(count);
    listSeats();
  };
  const rules = rulesControls(config, last.rules, { onChange });
  const pace = select(PACES, last.beat ?? PACES[1][0]);
  const start = el("button", { class: "main" }, action);
  const onsubmit = async (event) => {
    event.preventDefault();
    const hasPeople = seats.some(({ key }) => key === PERSON);
    const settings = { seats, rules: rules.read(), beat: withPeople ? Number(pace.value) : 0 };
    if (!setup) setStored(`seating.${purpose}`, settings);
    if (withPeople && !hasPeople && !setup) {
      throw new ApiError("bad_table", "Give a seat to a person. To see bots alone, go to Watch.");
    }
    start.disabled = true;
    ignoreSecondClick();
    try {
      const table = { seats: await seated(seats, entries, config), beat: hasPeople ? settings.beat : 0 };
      const [path, body] = setup
        ? ["/workshop/tables", { table, setup }]
        : ["/api/games", { ...table, ...settings.rules }];
      onOpened(await api(path, { body }));
    } finally {
      start.disabled = false;
    }
  };
  return el(
    "form",
    { class: "stack", onsubmit },
    list,
    !setup && el("div", {}, add),
    el("div", { class: "row fields" }, !setup && rules.fields, withPeople && field("Pace of the bots", pace)),
    !setup && rules.more,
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
  const removal = { type: "button", class: "quiet", "aria-label": `Remove seat ${place + 1}`, onclick: remove };
  const who = rosterMenu(groups, seat.key, { "aria-label": `Seat ${place + 1}`, onchange });
  return el("li", {}, seatIcon(place), who, name, remove && el("button", removal, "×"));
}

async function seated(seats, entries, config) {
  const saved = await api("/workshop/bots");
  const people = seats.filter(({ key }) => key === PERSON).length;
  const described = seats.map(async ({ key, name }) => {
    const { bot, policy } = entries.get(key);
    if (policy) return { kind: "policy", name: policy.name, label: policy.label };
    if (!bot) return { kind: "open", label: name.trim() || "Player" };
    const think_longer = bot.think_longer && people <= config.max_people_with_think_longer;
    const version = versionOf(bot, saved);
    const label = version
      ? `${[...bot.name].slice(0, config.max_name_length - 8).join("")} v${version.number}`
      : bot.name;
    return { kind: "bot", hash: await upload(bot), depth: bot.depth, think_longer, label };
  });
  return Promise.all(described);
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
