// Icons. The server draws them with the board's own colours and shapes.

import { el } from "../shared/dom.js";

export const seatIcon = (seat) => el("img", { class: "icon", src: `/art/seat-${seat}.svg`, alt: "" });

export function resourceIcon(name) {
  return el("img", { class: "icon", src: `/art/${name}.svg`, alt: name, title: name });
}

/** One picture for each card. */
export function cardIcons(counts) {
  const names = Object.entries(counts).flatMap(([name, count]) => new Array(count).fill(name));
  return el("span", { class: "cards" }, names.map(resourceIcon));
}

// Which squares of a three-by-three grid hold a spot.
const SPOTS = [[4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export function diceIcons(dice) {
  const squares = (face) =>
    Array.from({ length: 9 }, (_, at) => el("i", { class: SPOTS[face - 1].includes(at) && "on" }));
  const faces = dice.map((face) => el("span", { class: "die" }, squares(face)));
  return el("span", { class: "dice", role: "img", "aria-label": `Rolled ${dice.join(" and ")}` }, faces);
}
