// A finished review: the graph of winning chances, the mistakes, and the moment that the user picks.

import { api } from "../shared/api.js";
import { oneAtATime } from "../shared/async.js";
import { lineChart } from "../shared/chart.js";
import { el, field, fill, select } from "../shared/dom.js";
import { percent, points } from "../shared/format.js";
import { setStored } from "../shared/storage.js";
import { Board } from "../table/board.js";
import { seatIcon } from "../table/icons.js";
import { playerCard } from "../table/players.js";

export function reviewPanels(id, review, { players }, { seat_colours }, signal) {
  const { moments, verdicts, seats } = review;
  const names = players.map(({ name }) => name);
  const named = (words) => words.join(", then ").replace(/\bseat (\d)\b/g, (_, seat) => names[seat]);
  const mistakes = verdicts.filter(({ is_mistake }) => is_mistake);
  // The stretch between two points of the graph that holds a ply.
  const stretchAt = (ply) => {
    const end = moments.findIndex((moment) => moment.ply > ply);
    return moments.length < 2
      ? [moments[0], moments[0]]
      : end < 0
        ? moments.slice(-2)
        : moments.slice(end - 1, end + 1);
  };

  const board = new Board();
  const [story, cards, cursor] = [
    el("div", { class: "story" }),
    el("ul", { class: "players" }),
    el("i", { class: "cursor" }),
  ];
  const viewer = select(
    names.map((name, seat) => [seat, name]),
    0,
    { onchange: () => load() },
  );
  let picked;
  const load = oneAtATime(async () => {
    const { mistake, stretch } = picked;
    const ply = mistake?.ply ?? stretch[0].ply;
    const marked = mistake ? [mistake.alternative, mistake.move] : [];
    const body = { ply, until: stretch[1].ply, seat: Number(viewer.value), marked };
    const moment = await api(`/workshop/games/${id}/moment`, { body, signal });
    const watch = { class: "button", href: `#/watch/${id}`, onclick: () => setStored("watching", { id, ply }) };
    board.draw(moment.board);
    fill(
      cards,
      moment.players.map((player, seat) => playerCard(player, seat, { to_act: moment.to_act })),
    );
    fill(
      story,
      el(
        "div",
        { class: "row spread" },
        el("h2", {}, `${moment.turn}, move ${ply + 1}`),
        el("a", watch, "Watch from here"),
      ),
      mistake ? mistakeStory(mistake, names[mistake.seat], named) : stretchStory(stretch, moment.lines, names),
    );
    cursor.style.setProperty("--x", chart.place([moments.indexOf(stretch[0]) + 0.5, 0])["--x"]);
    for (const [place, button] of [...markers.entries(), ...rows.entries()])
      button.ariaPressed = String(mistakes[place] === mistake);
  });
  const pick = (mistake, ply = mistake.ply) => {
    picked = { mistake, stretch: stretchAt(ply) };
    if (mistake) viewer.value = mistake.seat;
    return load();
  };
  const reveal = async (...choice) => {
    await pick(...choice);
    story.scrollIntoView({ block: "nearest" });
  };

  const chart = chancesChart(moments, seat_colours.slice(0, names.length));
  chart.plot.addEventListener("click", (click) => {
    if (click.target.closest("button")) return;
    const { ply } = moments[Math.max(0, Math.min(Math.floor(chart.valueAt(click)), moments.length - 1))];
    return reveal(
      mistakes.find((each) => stretchAt(each.ply)[0] === stretchAt(ply)[0]),
      ply,
    );
  });
  const summary = ({ seat, move_words }) => `${names[seat]}: ${named(move_words)}`;
  const markers = mistakes.map((mistake) => {
    const [before, after] = stretchAt(mistake.ply).map(({ chances }) => chances[mistake.seat]);
    const place = chart.place([moments.indexOf(stretchAt(mistake.ply)[0]) + 0.5, (before + after) / 2]);
    const attributes = {
      class: "marker",
      "aria-label": `Mistake by ${summary(mistake)}`,
      onclick: () => reveal(mistake),
    };
    return el("button", { ...attributes, ...place }, seatIcon(mistake.seat));
  });
  chart.plot.append(cursor, ...markers);
  const rows = mistakes.map((mistake) =>
    el(
      "button",
      { onclick: () => reveal(mistake) },
      seatIcon(mistake.seat),
      el("span", {}, summary(mistake)),
      el("b", {}, points(-mistake.loss.value)),
    ),
  );
  pick(mistakes[0], mistakes[0]?.ply ?? 0);

  const legend = names.map((name, seat) =>
    el("span", {}, seatIcon(seat), name, el("small", {}, `luck ${points(seats[seat].luck.total)}`)),
  );
  return [
    el(
      "section",
      { class: "card stack graph" },
      el("h2", {}, "Chances to win"),
      chart.node,
      el("div", { class: "row names" }, legend),
      el("p", { class: "aside" }, `Click the graph, or a mistake on it. ${review.sentence} Luck is rough.`),
    ),
    el("section", { class: "card stack moment" }, story, board.node),
    el("section", { class: "stack known" }, field("The cards as known to", viewer), cards),
    rows.length > 0 &&
      el(
        "section",
        { class: "card stack mistakes" },
        el("h2", {}, "Mistakes, in points of chance lost"),
        el("div", {}, rows),
      ),
  ];
}

/** Each turn, and each settlement of the opening, is as wide as any other. */
function chancesChart(moments, colours) {
  const lines = colours.map((colour, seat) => ({
    colour,
    points: moments.map(({ chances }, place) => [place, chances[seat]]),
  }));
  const marks = [0.15, 0.5, 0.85].map((share) => Math.floor(share * moments.length));
  const across = {
    least: 0,
    most: moments.length - 1,
    ticks: marks.map((place) => [place, moments[place].turn ? `turn ${moments[place].turn}` : "opening"]),
  };
  const up = { least: 0, most: 1, ticks: [0, 0.5, 1].map((chance) => [chance, percent(chance)]) };
  return lineChart("Each seat’s chance to win, over the game", lines, across, up);
}

function mistakeStory({ move_words, alternative_words, chance, loss }, name, named) {
  const line = (rank, label, words) =>
    el(
      "p",
      {},
      el("span", { class: rank === 1 ? "rank best" : "rank" }, rank),
      el("span", {}, label, el("b", {}, named(words))),
    );
  const gain = `${points(loss.value)} points (${points(loss.low)} to ${points(loss.high)})`;
  return [
    line(2, `${name} played: `, move_words),
    line(1, "Better: ", alternative_words),
    el(
      "p",
      { class: "aside" },
      `As that seat could see it, its move left a chance of ${percent(chance)}. The better one adds ${gain}.`,
    ),
  ];
}

function stretchStory([before, after], lines, names) {
  const changes = names.map(
    (name, seat) => `${name} ${percent(before.chances[seat])} to ${percent(after.chances[seat])}`,
  );
  return [
    el("p", {}, [...lines.flatMap(({ text, effects }) => [text, ...effects])].join(" ")),
    el("p", { class: "aside" }, `No move here was a clear mistake. Chances went: ${changes.join(", ")}.`),
  ];
}
