// The links by which friends, or the owner's phone, take their seats.

import { api } from "../shared/api.js";
import { openDialog } from "../shared/dialog.js";
import { el, trustedMarkup } from "../shared/dom.js";
import { copy } from "../shared/files.js";
import { seatIcon } from "../table/icons.js";
import { tokensAt } from "./tokens.js";

export async function openInvitations(id, { players, viewer }) {
  const { shared_hosts } = await api("/workshop/config");
  const address = new URL("/", location.href);
  const hosts = shared_hosts.map((host) => (host.includes(":") ? `[${host}]` : host));
  if (hosts.length && !hosts.includes(address.hostname)) address.hostname = hosts[0];

  const invitation = async ([seat, token]) => {
    const url = `${address}#/join/${id}/${seat}/${token}`; // a fragment is never sent, so no log gets the token
    const { name } = players[seat];
    const isOwn = Number(seat) === viewer;
    const onclick = async ({ target }) => {
      await copy(url);
      target.textContent = "Copied";
    };
    const code = hosts.length > 0 && trustedMarkup((await api("/workshop/qr", { body: { url } })).svg);
    return el(
      "details",
      { class: "invitation", open: !isOwn || Object.keys(tokensAt(id)).length === 1 },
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
    ? "Send each person their link, or let them scan it. Whoever has a link plays that seat."
    : [
        "These links work on this computer only. For other devices, restart with ",
        command,
        ", where ADDRESS is this computer’s on your network. The game will be here.",
      ];
  const invitations = await Promise.all(Object.entries(tokensAt(id)).map(invitation));
  openDialog("Invite", el("p", { class: "aside" }, about), invitations);
}
