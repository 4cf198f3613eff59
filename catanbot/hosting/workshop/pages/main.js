// The router. It shows the screen that the URL's fragment names. A screen is a function of its element, the rest
// of the fragment, and a signal that aborts when the user leaves.

import { showGames } from "./games/screen.js";
import { showImprove } from "./improve/screen.js";
import { showMeasure } from "./measure/screen.js";
import { ownersWarning } from "./play/invitations.js";
import { showPlay } from "./play/screen.js";
import { redeemInvitation, redeemToken } from "./play/tokens.js";
import { showReview } from "./review/screen.js";
import { ApiError, isOwner, redeemLaunchKey, storeKey } from "./shared/api.js";
import { el, emptyState } from "./shared/dom.js";
import { ignoreSecondClick } from "./shared/double_click.js";
import { notifyError } from "./shared/notices.js";
import { showStudy } from "./study/screen.js";
import { showWatch } from "./watch/screen.js";
import { showWhy } from "./why/screen.js";
import { showWrite } from "./write/screen.js";

const SCREENS = new Map([
  ["write", showWrite],
  ["watch", showWatch],
  ["why", showWhy],
  ["play", showPlay],
  ["games", showGames],
  ["review", showReview],
  ["study", showStudy],
  ["measure", showMeasure],
  ["improve", showImprove],
]);

const main = document.querySelector("main");
const nav = document.querySelector("nav");
let navigation = new AbortController();

async function route() {
  navigation.abort();
  navigation = new AbortController();
  const { signal } = navigation;
  const [name, ...rest] = location.hash.split("/").slice(1).map(encodeURIComponent);
  const screen = el("div");
  document.querySelector("dialog")?.remove();
  try {
    markCurrent(name);
    if (await consumeSecret(name, rest, signal)) return;
    if (!SCREENS.has(name)) return location.replace(isOwner() ? "#/write" : "#/play");
    main.replaceChildren(screen);
    main.focus({ preventScroll: true });
    await SCREENS.get(name)(screen, rest, signal);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof ApiError)) throw error;
    main.replaceChildren(errorScreen(error, name));
  }
}

/** Moves a link's key or token out of the address bar, where it would be copied by mistake. */
async function consumeSecret(name, rest, signal) {
  const [id, seat, secret] = rest;
  if (name === "key" || name === "launch") {
    await (name === "key" ? storeKey : redeemLaunchKey)(rest[0] ?? "");
    location.replace("#/write");
  } else if (name === "join") {
    location.replace(`#/play/${id}/${await redeemToken(id, secret, signal)}`);
  } else if (name === "invite") {
    const join = async () => location.replace(`#/play/${id}/${await redeemInvitation(id, seat, secret ?? "")}`);
    if (isOwner()) main.replaceChildren(await ownersWarning(id, seat, join, signal));
    else await join();
  } else {
    return false;
  }
  return true;
}

function markCurrent(name) {
  nav.hidden = !isOwner();
  for (const link of nav.children) {
    link.ariaCurrent = link.hash === `#/${name === "review" ? "games" : name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · catanbot workshop`;
  }
}

function errorScreen(error, name) {
  const canStartAgain = isOwner() && error.code !== "not_owner" && ["watch", "why", "play"].includes(name);
  return emptyState(
    "That did not work",
    error.message,
    el("button", { onclick: route }, "Try again"),
    canStartAgain &&
      el("a", { class: "button", href: name === "play" ? "#/play/new" : "#/watch/new" }, "Start a new game"),
  );
}

// An API error that no handler catches becomes a notice.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof ApiError) notifyError(event.reason.message);
  if (event.reason instanceof ApiError || event.reason?.name === "AbortError") event.preventDefault();
});
addEventListener("hashchange", () => {
  ignoreSecondClick();
  route();
});
route();
