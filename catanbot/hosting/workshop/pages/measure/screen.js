import { call } from "../shared/api.js";
import { el, field, fill, numbersIn, options, select } from "../shared/dom.js";
import { botOf, draft, ensureDraft, playsAlike } from "../shared/draft.js";
import { whole } from "../shared/figures.js";
import { complain } from "../shared/notices.js";
import { oneAtATime, pause, persistently } from "../shared/pacing.js";
import { recall, remember } from "../shared/storage.js";
import { resultsOf } from "./results.js";

const PATH = "/workshop/measure";
const LADDER = "ladder";
const GAMES = [20, 100, 400, 2000].map((games) => [games, whole(games)]);
const MILLISECONDS_BETWEEN_UPDATES = 400;

export async function showMeasure(screen, _, signal) {
  const [catalogue, saved] = await Promise.all([
    call("/workshop/catalogue", { signal }),
    call("/workshop/bots", { signal }),
  ]);
  ensureDraft(catalogue);
  const versions = saved.filter(({ listed }) => listed).flatMap((bot) => bot.versions);
  const last = recall("measuring") ?? { games: 100, seats: catalogue.seats.least, target: catalogue.target.usual };
  const against = opponentMenu(versions);
  const games = select(GAMES, last.games);
  const seats = select(numbersIn(catalogue.seats), last.seats);
  const target = select(numbersIn(catalogue.target), last.target);
  // “Stop” appears where “Start” was, so the second half of a double click must not count.
  const button = el("button", { class: "main", onclick: (click) => click.detail > 1 && click.preventDefault() });
  const results = el("section", { class: "card results" });
  let isRunning = false;
  let commands = 0;

  const show = (progress) => {
    isRunning = progress?.status === "running";
    button.textContent = isRunning ? "Stop" : "Start";
    fill(results, resultsOf(progress));
  };
  const follow = oneAtATime(async () => {
    while (isRunning) {
      await pause(MILLISECONDS_BETWEEN_UPDATES, signal);
      const before = commands;
      const progress = await persistently(() => call(PATH, { signal }), signal);
      if (commands === before) show(progress); // or else Start or Stop has overtaken it
    }
  });
  const command = async (request) => {
    const progress = await call(PATH, { ...request, signal }).catch((error) => {
      if (error.code !== "busy") throw error;
      complain(error.message);
      return call(PATH, { signal }); // the match that another tab started, so that it can be stopped here
    });
    commands++;
    show(progress);
    await follow();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    if (isRunning) return command({ method: "DELETE" });
    const settings = { games: Number(games.value), seats: Number(seats.value), target: Number(target.value) };
    remember("measuring", settings);
    const version = versions[against.value];
    const name =
      version && [...`Version ${version.number} of ${version.name}`].slice(0, catalogue.longest_name).join("");
    return command({ body: { ...settings, bot: draft(), against: version && botOf({ ...version, name }) } });
  };

  const about = [
    "One game is mostly luck, so this plays many, with each seat going first in turn. Your bot has one seat, and its opponent has the rest.",
    draft().think_longer && " No bot thinks longer in measured games.",
  ];
  const settings = [
    field("Opponent", against),
    field("Games against each", games),
    field("Seats", seats),
    field("Points to win", target),
  ];
  const form = el(
    "form",
    { class: "card stack", onsubmit },
    el("h1", {}, `How good is ${draft().name}?`),
    el("p", { class: "aside" }, about),
    el("div", { class: "row fields" }, settings, button),
  );
  show(await call(PATH, { signal }));
  fill(screen, form, results).className = "measure stack";
  await follow();
}

/** It starts on the newest version that differs from the draft, which is the one that an author wants to beat. */
function opponentMenu(versions) {
  const previous = versions.findIndex((version) => version.name === draft().name && !playsAlike(version, draft()));
  const label = ({ name, number }, place) => [
    place,
    `${name}, version ${number}${place === previous ? " (the last)" : ""}`,
  ];
  return el(
    "select",
    {},
    options([[LADDER, "The ladder: every level"]]),
    versions.length > 0 && el("optgroup", { label: "A saved version" }, options(versions.map(label), previous)),
  );
}
