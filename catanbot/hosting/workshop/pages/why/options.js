// The options, best first, each with the share of every term.

import { el, fill } from "../shared/dom.js";
import { decimalsFor, formatNumber, plural } from "../shared/format.js";

const LISTED_AT_FIRST = 10;

/** `selectTerm`, if given, selects a term in the editor. */
export function optionList(answer, board, selectTerm) {
  const { options, played_index } = answer;
  if (options.length < 2) return null;
  const decimals = decimalsFor(options.slice(0, LISTED_AT_FIRST).map(({ value }) => value));
  const items = options.map((option, place) => optionItem(option, place, { ...answer, decimals }, board, selectTerm));
  const isListed = (_, place) => place < LISTED_AT_FIRST || options[place].index === played_index;
  const list = el("ol", { class: "options" }, items.filter(isListed));
  const rest = items.length - list.children.length;
  const showAll = () => {
    fill(list, items);
    more.remove();
    items[LISTED_AT_FIRST].querySelector("summary").focus();
  };
  const more = el("button", { class: "link", onclick: showAll }, `Show ${plural(rest, "more option")}`);
  return [list, rest > 0 && more, el("p", { class: "aside" }, legend(options))];
}

const isDiscard = ({ option }) => option.move === "discard";

function legend(options) {
  const judged = options.filter(({ value }) => value !== null);
  if (judged.some(isDiscard)) return "A card’s value is what it is worth keeping, so the lowest is thrown first.";
  const sentence = (isTrade, byDefault) => {
    const example = judged.find(({ is_trade }) => is_trade === isTrade);
    if (!example?.part) return example && byDefault;
    return `A ${isTrade ? "trade" : "move"}’s value comes from the bot’s ${example.part} part.`;
  };
  return [
    sentence(false, "A move’s value is the bot’s lead over its best rival after it."),
    sentence(true, "A trade’s value is how much it changes the bot’s lead."),
    judged.some(({ is_trade }) => is_trade) && "A trade above zero comes first.",
  ]
    .filter(Boolean)
    .join(" ");
}

function valueText(option, decimals) {
  if (option.wins) return "wins the game";
  if (option.value === null) return "not judged";
  return isDiscard(option)
    ? `worth ${formatNumber(option.value, false, decimals)} to keep`
    : formatNumber(option.value, option.is_trade, decimals);
}

function optionItem(option, place, { played_index, players, overruled, decimals }, board, selectTerm) {
  const light = (isLit) => () => board.node.querySelector(`[data-rank="${place + 1}"]`)?.classList.toggle("lit", isLit);
  const badges = [overruled && place === 0 && "guard", option.index === played_index && "played"];
  const summary = el(
    "summary",
    { onpointerenter: light(true), onpointerleave: light(false), onfocus: light(true), onblur: light(false) },
    place === 0 || option.wins || option.value !== null
      ? el("span", { class: place ? "rank" : "rank best" }, place + 1)
      : el("span", { class: "rank none" }, "–"),
    el(
      "span",
      {},
      option.words,
      badges.filter(Boolean).map((badge) => el("span", { class: "award" }, badge)),
    ),
    el("b", {}, valueText(option, decimals)),
  );
  return el("li", {}, el("details", { open: place === 0 }, summary, breakdown(option, players, selectTerm)));
}

function breakdown({ line, shares, part, part_shares, ...option }, players, selectTerm) {
  const hasNewRival = option.best_rival !== option.best_rival_before;
  const [rival, oldRival] = [option.best_rival, option.best_rival_before].map((seat) => players[seat]?.name);
  const notes = [
    line.length > 0 && `Then: ${line.join("; ")}.`,
    option.own_score !== null &&
      `${isDiscard(option) ? "Without this card it" : "It"} would score ${formatNumber(option.own_score)}, against ${formatNumber(option.best_rival_score)} for its best rival, ${rival}.`,
    hasNewRival &&
      `${rival} is then the best rival, in place of ${oldRival}. The last column is ${rival}’s terms less ${oldRival}’s.`,
    part && `Its ${part} part gave the value. The default was ${formatNumber(option.default)}.`,
  ].filter(Boolean);
  return el(
    "div",
    { class: "breakdown" },
    shareTable(["Term", "Value", "Own gain", hasNewRival ? "New rival" : "Rival’s"], shares, selectTerm),
    shareTable([`${part}:`, "Value"], part_shares, selectTerm),
    el("p", { class: "aside" }, notes.join(" ") || "The bot had nothing to work out for this."),
  );
}

function shareTable(headings, shares, selectTerm) {
  if (!shares.length) return null;
  const weight = ({ added, rival_added, value }) => (added === null ? value : added - rival_added);
  const largest = Math.max(...shares.filter(({ is_let }) => !is_let).map((share) => Math.abs(weight(share))));
  const change = (amount) => el("td", {}, amount ? el("b", {}, formatNumber(amount, true)) : "·");
  const row = (share) => {
    const { text, start, end, is_let, value, added, rival_added } = share;
    const code = el("code", { title: text }, is_let ? `let ${text}` : text);
    const term = selectTerm ? el("button", { class: "link", onclick: () => selectTerm(start, end) }, code) : code;
    const size = is_let || !largest ? 0 : Math.abs(weight(share)) / largest;
    const bar = el("i", { class: weight(share) < 0 ? "share against" : "share", "--share": size });
    const changes = added !== null && [change(added), change(rival_added)];
    return el("tr", { class: is_let && "let" }, el("td", {}, term, bar), el("td", {}, formatNumber(value)), changes);
  };
  const termsFirst = [...shares].sort((one, other) => one.is_let - other.is_let);
  const head = el(
    "tr",
    {},
    headings.map((heading) => el("th", {}, heading)),
  );
  return el("table", { class: "shares" }, head, termsFirst.map(row));
}
