import { ApiError, api, isOwner } from "../shared/api.js";
import { retryWhileOffline } from "../shared/async.js";
import { el, emptyState, fill } from "../shared/dom.js";
import { getStored, setStored } from "../shared/storage.js";
import { cardIcons } from "../table/icons.js";
import { saveRecordButton } from "../table/record.js";
import { DRAFT, PERSON } from "../table/roster.js";
import { seatingForm } from "../table/seating.js";
import { TableView } from "../table/view.js";
import { Hand } from "./hand.js";
import { openInvitations } from "./invitations.js";
import { storeInvitations, storeToken, tokensAt } from "./tokens.js";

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

async function showSeating(screen, signal) {
  const sit = ({ id, tokens, invitations }) => {
    const seat = tokens.findIndex(Boolean);
    storeToken(id, seat, tokens[seat]);
    storeInvitations(id, invitations);
    setStored("playing", { id, seat, mustInvite: invitations.some(Boolean) });
    location.hash = `#/play/${id}/${seat}`;
  };
  const defaultSeats = [PERSON, DRAFT, "level:2"];
  const form = await seatingForm(
    { purpose: "play", defaultSeats, withPeople: true, action: "Sit down", onOpened: sit },
    signal,
  );
  const about = el("p", { class: "aside" }, "The first person is you. Each of the others gets a link to join by.");
  fill(screen, el("section", { class: "card narrow stack" }, el("h1", {}, "Play a game"), about, form));
}

async function showGame(screen, id, seat, signal) {
  const token = tokensAt(id)[seat];
  if (!token) throw new ApiError("no_token", "This browser has no seat in that game. Ask its host for your link.");
  const table = new TableView(isOwner() && ((ply) => `#/why/${id}/${ply}/${seat}`));
  const load = (after) => table.load((since) => api(`/seat/${id}`, { query: { since, after }, token, signal }));
  let frame = await load();
  const mustInvite = getStored("playing")?.id === id && getStored("playing").mustInvite;
  setStored("playing", { id, seat });

  const hand = new Hand(id, token, table.board, signal);
  const invite = () => openInvitations(id, frame);
  const tools = el(
    "div",
    { class: "row" },
    el("button", { onclick: invite }, isOwner() ? "Invite…" : "Another device…"),
    isOwner() && el("a", { class: "button", href: "#/play/new" }, "New game"),
  );
  const stage = el("section", { class: "stage" }, table.statusBar, table.board.node);
  const side = el("div", { class: "side stack" }, table.players, costsCard(frame), tools);
  fill(screen, stage, hand.node, side, table.log.node).className = "table playing";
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
  const again = isOwner() && el("a", { class: "button main", href: "#/play/new" }, "Play another game");
  hand.showEnding(frame, again, replay, saveRecordButton(id));
}

function costsCard({ costs }) {
  const rows = Object.entries(costs).map(([name, cards]) => el("li", {}, name, cardIcons(cards)));
  return el("details", { class: "card costs", open: true }, el("summary", {}, "What things cost"), el("ul", {}, rows));
}
