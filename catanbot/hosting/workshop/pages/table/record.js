import { api } from "../shared/api.js";
import { el } from "../shared/dom.js";
import { download, fileButton } from "../shared/files.js";

/** Downloads the record of a hosted game that has ended, under its players' names and the start of its id. */
export function saveRecordButton(id) {
  const save = async () => {
    const record = await api(`/api/games/${id}/record`);
    const names = record.players.map((name) => [...name].slice(0, 16).join(""));
    download(`${names.join(" vs ")} ${id.slice(0, 6)}.json`, JSON.stringify(record));
  };
  return el("button", { onclick: save }, "Save the game");
}

/** `onOpened` gets the record's id. */
export function openRecordButton(onOpened) {
  return fileButton("Open a saved game…", ".json", async (file) =>
    onOpened(await api("/workshop/records", { body: file })),
  );
}
