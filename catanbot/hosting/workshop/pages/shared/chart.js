// A line chart. Its labels are HTML, so that they keep their size however wide it is drawn.

import { el, svg } from "./dom.js";

/** A line has a `colour` and `points`. An axis has `least`, `most` and `ticks`, which are pairs of a value and a label. */
export function lineChart(label, lines, across, up) {
  const share = (value, { least, most }) => (value - least) / (most - least || 1);
  const place = ([x, y]) => ({ "--x": share(x, across), "--y": share(y, up) });
  const drawn = ({ colour, points }) => {
    const path = points.map(([x, y]) => `${share(x, across)},${1 - share(y, up)}`).join(" ");
    // The outline makes a white line visible.
    return [svg("polyline", { class: "outline", points: path }), svg("polyline", { points: path, stroke: colour })];
  };
  const plot = el(
    "div",
    { class: "plot" },
    up.ticks.map(([y, text]) => el("small", { class: "level", ...place([across.least, y]) }, el("span", {}, text))),
    across.ticks.map(([x, text]) => el("small", { class: "tick", ...place([x, up.least]) }, text)),
    svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img", "aria-label": label }, lines.map(drawn)),
  );
  /** The value across at a click. */
  const valueAt = ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    return across.least + ((clientX - left) / width) * (across.most - across.least);
  };
  return { node: el("div", { class: "chart" }, plot), plot, place, valueAt };
}
