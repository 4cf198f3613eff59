// A person's cards, and the decision that is theirs to make. Every choice here is one that the server listed.

import { call, isOwner } from "../shared/api.js";
import { openDialog } from "../shared/dialog.js";
import { el, fill } from "../shared/dom.js";
import { persistently } from "../shared/pacing.js";
import { remember } from "../shared/storage.js";
import { cardIcons, seatIcon } from "../table/icons.js";
import { devCardsOf, handOf } from "../table/players.js";
import { openBargain } from "./trade.js";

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
  #scene;
  #answered = null; // the ply, which is answered once

  constructor(id, token, board, signal) {
    [this.#id, this.#token, this.#board, this.#signal] = [id, token, board, signal];
  }

  show(scene) {
    this.#scene = scene;
    this.node.dataset.ply = scene.ply;
    const { hand, dev } = scene.players[scene.viewer];
    const decision = scene.decision?.automatic ? null : scene.decision;
    fill(this.#cards, handOf(hand), el("span", { class: "badges" }, devCardsOf(dev)));
    this.node.classList.toggle("asked", decision !== null);
    this.#prompt.textContent = decision?.prompt ?? "Waiting for the others…";
    fill(
      this.#buttons,
      decision?.controls.map((control) => this.#button(control)),
    );
    fill(this.#advice, decision?.choices.length > 1 && this.#helpers());
    if (scene.decision) this.#board.offer(scene.decision.choices, (...picked) => this.#pick(...picked));
    if (scene.decision?.automatic) persistently(() => this.#play({ index: 0 }, scene.ply), this.#signal);
    // What had the focus is gone. A button is not given it, since a late key would then end the turn.
    if (decision && [document.body, this.#prompt].includes(document.activeElement)) {
      if (decision.controls.length) this.#prompt.focus({ preventScroll: true });
      else this.#board.focus(this.#board.markers[0]);
    }
  }

  showEnding(scene, ...actions) {
    this.#prompt.textContent = scene.standing;
    fill(this.#buttons, actions);
  }

  async #play(answer, ply = this.#scene.ply) {
    if (this.#answered === ply) return;
    this.#answered = ply;
    try {
      await call(`/api/games/${this.#id}/intent`, { body: { ply, ...answer }, token: this.#token });
    } catch (error) {
      this.#answered = null;
      if (error.code !== "stale") throw error; // or else the seat has moved on another device
    }
  }

  #button({ shape, label, choices }) {
    const { ply, players, viewer } = this.#scene;
    const actions = {
      menu: () => this.#openMenu(label, choices),
      bargain: () => openBargain(players[viewer].hand, (offer) => this.#play({ offer }, ply)),
    };
    const attributes = { class: shape === "main" && "main" };
    if (shape in actions) return el("button", { ...attributes, onclick: actions[shape] }, `${label}…`);
    const { give, seat } = this.#scene.decision.choices[choices[0]];
    // “End turn” appears where “Roll” was, so the second half of a double click must not count.
    const onclick = ({ detail }) => (shape !== "main" || detail < 2) && this.#play({ index: choices[0] }, ply);
    const picture = give ? cardIcons(give) : seat !== null && seatIcon(seat);
    return el("button", { ...attributes, "aria-label": label, onclick }, picture, label);
  }

  #pick(indexes, touched) {
    const { ply, decision } = this.#scene;
    if (indexes.length > 1) return this.#openMenu("Whom will you rob?", indexes);
    const [index] = indexes;
    const play = () => this.#play({ index }, ply);
    const marker = this.#board.markerOf(index);
    if (!touched || marker.classList.contains("picked")) return play();
    // A finger easily misses on a small board, and a move cannot be taken back.
    for (const other of this.#board.markers) other.classList.toggle("picked", other === marker);
    this.#prompt.textContent = `${decision.choices[index].words}? Tap it again, or pick another place.`;
  }

  #openMenu(heading, indexes) {
    const { ply, decision } = this.#scene;
    const button = (index) => {
      const { words, give, get, seat } = decision.choices[index];
      const onclick = () => {
        dialog.close();
        return this.#play({ index }, ply);
      };
      const face = get
        ? [give && [cardIcons(give), "→"], cardIcons(get)]
        : [seatIcon(seat), this.#scene.players[seat].name];
      return el("button", { "aria-label": words, title: words, onclick }, face);
    };
    const dialog = openDialog(heading, el("div", { class: "row menu" }, indexes.map(button)));
  }

  #helpers() {
    const { ply, viewer } = this.#scene;
    const href = `#/why/${this.#id}/${ply}/${viewer}`;
    if (isOwner()) remember("asking", href);
    return [
      el("button", { onclick: ({ target }) => this.#hint(target) }, "Hint"),
      isOwner() && el("a", { class: "button", href }, "Ask my bot"),
    ];
  }

  async #hint(button) {
    button.textContent = "Thinking…";
    const asking = call(`/api/games/${this.#id}/hint`, { token: this.#token, signal: this.#signal });
    const { ply, index } = await asking.finally(() => button.replaceChildren("Hint"));
    if (ply !== this.#scene.ply) return;
    const { choices, controls } = this.#scene.decision;
    const control = this.#buttons.children[controls.findIndex((each) => each.choices.includes(index))];
    (control ?? this.#board.markerOf(index)).classList.add("hinted");
    const take = el("button", { class: "hinted", onclick: () => this.#play({ index }, ply) }, "Play it");
    fill(this.#advice, el("p", { class: "hint" }, el("b", {}, "Hint: "), `${choices[index].words}.`), take);
    take.focus({ preventScroll: true });
  }
}
