// Making up an offer to the table. Whether it is allowed is for the server to say.

import { Refusal } from "../shared/api.js";
import { openDialog } from "../shared/dialog.js";
import { el, setAvailable } from "../shared/dom.js";
import { resourceIcon } from "../table/icons.js";

export function openBargain(hand, send) {
  const offer = { give: {}, get: {} };
  const complaint = el("p", { class: "refused", role: "alert" });
  const submit = async () => {
    try {
      await send(offer);
      dialog.close();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      complaint.textContent = error.message;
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
  const onclick = () => complaint.replaceChildren(); // it was about another offer
  const dialog = openDialog(
    "Offer a trade",
    el("table", { class: "bargain", onclick }, headings, Object.entries(hand).map(row)),
    complaint,
    el("button", { class: "main", onclick: submit }, "Make the offer"),
  );
}

function counter(side, name, verb, most) {
  const shown = el("output");
  const change = (by) => {
    side[name] = Math.max(0, Math.min((side[name] ?? 0) + by, most));
    shown.textContent = side[name];
    shown.classList.toggle("none", side[name] === 0);
    setAvailable(less, side[name] > 0);
    setAvailable(more, side[name] < most);
  };
  const less = el("button", { "aria-label": `${verb} less ${name}`, onclick: () => change(-1) }, "−");
  const more = el("button", { "aria-label": `${verb} more ${name}`, onclick: () => change(1) }, "+");
  change(0);
  return el("span", { class: "counter" }, less, shown, more);
}
