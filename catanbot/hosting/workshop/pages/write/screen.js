import { Editor } from "../editor/editor.js";
import { searchControls } from "../editor/settings.js";
import { api } from "../shared/api.js";
import { el, field, fill } from "../shared/dom.js";
import {
  draft,
  editDraft,
  isSameBot,
  loadConfig,
  nameAsTyped,
  onDraftChange,
  replaceDraft,
  saveDraft,
} from "../shared/draft.js";
import { download, fileButton } from "../shared/files.js";
import { notify } from "../shared/notices.js";
import { manualPanel } from "./manual.js";
import { openSavedBots } from "./saved_bots.js";
import { stepsPanel } from "./steps.js";

export async function showWrite(screen, _, signal) {
  const [config, manual] = await Promise.all([loadConfig(signal), api("/workshop/manual", { signal })]);

  const steps = el("section", { class: "card steps" });
  const controls = searchControls(config, signal);
  const editor = new Editor(signal, (checked) => {
    controls.onChecked(checked);
    fill(
      steps,
      stepsPanel(checked, (offset) => editor.select(offset)),
    );
  });
  const saving = savingControls(signal);
  const open = async (bot) => {
    await replaceDraft(bot);
    await saving.refresh();
  };
  const importFile = async (file) => {
    const { text } = await api("/workshop/import", { body: file });
    const name = [...file.name.replace(/\.bot$/i, "")].slice(0, config.max_name_length).join("");
    await open({ name, text, think_longer: false });
  };

  const tools = el(
    "div",
    { class: "row" },
    el("button", { onclick: () => openSavedBots(config, open) }, "Open…"),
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
  fill(screen, el("div", { class: "stack" }, editorCard, steps), manualPanel(manual)).className = "write";
  await saving.refresh();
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
    const versions = saved.find(({ name }) => name === draft().name)?.versions ?? [];
    const same = versions.find((version) => isSameBot(version, draft()));
    if (same) state.textContent = `Saved as version ${same.number}`;
    else state.textContent = versions.length ? `Changed since version ${versions[0].number}` : "Not saved yet";
  };
  const refresh = async () => {
    saved = await api("/workshop/bots", { signal });
    describe();
  };
  const save = async () => {
    const { name, number } = await saveDraft();
    notify(`${name} is saved as version ${number}.`);
    await refresh();
  };
  const onKey = (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    save();
  };
  addEventListener("keydown", onKey, { signal });
  onDraftChange(describe, signal);
  return { button: el("button", { class: "main", onclick: save }, "Save"), state, refresh };
}
