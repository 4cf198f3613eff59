import { call } from "../shared/api.js";
import { el } from "../shared/dom.js";
import { download } from "../shared/files.js";

/** For a game of the server's that has ended. */
export function saveRecordButton(id) {
  const save = async () => download("game.json", JSON.stringify(await call(`/api/games/${id}/record`)));
  return el("button", { onclick: save }, "Save the game");
}
