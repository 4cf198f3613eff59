import { api } from "../shared/api.js";
import { oneAtATime, retryWhileOffline, sleep } from "../shared/async.js";
import { el, field, fill, numberOptions, options, select } from "../shared/dom.js";
import { botFields, draft, isSameBot, loadConfig } from "../shared/draft.js";
import { integer } from "../shared/format.js";
import { notifyError } from "../shared/notices.js";
import { getStored, setStored } from "../shared/storage.js";
import { resultsPanel } from "./results.js";

const PATH = "/workshop/measure";
const LADDER = "ladder";
const GAMES = [20, 100, 400, 2000].map((games) => [games, integer(games)]);
const POLL_INTERVAL_MS = 400;

export async function showMeasure(screen, _, signal) {
  const [config, saved] = await Promise.all([loadConfig(signal), api("/workshop/bots", { signal })]);
  const versions = saved.filter(({ listed }) => listed).flatMap((bot) => bot.versions);
  const last = getStored("measuring") ?? { games: 100, seats: config.seats.min, target: config.target.default };
  const against = opponentMenu(versions);
  const games = select(GAMES, last.games);
  const seats = select(numberOptions(config.seats), last.seats);
  const target = select(numberOptions(config.target), last.target);
  // “Stop” appears where “Start” was, so the second half of a double click must not count.
  const button = el("button", { class: "main", onclick: (click) => click.detail > 1 && click.preventDefault() });
  const results = el("section", { class: "card results" });
  let isRunning = false;
  let commands = 0;

  const show = (progress) => {
    isRunning = progress?.status === "running";
    button.textContent = isRunning ? "Stop" : "Start";
    fill(results, resultsPanel(progress));
  };
  const follow = oneAtATime(async () => {
    while (isRunning) {
      await sleep(POLL_INTERVAL_MS, signal);
      const before = commands;
      const progress = await retryWhileOffline(() => api(PATH, { signal }), signal);
      if (commands === before) show(progress); // otherwise a later Start or Stop has made this response stale
    }
  });
  const command = async (request) => {
    const progress = await api(PATH, { ...request, signal }).catch((error) => {
      if (error.code !== "busy") throw error;
      notifyError(error.message);
      return api(PATH, { signal }); // the match that another tab started, so that it can be stopped here
    });
    commands++;
    show(progress);
    await follow();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    if (isRunning) return command({ method: "DELETE" });
    const settings = { games: Number(games.value), seats: Number(seats.value), target: Number(target.value) };
    setStored("measuring", settings);
    const version = versions[against.value];
    const name =
      version && [...`Version ${version.number} of ${version.name}`].slice(0, config.max_name_length).join("");
    return command({ body: { ...settings, bot: draft(), against: version && botFields({ ...version, name }) } });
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
  show(await api(PATH, { signal }));
  fill(screen, form, results).className = "measure stack";
  await follow();
}

/** Preselects the newest version that differs from the draft, since that is the one an author wants to beat. */
function opponentMenu(versions) {
  const previous = versions.findIndex((version) => version.name === draft().name && !isSameBot(version, draft()));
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
