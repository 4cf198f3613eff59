import { ApiError, api, isOwner } from "../shared/api.js";
import { retryWhileOffline } from "../shared/async.js";
import { el, emptyState, fill } from "../shared/dom.js";
import { ignoreSecondClick } from "../shared/double_click.js";
import { getStored, setStored } from "../shared/storage.js";
import { cardIcons } from "../table/icons.js";
import { saveRecordButton } from "../table/record.js";
import { DRAFT, PERSON } from "../table/roster.js";
import { seatingForm } from "../table/seating.js";
import { TableView } from "../table/view.js";
import { Hand } from "./hand.js";
import { openInvitations } from "./invitations.js";
import { inviteAgain, redeemInvitation, storeInvitations, storeToken, tokensAt } from "./tokens.js";

export function showPlay(screen, [id, seat], signal) {
  const playing = getStored("playing");
  if (!id && playing) return location.replace(`#/play/${playing.id}/${playing.seat}`);
  if (id && id !== "new") return showGame(screen, id, seat, signal);
  if (isOwner()) return showSeating(screen, signal);
  const advice =
    "To join a game, open the link that its host sent you. " +
    "If the workshop is yours, open the link that “catanbot workshop” printed.";
  fill(screen, emptyState("Welcome", advice));
}

export function sit({ id, tokens, invitations }) {
  const seat = tokens.findIndex(Boolean);
  storeToken(id, seat, tokens[seat]);
  storeInvitations(id, invitations);
  setStored("playing", { id, seat, mustInvite: invitations.some(Boolean) });
  location.hash = `#/play/${id}/${seat}`;
}

async function showSeating(screen, signal) {
  const earlier = el("a", { href: "#/games" }, "Earlier games");
  const defaultSeats = [PERSON, DRAFT, "level:2"];
  const form = await seatingForm(
    { purpose: "play", defaultSeats, withPeople: true, action: "Sit down", extras: earlier, onOpened: sit },
    signal,
  );
  const about = el("p", { class: "aside" }, "The first person is you. Each of the others gets a link to join by.");
  fill(screen, el("section", { class: "card narrow stack" }, el("h1", {}, "Play a game"), about, form));
}

async function showGame(screen, id, seat, signal) {
  const token = tokensAt(id)[seat];
  if (!token && isOwner()) return offerSeat(screen, id, seat, signal);
  if (!token) throw new ApiError("no_token", "This browser has no seat in that game. Ask its host for your link.");
  const table = new TableView(isOwner() && ((ply) => `#/why/${id}/${ply}/${seat}`));
  const load = (after) => table.load((since) => api(`/seat/${id}`, { query: { since, after }, token, signal }));
  let frame;
  try {
    frame = await load();
  } catch (error) {
    if (error.code === "wrong_token" && isOwner()) return offerSeat(screen, id, seat, signal);
    throw error.code === "wrong_token"
      ? new ApiError(error.code, "This seat has a new link. Ask the host for it.")
      : error;
  }
  // Of several seats in one browser, Play opens the one that it had first.
  const { mustInvite, ...playing } = getStored("playing")?.id === id ? getStored("playing") : { id, seat };
  setStored("playing", playing);

  const hand = new Hand(id, token, table.board, signal);
  const invite = () => openInvitations(id, frame);
  const tools = el(
    "div",
    { class: "row" },
    el("button", { onclick: invite }, isOwner() ? "Invite…" : "Another device…"),
    isOwner() && el("a", { class: "button", href: "#/play/new" }, "New game"),
  );
  const side = el("div", { class: "side stack" }, table.players, costsCard(frame), tools);
  fill(screen, table.stage, hand.node, side, table.log.node).className = "table playing";
  if (mustInvite) invite();

  const show = () => {
    table.show(frame);
    hand.show(frame);
  };
  show();
  while (frame.live) {
    const shown = frame;
    frame = await retryWhileOffline(() => load(shown.ply), signal);
    if (frame.ply !== shown.ply || !frame.live) show();
  }
  const replay = isOwner() && el("a", { class: "button", href: `#/watch/${id}` }, "Watch the replay");
  const review = isOwner() && el("a", { class: "button main", href: `#/review/${id}` }, "Review the game");
  const again = isOwner() && el("a", { class: "button", href: "#/play/new" }, "Play another game");
  hand.showEnding(frame, review, again, replay, saveRecordButton(id));
}

/** A browser keeps its seats for one address and port, so the owner may come without this one. */
async function offerSeat(screen, id, seat, signal) {
  const { status } = await api(`/api/games/${id}`, { signal });
  if (status !== "live") return location.replace(`#/watch/${id}`);
  const onclick = async () => {
    ignoreSecondClick();
    await redeemInvitation(id, seat, await inviteAgain(id, seat));
    dispatchEvent(new Event("hashchange"));
  };
  const about = "This browser does not have the seat. If you take it here, any other browser that has it loses it.";
  fill(screen, emptyState("Go on with this game", about, el("button", { class: "main", onclick }, "Take the seat")));
}

function costsCard({ costs, players, rules }) {
  const rows = Object.entries(costs).map(([name, cards]) => el("li", {}, name, cardIcons(cards)));
  return el(
    "details",
    { class: "card costs", open: players.length < 5 },
    el("summary", {}, rules.length ? "Costs and rules" : "What things cost"),
    el("ul", {}, rows),
    rules.filter((line) => line.startsWith("rules")).map((line) => el("p", { class: "aside" }, line)),
  );
}
