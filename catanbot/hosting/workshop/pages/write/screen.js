import { Editor } from "../editor/editor.js";
import { thinkingControls } from "../editor/settings.js";
import { call } from "../shared/api.js";
import { el, field, fill } from "../shared/dom.js";
import {
  draft,
  editDraft,
  ensureDraft,
  nameAsTyped,
  playsAlike,
  replaceDraft,
  saveDraft,
  whenDraftChanges,
} from "../shared/draft.js";
import { download, fileButton } from "../shared/files.js";
import { tell } from "../shared/notices.js";
import { manualPanel } from "./manual.js";
import { openShelf } from "./saved_bots.js";
import { stepsOf } from "./steps.js";

export async function showWrite(screen, _, signal) {
  const [catalogue, manual] = await Promise.all([
    call("/workshop/catalogue", { signal }),
    call("/workshop/manual", { signal }),
  ]);
  ensureDraft(catalogue);

  const steps = el("section", { class: "card steps" });
  const editor = new Editor(signal, (checked) =>
    fill(
      steps,
      stepsOf(checked, (offset) => editor.select(offset)),
    ),
  );
  const saving = savingControls(signal);
  const open = async (bot) => {
    await replaceDraft(bot);
    await saving.refresh();
  };
  const importFile = async (file) => {
    const { text } = await call("/workshop/import", { body: file });
    const name = [...file.name.replace(/\.bot$/i, "")].slice(0, catalogue.longest_name).join("");
    await open({ name, text, depth: catalogue.depth.usual, think_longer: false });
  };

  const tools = el(
    "div",
    { class: "row" },
    el("button", { onclick: () => openShelf(catalogue, open) }, "Open…"),
    fileButton("Import", null, importFile),
    el("button", { onclick: () => download(`${draft().name}.bot`, draft().text) }, "Export"),
  );
  const desk = el(
    "section",
    { class: "card desk" },
    el("div", { class: "row spread" }, el("h1", {}, "Write your bot"), tools),
    el("p", { class: "aside" }, "A bot is a formula that scores a position. It plays the move that scores best."),
    el("div", { class: "row fields" }, nameField(catalogue, signal), thinkingControls(catalogue, signal)),
    editor.node,
    el(
      "div",
      { class: "row spread" },
      el("div", { class: "row" }, saving.button, saving.state),
      el("a", { class: "button", href: "#/watch/new" }, "Watch it play →"),
    ),
  );
  fill(screen, el("div", { class: "stack" }, desk, steps), manualPanel(manual)).className = "write";
  await saving.refresh();
}

function nameField({ longest_name }, signal) {
  const input = el("input", { value: draft().name, maxlength: longest_name });
  input.addEventListener("input", () => editDraft({ name: input.value }));
  const follow = () => {
    if (input.value !== nameAsTyped()) input.value = draft().name;
  };
  whenDraftChanges(follow, signal);
  return field("Name", input);
}

function savingControls(signal) {
  let saved = [];
  const state = el("span", { class: "aside saved" });
  const describe = () => {
    const versions = saved.find(({ name }) => name === draft().name)?.versions ?? [];
    const same = versions.find((version) => playsAlike(version, draft()));
    if (same) state.textContent = `Saved as version ${same.number}`;
    else state.textContent = versions.length ? `Changed since version ${versions[0].number}` : "Not saved yet";
  };
  const refresh = async () => {
    saved = await call("/workshop/bots", { signal });
    describe();
  };
  const save = async () => {
    const { name, number } = await saveDraft();
    tell(`${name} is saved as version ${number}.`);
    await refresh();
  };
  const onKey = (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    save();
  };
  addEventListener("keydown", onKey, { signal });
  whenDraftChanges(describe, signal);
  return { button: el("button", { class: "main", onclick: save }, "Save"), state, refresh };
}
