// The bot in the editor, which every screen shares. The browser keeps it after each keystroke.

import { api } from "./api.js";
import { notify, notifyError } from "./notices.js";
import { getStored, onChangeInOtherTab, setStored } from "./storage.js";

const DEFAULT_NAME = "My bot";
const changes = new EventTarget();
const announce = () => changes.dispatchEvent(new Event("change"));
onChangeInOtherTab("draft", announce);

/** Fetches the pages' configuration. On a first visit, it also starts the draft from the first example. */
export async function loadConfig(signal) {
  const config = await api("/workshop/config", { signal });
  const bot = { ...config.examples[0].bot, name: DEFAULT_NAME };
  if (!getStored("draft")) setStored("draft", { bot, asOpened: bot });
  return config;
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
  return one.text === other.text && one.depth === other.depth && one.think_longer === other.think_longer;
}

/** Picks the fields of a bot from a larger object, such as a saved version. The server refuses any others. */
export function botFields({ name, text, depth, think_longer }) {
  return { name, text, depth, think_longer };
}

export async function saveDraft() {
  const bot = draft();
  const version = await api("/workshop/save", { body: bot });
  setStored("draft", { ...getStored("draft"), asOpened: bot });
  return version;
}

/** Saves any unsaved changes first. If that fails, the draft is not replaced. */
export async function replaceDraft(bot) {
  while (!isSameBot(draft(), getStored("draft").asOpened)) {
    const { name, number } = await saveDraft();
    notify(`Your changes to ${name} were saved as version ${number}.`);
  }
  setStored("draft", { bot: botFields(bot), asOpened: botFields(bot) });
  announce();
}
