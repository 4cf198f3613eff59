// The parts of a table that the Watch and Play screens share.

import { el, fill } from "../shared/dom.js";
import { Board } from "./board.js";
import { diceIcons, seatIcon } from "./icons.js";
import { Log } from "./log.js";
import { playerCard } from "./players.js";

export class TableView {
  board = new Board();
  log;
  statusBar = el("div", { class: "status-bar" });
  players = el("ul", { class: "players", "aria-label": "Players" });
  #recap = el("div", { class: "recap" }); // on a phone, the log and the seats are off screen
  stage = el("section", { class: "stage" }, this.statusBar, this.board.node, this.#recap);
  #wasLive = false;

  constructor(whyLink) {
    this.log = new Log(whyLink);
  }

  /** Calls `fetchFrame` with the first ply that the log still lacks. */
  async load(fetchFrame) {
    let frame = await fetchFrame(this.log.lines.length);
    if (this.#wasLive && !frame.live) {
      frame = await fetchFrame(0); // once the game has ended, the log reveals hidden cards
      this.log.clear();
    }
    this.#wasLive = frame.live;
    this.log.add(frame.log);
    return frame;
  }

  show(frame) {
    const seat = frame.winner ?? frame.to_act;
    fill(
      this.statusBar,
      el("h1", {}, frame.turn),
      el(
        "p",
        { class: frame.winner !== null && "won" },
        seat !== null && seatIcon(seat),
        el("span", {}, frame.status_text),
      ),
      frame.dice && diceIcons(frame.dice),
    );
    this.board.draw(frame.board);
    const latest = this.log.lines.slice(0, frame.ply).findLast(({ minor }) => !minor);
    this.board.highlightMove(latest?.move);
    const score = ({ name, points }, index) => el("b", { title: name }, seatIcon(index), points);
    const told = el("p", {}, latest && [latest.text, " ", el("small", {}, latest.effects.join(" "))]);
    fill(this.#recap, el("div", { class: "scores" }, frame.players.map(score)), told);
    const cards = frame.players.map((player, index) => playerCard(player, index, frame));
    fill(this.players, cards).classList.toggle("many", cards.length > 4);
    this.log.showUpTo(frame.ply);
  }
}
