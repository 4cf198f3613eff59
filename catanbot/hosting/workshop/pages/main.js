// Shows the screen that the address names. A screen is a function of its element, the rest of the address, and a
// signal that tells it when the reader has left.

import { showMeasure } from "./measure/screen.js";
import { showPlay } from "./play/screen.js";
import { adoptToken } from "./play/tokens.js";
import { adoptKey, isOwner, Refusal } from "./shared/api.js";
import { el, emptyState } from "./shared/dom.js";
import { complain } from "./shared/notices.js";
import { showWatch } from "./watch/screen.js";
import { showWhy } from "./why/screen.js";
import { showWrite } from "./write/screen.js";

const SCREENS = new Map([
  ["write", showWrite],
  ["watch", showWatch],
  ["why", showWhy],
  ["play", showPlay],
  ["measure", showMeasure],
]);

const main = document.querySelector("main");
const nav = document.querySelector("nav");
let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [name, ...rest] = location.hash.split("/").slice(1).map(encodeURIComponent);
  const screen = el("div");
  try {
    markCurrent(name);
    if (await takeSecret(name, rest, signal)) return;
    if (!SCREENS.has(name)) return location.replace(isOwner() ? "#/write" : "#/play");
    main.replaceChildren(screen);
    main.focus({ preventScroll: true });
    await SCREENS.get(name)(screen, rest, signal);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Refusal)) throw error;
    main.replaceChildren(trouble(error, name));
  }
}

/** Moves a link's key or token out of the address bar, where it would be copied by mistake. */
async function takeSecret(name, rest, signal) {
  if (name === "key") {
    await adoptKey(rest[0] ?? "");
    location.replace("#/write");
  } else if (name === "join") {
    const [id, , token] = rest;
    location.replace(`#/play/${id}/${await adoptToken(id, token, signal)}`);
  }
  return name === "key" || name === "join";
}

function markCurrent(name) {
  nav.hidden = !isOwner();
  for (const link of nav.children) {
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · catanbot workshop`;
  }
}

function trouble(refusal, name) {
  const afresh = isOwner() && refusal.code !== "not_owner" && ["watch", "why", "play"].includes(name);
  return emptyState(
    "That did not work",
    refusal.message,
    el("button", { onclick: route }, "Try again"),
    afresh && el("a", { class: "button", href: name === "play" ? "#/play/new" : "#/watch/new" }, "Start a new game"),
  );
}

// So a handler need not catch what the server refuses: it becomes a notice.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) complain(event.reason.message);
  if (event.reason instanceof Refusal || event.reason?.name === "AbortError") event.preventDefault();
});
addEventListener("hashchange", route);
route();
