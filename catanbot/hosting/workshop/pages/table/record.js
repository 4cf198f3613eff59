import { api } from "../shared/api.js";
import { el } from "../shared/dom.js";
import { download } from "../shared/files.js";

/** Downloads the record of a hosted game that has ended. */
export function saveRecordButton(id) {
  const save = async () => download("game.json", JSON.stringify(await api(`/api/games/${id}/record`)));
  return el("button", { onclick: save }, "Save the game");
}
