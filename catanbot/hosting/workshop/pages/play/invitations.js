// The links by which friends take their seats, and by which a player's other device takes its own.

import { api, isOwner } from "../shared/api.js";
import { openDialog } from "../shared/dialog.js";
import { el, emptyState, trustedMarkup } from "../shared/dom.js";
import { copyButton } from "../shared/files.js";
import { seatIcon } from "../table/icons.js";
import { invitationsAt, inviteAgain, tokensAt } from "./tokens.js";

/** For the owner who opens a friend's link, perhaps only to try it. That would use it up, and show the friend's hand. */
export async function ownersWarning(id, seat, join, signal) {
  const { seats } = await api(`/api/games/${id}`, { signal });
  const own = seats.findIndex(({ kind }) => kind === "open");
  return emptyState(
    `This link is for ${seats[seat]?.label ?? "a friend"}`,
    "It works once, so send it on. If you take the seat here, you see its cards, and the link stops working.",
    el("a", { class: "button main", href: `#/play/${id}/${own}` }, "Go to my own seat"),
    el("button", { onclick: join }, "Take their seat"),
  );
}

export async function openInvitations(id, frame) {
  const { players, viewer } = frame;
  const { shared_hosts } = isOwner() ? await api("/workshop/config") : { shared_hosts: [] };
  const { invited, seats, status } = await api(`/api/games/${id}`);
  const address = new URL("/", location.href);
  const hosts = shared_hosts.map((host) => (host.includes(":") ? `[${host}]` : host));
  if (hosts.length && !hosts.includes(address.hostname)) address.hostname = hosts[0];

  // A fragment is never sent, so no log gets the secret. A table from an older release has a token for every seat.
  const links = [
    ...Object.entries(tokensAt(id)).map(([seat, token]) => [seat, `join/${id}/${seat}/${token}`]),
    ...invited
      .filter((seat) => invitationsAt(id)[seat])
      .map((seat) => [seat, `invite/${id}/${seat}/${invitationsAt(id)[seat]}`]),
  ];
  const invitation = async ([seat, fragment]) => {
    const url = `${address}#/${fragment}`;
    const { name } = players[seat];
    const isOwn = Number(seat) === viewer;
    const code = hosts.length > 0 && trustedMarkup((await api("/workshop/qr", { body: { url } })).svg);
    return el(
      "details",
      { class: "invitation", open: !isOwn || links.length === 1 },
      el("summary", {}, seatIcon(seat), isOwn ? "Your own seat, on another device" : name),
      el(
        "div",
        { class: "row" },
        el("input", { readonly: true, value: url, "aria-label": `Link for ${name}` }),
        copyButton(url),
      ),
      code && el("div", { class: "code", role: "img", "aria-label": "The link as a QR code" }, code),
    );
  };
  const command = el("code", {}, "catanbot workshop --host 0.0.0.0 --allow-host ADDRESS");
  const about = hosts.length
    ? "Send each person their link, or let them scan it. A friend’s link works once, for whoever opens it first."
    : [
        "These links work on this computer only. For other devices, restart with ",
        command,
        ", where ADDRESS is this computer’s on your network. The game will be here.",
      ];
  const advice = isOwner() ? about : "Keep this link to yourself: whoever has it sees your cards.";
  const invitations = await Promise.all(links.map(invitation));
  const renew = (seat) => {
    const onclick = async () => {
      await inviteAgain(id, seat);
      await openInvitations(id, frame);
    };
    const about = `If ${players[seat].name} has lost the seat, make a new link. Their old one then stops working.`;
    return el(
      "div",
      { class: "row" },
      el("p", { class: "aside" }, about),
      el("button", { onclick }, "Make a new link"),
    );
  };
  const hasNoLink = (seat) => seats[seat].kind === "open" && !links.some(([linked]) => Number(linked) === seat);
  const renewals = isOwner() && status === "live" && [...seats.keys()].filter(hasNoLink).map(renew);
  openDialog(isOwner() ? "Invite" : "Another device", el("p", { class: "aside" }, advice), invitations, renewals);
}
