import { el } from "../shared/dom.js";

/** A dot within its interval, and an upright line at `par`, on a scale from `least` to `most`. */
export function intervalScale(estimate, par, least = 0, most = 1) {
  const at = (number) => (number - least) / (most - least);
  const span = estimate && [
    el("i", { class: "interval", "--low": at(estimate.low), "--high": at(estimate.high) }),
    el("i", { class: "dot", "--at": at(estimate.value) }),
  ];
  return el("span", { class: "scale" }, span, el("i", { class: "par", "--at": at(par) }));
}
