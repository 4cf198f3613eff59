// The dialogs of the Study screen. Each gets `edit`, which takes a function that changes the setup.

import { ApiError } from "../shared/api.js";
import { openDialog } from "../shared/dialog.js";
import { counter, el, field } from "../shared/dom.js";
import { copyButton, download, fileButton } from "../shared/files.js";
import { resourceIcon } from "../table/icons.js";
import { encoded, setHarbour } from "./setup.js";

const MOST_CARDS = 19; // of a kind; the server says if the box has fewer
const DEV_CARDS = ["knight", "victory_point", "road_building", "year_of_plenty", "monopoly"];

function choiceButtons(choices, onPick) {
  const button = ([value, ...face]) => el("button", { onclick: () => onPick(value) }, face);
  return el("div", { class: "row menu" }, choices.map(button));
}

const resourceChoices = ({ resources }) => resources.map((name) => [name, resourceIcon(name), name]);

export function openTileDialog(config, hex, edit) {
  const set = (resource, number) => {
    dialog.close();
    return edit(({ board }) => (board.hexes[hex] = { resource, number }));
  };
  const pickNumber = (resource) => {
    if (!resource) return set(null, 0);
    const numbers = config.tokens.map((number) => [number, number]);
    dialog = openDialog(
      "Its number",
      choiceButtons(numbers, (number) => set(resource, number)),
    );
  };
  let dialog = openDialog("The tile", choiceButtons([...resourceChoices(config), [null, "desert"]], pickNumber));
}

export function openHarbourDialog(config, corners, edit) {
  const set = (resource) => {
    dialog.close();
    return edit((setup) => setHarbour(setup, corners, resource));
  };
  const choices = [...resourceChoices(config), [null, "3:1"], [undefined, "no harbour"]];
  const dialog = openDialog("The harbour", choiceButtons(choices, set));
}

export function openCardsDialog(config, setup, seat, edit) {
  const row = (label, icon, holder, key) => {
    const onChange = (count) => edit((edited) => (holder(edited)[key] = count));
    const heading = el("th", { scope: "row" }, icon, label);
    return el("tr", {}, heading, el("td", {}, counter("Hold", label, holder(setup)[key] ?? 0, MOST_CARDS, onChange)));
  };
  const held = ({ seats }) => seats[seat];
  const resources = config.resources.map((name) => row(name, resourceIcon(name), (each) => held(each).cards, name));
  // A bot knows only its own development cards by kind.
  const unplayed =
    seat === setup.seat
      ? DEV_CARDS.map((name) => row(name.replaceAll("_", " "), null, ({ dev }) => dev, name))
      : row("development cards", null, held, "dev_cards");
  const knights = row("knights played", null, (each) => held(each).played, "knight");
  const table = (...rows) => el("table", { class: "trade" }, rows);
  const tables = el("div", { class: "holdings" }, table(resources), table(unplayed, knights));
  const done = el("button", { class: "main", onclick: () => dialog.close() }, "Done");
  const dialog = openDialog(`${config.seat_names[seat]}’s cards`, tables, done);
}

/** `load` takes a file, or a text as one. */
export function openBoardDialog(load, shuffle) {
  const line = el("textarea", { class: "line", rows: 4, placeholder: "ore10 wool2 lumber9 / grain12 brick6 …" });
  const errorLine = el("p", { class: "refused", role: "alert" });
  const attempt = async (action) => {
    try {
      await action();
      dialog.close();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      errorLine.textContent = error.message;
    }
  };
  const dialog = openDialog(
    "Another board",
    field("Paste a board in one line, a position or a link", line),
    errorLine,
    el(
      "div",
      { class: "row" },
      el("button", { class: "main", onclick: () => attempt(() => load(new Blob([line.value]))) }, "Use it"),
      fileButton("Open a file…", null, (file) => attempt(() => load(file))),
      el("button", { onclick: () => attempt(shuffle) }, "Shuffle"),
    ),
  );
}

export function openShareDialog(setup, { line, view }) {
  const copyable = (label, text) => {
    const box = field(label, el("input", { readonly: true, value: text }));
    return el(
      "div",
      { class: "row fields copyable" },
      box,
      copyButton(text, { "aria-label": `Copy the ${label.toLowerCase()}` }),
    );
  };
  const save = () => download("position.json", JSON.stringify(view));
  openDialog(
    "Share the position",
    copyable("Link", `${location.origin}/#/study/${encoded(setup)}`),
    el(
      "p",
      { class: "aside" },
      "The link holds the whole position. A friend can paste it under “Board…” in their own workshop.",
    ),
    line && copyable("Board in one line", line),
    view
      ? el("button", { onclick: save }, "Save as a file")
      : el("p", { class: "aside" }, "Only a position that the rules allow can be a file."),
  );
}
