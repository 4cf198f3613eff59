// The dialog for offering a trade. The server decides whether an offer is legal.

import { ApiError } from "../shared/api.js";
import { openDialog } from "../shared/dialog.js";
import { counter, el } from "../shared/dom.js";
import { resourceIcon } from "../table/icons.js";

export function openTradeDialog(hand, mostToAsk, send) {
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
      el(
        "td",
        {},
        counter("Give", name, 0, held, (count) => (offer.give[name] = count)),
      ),
      el(
        "td",
        {},
        counter("Get", name, 0, mostToAsk, (count) => (offer.get[name] = count)),
      ),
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
