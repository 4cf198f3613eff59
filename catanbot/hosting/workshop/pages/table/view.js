// A table as both a watcher and a player see it.

import { el, fill } from "../shared/dom.js";
import { Board } from "./board.js";
import { diceIcons, seatIcon } from "./icons.js";
import { Log } from "./log.js";
import { playerCards } from "./players.js";

export class TableView {
  board = new Board();
  log;
  standing = el("div", { class: "standing" });
  players = el("ul", { class: "players", "aria-label": "Players" });
  #wasLive = false;

  constructor(whyLink) {
    this.log = new Log(whyLink);
  }

  /** `fetchScene` is given the first ply of the log that is still wanted. */
  async load(fetchScene) {
    let scene = await fetchScene(this.log.lines.length);
    if (this.#wasLive && !scene.live) {
      scene = await fetchScene(0); // the log tells more once the cards are up
      this.log.clear();
    }
    this.#wasLive = scene.live;
    this.log.add(scene.log);
    return scene;
  }

  show(scene) {
    const seat = scene.winner ?? scene.to_act;
    fill(
      this.standing,
      el("h1", {}, scene.turn),
      el(
        "p",
        { class: scene.winner !== null && "won" },
        seat !== null && seatIcon(seat),
        el("span", {}, scene.standing),
      ),
      scene.dice && diceIcons(scene.dice),
    );
    this.board.draw(scene.board);
    this.board.spotlight(this.log.lines.slice(0, scene.ply).findLast(({ minor }) => !minor)?.move);
    fill(this.players, playerCards(scene));
    this.log.showUpTo(scene.ply);
  }
}
