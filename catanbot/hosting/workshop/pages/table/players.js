// The seats: points, cards and awards.

import { el } from "../shared/dom.js";
import { plural } from "../shared/format.js";
import { resourceIcon, seatIcon } from "./icons.js";

/** The viewer's own cards are left out, since the Play screen shows them larger. */
export function playerCard(player, seat, { to_act, winner, viewer, target } = {}) {
  const { name, points, cards, dev_cards, knights, road_length, awards, hand, dev, forfeited, counted } = player;
  const isOpen = hand !== null && seat !== viewer;
  const facts = [
    !isOpen && plural(cards, "card"),
    counted && cards > 0 && `${cards - Object.values(counted).reduce((sum, count) => sum + count)} unknown`,
    !isOpen && dev_cards > 0 && plural(dev_cards, "dev card"),
    road_length > 0 && `road of ${road_length}`,
    knights > 0 && `${plural(knights, "knight")} played`,
  ];
  const badges = [forfeited && "forfeited: House plays", seat === winner && !forfeited && "winner", ...awards]
    .filter(Boolean)
    .map((award) => el("span", { class: "award" }, award));
  return el(
    "li",
    { class: "player", "aria-current": seat === to_act && "true" },
    seatIcon(seat),
    nameLabel(seat === viewer ? "You" : name),
    el(
      "span",
      { class: "points" },
      el("b", {}, points),
      el("small", {}, target ? `/${target}` : ` point${points === 1 ? "" : "s"}`),
    ),
    isOpen && handPiles(hand),
    counted && handPiles(counted),
    el(
      "small",
      { class: "facts" },
      facts.filter(Boolean).map((fact) => el("span", {}, fact)),
    ),
    el("span", { class: "badges" }, badges, isOpen && devCardBadges(dev)),
  );
}

/** A long name is cut short before its end, which may be its version, or the letter that tells it from its twin. */
function nameLabel(name) {
  const [, start, letter] = name.match(/^(.*?)((?: v\d+)?(?: [A-F])?)$/s);
  return el("b", { class: "name", title: name }, el("span", {}, start), letter);
}

export function handPiles(hand) {
  const pile = ([name, count]) =>
    el("span", { class: count ? "pile" : "pile none" }, resourceIcon(name), el("b", {}, count));
  return el("span", { class: "hand" }, Object.entries(hand).map(pile));
}

export function devCardBadges(dev) {
  return Object.entries(dev).map(([name, count]) =>
    el("span", { class: "dev" }, count > 1 ? `${name} ×${count}` : name),
  );
}
