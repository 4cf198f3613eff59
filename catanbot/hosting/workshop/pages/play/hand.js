// The player's cards and the buttons for their decision. The server lists the legal options.

import { api, isOwner } from "../shared/api.js";
import { retryWhileOffline } from "../shared/async.js";
import { openDialog } from "../shared/dialog.js";
import { el, fill } from "../shared/dom.js";
import { ignoreSecondClick } from "../shared/double_click.js";
import { plural } from "../shared/format.js";
import { setStored } from "../shared/storage.js";
import { cardIcons, seatIcon } from "../table/icons.js";
import { devCardBadges, handPiles } from "../table/players.js";
import { openTradeDialog } from "./trade.js";

export class Hand {
  #cards = el("div", { class: "own-cards" });
  #prompt = el("p", { class: "prompt", tabindex: -1, "aria-live": "polite" });
  #buttons = el("div", { class: "row choices" });
  #advice = el("div", { class: "row advice", "aria-live": "polite" });
  node = el("section", { class: "card controls" }, this.#cards, this.#prompt, this.#buttons, this.#advice);
  #id;
  #token;
  #board;
  #signal;
  #frame;
  #answered = null; // the last ply answered, so that none is answered twice

  constructor(id, token, board, signal) {
    [this.#id, this.#token, this.#board, this.#signal] = [id, token, board, signal];
    this.node.dataset.game = id;
  }

  show(frame) {
    this.#frame = frame;
    this.node.dataset.ply = frame.ply;
    const { hand, dev } = frame.players[frame.viewer];
    const decision = frame.decision?.automatic ? null : frame.decision;
    fill(this.#cards, handPiles(hand), el("span", { class: "badges" }, devCardBadges(dev)));
    this.node.classList.toggle("asked", decision !== null);
    this.#prompt.textContent = decision?.prompt ?? "Waiting for the others…";
    fill(
      this.#buttons,
      decision?.controls.map((control) => this.#button(control)),
    );
    fill(this.#advice, decision?.choices.length > 1 && this.#adviceButtons());
    if (frame.decision) this.#board.enableMarkers(frame.decision.choices, (...picked) => this.#pick(...picked));
    if (frame.decision?.automatic) retryWhileOffline(() => this.#play({ index: 0 }, frame.ply), this.#signal);
    // The focused element is gone. Do not focus a button, because a late key press could then end the turn.
    if (decision && [document.body, this.#prompt].includes(document.activeElement)) {
      if (decision.controls.length) this.#prompt.focus({ preventScroll: true });
      else this.#board.focus(this.#board.markers[0]);
    }
  }

  showEnding(frame, ...actions) {
    this.#prompt.textContent = frame.status_text;
    fill(this.#buttons, actions);
  }

  async #play(answer, ply = this.#frame.ply) {
    if (this.#answered === ply) return;
    this.#answered = ply;
    if (!this.#frame.decision?.automatic) ignoreSecondClick();
    try {
      await api(`/api/games/${this.#id}/intent`, { body: { ply, ...answer }, token: this.#token });
    } catch (error) {
      this.#answered = null;
      if (error.code !== "stale") throw error; // "stale" means that the seat has moved on another device
    }
  }

  #button({ widget, label, choices }) {
    const { ply, players, viewer, decision } = this.#frame;
    const actions = {
      menu: () => this.#openMenu(label, choices),
      trade: () => openTradeDialog(players[viewer].hand, decision.most_to_ask, (offer) => this.#play({ offer }, ply)),
    };
    const attributes = { class: widget === "main" && "main" };
    if (widget in actions) return el("button", { ...attributes, onclick: actions[widget] }, `${label}…`);
    const { give, seat } = this.#frame.decision.choices[choices[0]];
    const onclick = () => this.#play({ index: choices[0] }, ply);
    const picture = give ? cardIcons(give) : seat !== null && seatIcon(seat);
    return el("button", { ...attributes, "aria-label": label, onclick }, picture, label);
  }

  #pick(indexes, touched) {
    const { ply, decision } = this.#frame;
    const [index] = indexes;
    const marker = this.#board.markerOf(index);
    // A finger easily misses on a small board, and a move cannot be taken back.
    if (indexes.length === 1 && (!touched || marker.classList.contains("picked"))) return this.#play({ index }, ply);
    for (const other of this.#board.markers) other.classList.toggle("picked", other === marker);
    const question = indexes.length > 1 ? "Whom will you rob there?" : `${decision.choices[index].text}? Tap it again.`;
    this.#prompt.textContent = `${question} Or pick another place.`;
    // The victims are listed beside the board, so that the hex stays in view and a second tap cannot choose one.
    if (!decision.controls.length) fill(this.#buttons, indexes.length > 1 && indexes.map((each) => this.#victim(each)));
    if (indexes.length > 1 && !touched) this.#prompt.focus({ preventScroll: true });
  }

  #victim(index) {
    const { ply, decision, players } = this.#frame;
    const { text, seat } = decision.choices[index];
    const { name, cards, points } = players[seat];
    const facts = el("small", {}, `${plural(cards, "card")}, ${plural(points, "point")}`);
    const attributes = { class: "victim", "aria-label": text, onclick: () => this.#play({ index }, ply) };
    return el("button", attributes, seatIcon(seat), el("span", {}, name), facts);
  }

  #openMenu(heading, indexes) {
    const { ply, decision } = this.#frame;
    const button = (index) => {
      const { text, give, get } = decision.choices[index];
      const onclick = () => {
        dialog.close();
        return this.#play({ index }, ply);
      };
      const face = [give && [cardIcons(give), "→"], cardIcons(get)];
      return el("button", { "aria-label": text, title: text, onclick }, face);
    };
    const dialog = openDialog(heading, el("div", { class: "row menu" }, indexes.map(button)));
  }

  #adviceButtons() {
    return [el("button", { onclick: ({ target }) => this.#hint(target) }, "Hint"), this.#askLink()];
  }

  #askLink() {
    const href = `#/why/${this.#id}/${this.#frame.ply}/${this.#frame.viewer}`;
    if (isOwner()) setStored("asking", href);
    return isOwner() && el("a", { class: "button", href }, "Ask my bot");
  }

  async #hint(button) {
    button.textContent = "Thinking…";
    const asking = api(`/api/games/${this.#id}/hint`, { token: this.#token, signal: this.#signal });
    const { ply, index } = await asking.finally(() => button.replaceChildren("Hint"));
    if (ply !== this.#frame.ply) return;
    const { choices, controls } = this.#frame.decision;
    const place = controls.findIndex((each) => each.choices.includes(index));
    const control = this.#buttons.children[place];
    (control ?? this.#board.markerOf(index)).classList.add("hinted");
    const take = el("button", { class: "hinted", onclick: () => this.#play({ index }, ply) }, "Play it");
    fill(
      this.#advice,
      el("p", { class: "hint" }, el("b", {}, "Hint: "), `${choices[index].text}.`),
      take,
      this.#askLink(),
    );
    take.focus({ preventScroll: true });
  }
}
