// The bot in the editor, which every screen shares. The browser keeps it after each keystroke.

import { call } from "./api.js";
import { complain, tell } from "./notices.js";
import { recall, remember, whenAnotherTabChanges } from "./storage.js";

const FIRST_NAME = "My bot";
const changes = new EventTarget();
const announce = () => changes.dispatchEvent(new Event("change"));
whenAnotherTabChanges("draft", announce);

/** On a first visit, it is the first example. */
export function ensureDraft({ examples }) {
  if (recall("draft")) return;
  const bot = { ...examples[0].bot, name: FIRST_NAME };
  remember("draft", { bot, asOpened: bot });
}

export function draft() {
  const { bot } = recall("draft");
  return { ...bot, name: bot.name.trim() || FIRST_NAME };
}

export const nameAsTyped = () => recall("draft").bot.name;

export function editDraft(edits) {
  const { bot, asOpened } = recall("draft");
  if (!remember("draft", { bot: { ...bot, ...edits }, asOpened })) {
    complain("This browser cannot keep your draft. Save it before you reload.");
  }
  announce();
}

export function whenDraftChanges(listener, signal) {
  changes.addEventListener("change", listener, { signal });
}

export function playsAlike(one, other) {
  return one.text === other.text && one.depth === other.depth && one.think_longer === other.think_longer;
}

/** Only what the server takes for a bot, from a saved version or the like. */
export function botOf({ name, text, depth, think_longer }) {
  return { name, text, depth, think_longer };
}

export async function saveDraft() {
  const bot = draft();
  const version = await call("/workshop/save", { body: bot });
  remember("draft", { ...recall("draft"), asOpened: bot });
  return version;
}

/** Changes that would be lost are saved first. If that fails, the draft stays. */
export async function replaceDraft(bot) {
  while (!playsAlike(draft(), recall("draft").asOpened)) {
    const { name, number } = await saveDraft();
    tell(`Your changes to ${name} were saved as version ${number}.`);
  }
  remember("draft", { bot: botOf(bot), asOpened: botOf(bot) });
  announce();
}
