// The links by which friends take their seats, and by which a player's other device takes its own.

import { api, isOwner } from "../shared/api.js";
import { openDialog } from "../shared/dialog.js";
import { el, trustedMarkup } from "../shared/dom.js";
import { copy } from "../shared/files.js";
import { seatIcon } from "../table/icons.js";
import { invitationsAt, tokensAt } from "./tokens.js";

export async function openInvitations(id, { players, viewer }) {
  const { shared_hosts } = isOwner() ? await api("/workshop/config") : { shared_hosts: [] };
  const { invited } = await api(`/api/games/${id}`);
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
    const onclick = async ({ target }) => {
      await copy(url);
      target.textContent = "Copied";
    };
    const code = hosts.length > 0 && trustedMarkup((await api("/workshop/qr", { body: { url } })).svg);
    return el(
      "details",
      { class: "invitation", open: !isOwn || links.length === 1 },
      el("summary", {}, seatIcon(seat), isOwn ? "Your own seat, on another device" : name),
      el(
        "div",
        { class: "row" },
        el("input", { readonly: true, value: url, "aria-label": `Link for ${name}` }),
        el("button", { onclick }, "Copy"),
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
  openDialog(isOwner() ? "Invite" : "Another device", el("p", { class: "aside" }, advice), invitations);
}
