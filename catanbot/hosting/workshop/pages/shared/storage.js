// JSON values in localStorage.

const PREFIX = "catanbot.1."; // the number is the version of the stored format
const inMemory = new Map(); // for a browser whose storage is full or forbidden

export function getStored(name) {
  if (inMemory.has(name)) return inMemory.get(name);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

/** Returns false if the value could be kept only in memory. */
export function setStored(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    inMemory.delete(name);
  } catch {
    inMemory.set(name, value);
  }
  return !inMemory.has(name);
}

export function onChangeInOtherTab(name, listener, signal) {
  addEventListener("storage", (event) => event.key === PREFIX + name && listener(), { signal });
}
