import { Editor } from "../editor/editor.js";
import { searchControls } from "../editor/settings.js";
import { api } from "../shared/api.js";
import { el, field, fill, toggleGroup } from "../shared/dom.js";
import {
  draft,
  draftAsOpened,
  editDraft,
  followSavedBots,
  loadConfig,
  nameAsTyped,
  onDraftChange,
  replaceDraft,
  saveDraft,
  versionOf,
} from "../shared/draft.js";
import { download, fileButton } from "../shared/files.js";
import { plural } from "../shared/format.js";
import { notify, notifyError } from "../shared/notices.js";
import { getStored, setStored } from "../shared/storage.js";
import { manualPanel } from "./manual.js";
import { previewPanel } from "./preview.js";
import { openSavedBots } from "./saved_bots.js";
import { stepsPanel } from "./steps.js";

// Notepad adds .txt, and a browser numbers a second download.
const ADDED_TO_A_NAME = /( \(\d+\))?(\.bot)?( \(\d+\))?(\.txt)?$/i;

export async function showWrite(screen, _, signal) {
  const [config, manual] = await Promise.all([loadConfig(signal), api("/workshop/manual", { signal })]);

  const preview = previewPanel(signal);
  const steps = el("section", { class: "card steps" });
  const controls = searchControls(config, (text) => editor.rewrite(text), signal);
  const editor = new Editor(signal, (checked) => {
    controls.onChecked(checked);
    preview.onChecked(checked);
    fill(
      steps,
      stepsPanel(checked, (offset) => editor.select(offset)),
    );
  });
  const saving = savingControls(signal);
  const importFile = async (file) => {
    const { text } = await api("/workshop/import", { body: file });
    const name = [...file.name.replace(ADDED_TO_A_NAME, "")].slice(0, config.max_name_length).join("");
    await replaceDraft({ name, text, think_longer: false });
    const lost = text.split("\ufffd").length - 1;
    if (lost) notifyError(`The file is not UTF-8, so ${plural(lost, "character")} in its notes became “\ufffd”.`);
  };

  const tools = el(
    "div",
    { class: "row" },
    el("button", { onclick: () => openSavedBots(config, replaceDraft) }, "Open…"),
    fileButton("Import", null, importFile),
    el("button", { onclick: () => download(`${draft().name}.bot`, draft().text) }, "Export"),
  );
  const editorCard = el(
    "section",
    { class: "card editor-card" },
    el("div", { class: "row spread" }, el("h1", {}, "Write your bot"), tools),
    el("p", { class: "aside" }, "A bot is a formula that scores a position. It plays the move that scores best."),
    el("div", { class: "row fields" }, nameField(config, signal), controls.nodes),
    editor.node,
    el(
      "div",
      { class: "row spread" },
      el("div", { class: "row" }, saving.button, saving.state),
      el("a", { class: "button", href: "#/watch/new" }, "Watch it play →"),
    ),
  );
  const panels = { board: preview.node, manual: manualPanel(manual) };
  const showPanel = (wanted) => {
    for (const [name, panel] of Object.entries(panels)) panel.hidden = name !== wanted;
    setStored("beside", wanted);
  };
  const first = getStored("beside") ?? "board";
  showPanel(first);
  const tabs = toggleGroup(
    "Beside the editor",
    [
      ["board", "Board"],
      ["manual", "Manual"],
    ],
    first,
    showPanel,
  );
  const beside = el("section", { class: "card beside" }, tabs, Object.values(panels));
  fill(screen, editorCard, beside, steps).className = "write";
  await saving.follow();
}

function nameField({ max_name_length }, signal) {
  const input = el("input", { value: draft().name, maxlength: max_name_length });
  input.addEventListener("input", () => editDraft({ name: input.value }));
  const follow = () => {
    if (input.value !== nameAsTyped()) input.value = draft().name;
  };
  onDraftChange(follow, signal);
  return field("Name", input);
}

function savingControls(signal) {
  let saved = [];
  const state = el("span", { class: "aside saved" });
  const describe = () => {
    const [same, base] = [draft(), { ...draftAsOpened(), name: draft().name }].map((bot) => versionOf(bot, saved));
    if (same) state.textContent = `Saved as version ${same.number}`;
    else state.textContent = base ? `Changed since version ${base.number}` : "Not saved yet";
  };
  const follow = () =>
    followSavedBots((bots) => {
      saved = bots;
      describe();
    }, signal);
  const save = async () => {
    const { name, number } = await saveDraft();
    notify(`${name} is saved as version ${number}.`);
  };
  const onKey = (event) => {
    if (event.key?.toLowerCase() !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    save();
  };
  addEventListener("keydown", onKey, { signal });
  onDraftChange(describe, signal);
  return { button: el("button", { class: "main", onclick: save }, "Save"), state, follow };
}
