// The bot in the editor, which every screen shares. The browser keeps it after each keystroke.
// Its depth is in its text, as a settings note.

import { api } from "./api.js";
import { oneAtATime } from "./async.js";
import { notify, notifyError } from "./notices.js";
import { getStored, onChangeInOtherTab, setStored } from "./storage.js";

const DEFAULT_NAME = "My bot";
const changes = new EventTarget();
const announce = () => changes.dispatchEvent(new Event("change"));
onChangeInOtherTab("draft", announce);
onChangeInOtherTab("opened", () => notify(`Another tab has put ${draft().name} in the editor.`));
onChangeInOtherTab("saved", () => changes.dispatchEvent(new Event("save")));

/** Fetches the pages' configuration. On a first visit, it also starts the draft from the first example. */
export async function loadConfig(signal) {
  const config = await api("/workshop/config", { signal });
  const bot = botFields({ ...config.examples[0].bot, name: DEFAULT_NAME });
  if (!getStored("draft")) setStored("draft", { bot, asOpened: bot });
  await migrateDraft();
  return config;
}

/** An earlier release stored a `depth` beside the text. */
async function migrateDraft() {
  const stored = getStored("draft");
  if (!stored.bot.depth) return;
  const migrated = async ({ text, depth, ...rest }) =>
    botFields({ ...rest, text: depth > 1 ? await withDepth(text, depth) : text });
  setStored("draft", { bot: await migrated(stored.bot), asOpened: await migrated(stored.asOpened) });
}

export async function withDepth(text, depth) {
  return (await api("/workshop/depth", { body: { text, depth } })).text;
}

export function draft() {
  const { bot } = getStored("draft");
  return { ...bot, name: bot.name.trim() || DEFAULT_NAME };
}

export const nameAsTyped = () => getStored("draft").bot.name;

export function editDraft(edits) {
  const { bot, asOpened } = getStored("draft");
  if (!setStored("draft", { bot: { ...bot, ...edits }, asOpened })) {
    notifyError("This browser cannot keep your draft. Save it before you reload.");
  }
  announce();
}

export function onDraftChange(listener, signal) {
  changes.addEventListener("change", listener, { signal });
}

export function isSameBot(one, other) {
  return botFields(one).text === botFields(other).text && one.think_longer === other.think_longer;
}

/** Picks the fields of a bot from a larger object, such as a saved version. The server refuses any others. */
export function botFields({ name, text, editor_text = text, think_longer }) {
  return { name, text: editor_text, think_longer };
}

/** The bot as it was when it was last opened or saved. */
export const draftAsOpened = () => getStored("draft").asOpened;

export async function saveDraft() {
  const bot = draft();
  const version = await saveVersion(bot);
  setStored("draft", { ...getStored("draft"), asOpened: bot });
  return version;
}

export async function saveVersion(bot) {
  const version = await api("/workshop/save", { body: bot });
  announceSave();
  return version;
}

export function announceSave() {
  setStored("saved", Date.now());
  changes.dispatchEvent(new Event("save"));
}

/** Calls `listener` with the saved bots: now, and after any tab has saved one. */
export async function followSavedBots(listener, signal) {
  const refresh = oneAtATime(async () => listener(await api("/workshop/bots", { signal })));
  changes.addEventListener("save", refresh, { signal });
  await refresh();
}

/** The newest version that is the same as this bot. */
export function versionOf(bot, saved) {
  return saved.find(({ name }) => name === bot.name)?.versions.find((version) => isSameBot(version, bot));
}

/** Saves any unsaved changes first. If that fails, the draft is not replaced. */
export async function replaceDraft(bot) {
  while (!isSameBot(draft(), getStored("draft").asOpened)) {
    const { name, number } = await saveDraft();
    notify(`Your changes to ${name} were saved as version ${number}.`);
  }
  setStored("draft", { bot: botFields(bot), asOpened: botFields(bot) });
  setStored("opened", Date.now());
  announce();
}
