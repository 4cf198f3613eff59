// Every game that the workshop has, so that none is lost with a browser's memory of it.

import { api } from "../shared/api.js";
import { el, fill } from "../shared/dom.js";
import { dateAndTime, plural } from "../shared/format.js";
import { seatIcon } from "../table/icons.js";
import { openRecordButton } from "../table/record.js";

const LISTED_AT_FIRST = 30;
const STATUSES = { live: "In play", finished: "Finished", abandoned: "Abandoned", record: "From a file" };

export async function showGames(screen, _, signal) {
  const games = await api("/workshop/games", { signal });
  const list = el("ul", {}, games.slice(0, LISTED_AT_FIRST).map(gameRow));
  const showAll = () => {
    fill(list, games.map(gameRow));
    more.remove();
  };
  const rest = games.length - LISTED_AT_FIRST;
  const more = rest > 0 && el("button", { class: "link", onclick: showAll }, `Show ${plural(rest, "earlier game")}`);
  const open = openRecordButton(({ id }) => (location.hash = `#/review/${id}`));
  const about = games.length
    ? "Go on with a game, or review one to see where it was won and lost."
    : "Games that you watch or play will be here. You can also review a game from a file.";
  const top = el("div", { class: "row spread" }, el("h1", {}, "Games"), open);
  fill(screen, el("section", { class: "card stack games" }, top, el("p", { class: "aside" }, about), list, more));
}

function gameRow({ id, status, at, players, own_seat }) {
  const link = (href, label, isMain) => el("a", { class: isMain ? "button main" : "button", href }, label);
  const isPlaying = status === "live" && own_seat !== null;
  return el(
    "li",
    { "data-game": id },
    el(
      "div",
      {},
      el(
        "div",
        { class: "row names" },
        players.map((name, seat) => el("span", {}, seatIcon(seat), name)),
      ),
      el("small", {}, `${STATUSES[status]} · ${dateAndTime(at)}`),
    ),
    el(
      "div",
      { class: "row" },
      isPlaying ? link(`#/play/${id}/${own_seat}`, "Go on", true) : link(`#/watch/${id}`, "Watch"),
      status !== "live" && link(`#/review/${id}`, "Review"),
    ),
  );
}
