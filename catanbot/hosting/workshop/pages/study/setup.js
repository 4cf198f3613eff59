// The position that is being studied, as the server's `Setup`. These functions only change its data:
// whether the rules allow the result is for the server to say.

import { ApiError } from "../shared/api.js";

const PIECES = { settlement: "settlements", city: "cities", road: "roads" };
const EMPTY_SEAT = { settlements: [], cities: [], roads: [], cards: {}, dev_cards: 0, played: {} };

/** Each tool's label, and the kind of place that it is used on. */
export const TOOLS = {
  settlement: ["Settlement", "corner"],
  city: ["City", "corner"],
  road: ["Road", "edge"],
  robber: ["Robber", "hex"],
  tile: ["Tile", "hex"],
  harbour: ["Harbour", "coast"],
};

/** Puts a seat's piece on a place, in place of any other. If that piece is there already, it takes it away. */
export function togglePiece(setup, seat, kind, place) {
  const wasThere = setup.seats[seat][PIECES[kind]].includes(place);
  for (const held of setup.seats) {
    for (const list of kind === "road" ? ["roads"] : ["settlements", "cities"]) {
      held[list] = held[list].filter((other) => other !== place);
    }
  }
  if (!wasThere) setup.seats[seat][PIECES[kind]].push(place);
}

export function setHarbour({ board }, corners, resource) {
  board.harbours = board.harbours.filter((harbour) => String(harbour.corners) !== String(corners));
  if (resource !== undefined) board.harbours.push({ corners, resource });
}

export function resize(setup, count) {
  setup.seats = Array.from({ length: count }, (_, seat) => setup.seats[seat] ?? structuredClone(EMPTY_SEAT));
  for (const name of ["seat", "longest_road", "largest_army"]) {
    if (setup[name] >= count) setup[name] = name === "seat" ? 0 : null;
  }
}

export function clearPieces(setup) {
  Object.assign(setup, { seats: setup.seats.map(() => structuredClone(EMPTY_SEAT)), dev: {}, stage: "opening" });
}

/** As base64url, for a link. A setup has no text of the user's, so it is ASCII. */
export const encoded = (setup) =>
  btoa(JSON.stringify(setup)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");

export function decoded(text) {
  try {
    return JSON.parse(atob(text.replaceAll("-", "+").replaceAll("_", "/")));
  } catch {
    throw new ApiError("bad_link", "This link is cut short or mistyped, so it holds no position.");
  }
}
