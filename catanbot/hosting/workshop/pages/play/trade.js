// The dialog for offering a trade. The server decides whether an offer is legal.

import { ApiError } from "../shared/api.js";
import { openDialog } from "../shared/dialog.js";
import { el, setEnabled } from "../shared/dom.js";
import { resourceIcon } from "../table/icons.js";

export function openTradeDialog(hand, send) {
  const offer = { give: {}, get: {} };
  const errorLine = el("p", { class: "refused", role: "alert" });
  const submit = async () => {
    try {
      await send(offer);
      dialog.close();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      errorLine.textContent = error.message;
    }
  };
  const row = ([name, held]) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, resourceIcon(name), el("span", {}, name, el("small", {}, `you have ${held}`))),
      el("td", {}, counter(offer.give, name, "Give", held)),
      el("td", {}, counter(offer.get, name, "Get", Infinity)),
    );
  const headings = el("tr", {}, el("td"), el("th", {}, "You give"), el("th", {}, "You get"));
  const onclick = () => errorLine.replaceChildren(); // the error was about the previous offer
  const dialog = openDialog(
    "Offer a trade",
    el("table", { class: "trade", onclick }, headings, Object.entries(hand).map(row)),
    errorLine,
    el("button", { class: "main", onclick: submit }, "Make the offer"),
  );
}

function counter(side, name, verb, max) {
  const shown = el("output");
  const change = (by) => {
    side[name] = Math.max(0, Math.min((side[name] ?? 0) + by, max));
    shown.textContent = side[name];
    shown.classList.toggle("none", side[name] === 0);
    setEnabled(less, side[name] > 0);
    setEnabled(more, side[name] < max);
  };
  const less = el("button", { "aria-label": `${verb} less ${name}`, onclick: () => change(-1) }, "−");
  const more = el("button", { "aria-label": `${verb} more ${name}`, onclick: () => change(1) }, "+");
  change(0);
  return el("span", { class: "counter" }, less, shown, more);
}
