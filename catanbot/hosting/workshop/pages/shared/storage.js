// What this browser keeps over a reload.

const PREFIX = "catanbot.1."; // the number is the format of what is kept
const unsaved = new Map(); // for a browser whose storage is full or forbidden

export function recall(name) {
  if (unsaved.has(name)) return unsaved.get(name);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

/** False if it will be kept only until a reload. */
export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
  return !unsaved.has(name);
}

export function whenAnotherTabChanges(name, listener) {
  addEventListener("storage", (event) => event.key === PREFIX + name && listener());
}
