// Requests to the workshop. The owner's key and a seat's token travel in headers alone.

import { recall, remember } from "./storage.js";

/** What the server would not do, or that it is not there. The message is fit to show. */
export class Refusal extends Error {
  constructor(code, message) {
    super(message.replace(/^./, (first) => first.toUpperCase()).replace(/[^.?!]$/, "$&."));
    this.code = code;
  }
}

export const isOwner = () => recall("key") !== null;

/** The key is tried first, or any site could lock the owner out by linking to a wrong one. */
export async function adoptKey(key) {
  await call("/workshop/catalogue", { key });
  remember("key", key);
}

/** `body` is a file, or a value to send as JSON. Parts of `query` that are undefined are left out. */
export async function call(path, { body, method = body ? "POST" : "GET", query = {}, token, signal, key } = {}) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  key ??= recall("key");
  if (key) headers["Workshop-Key"] = key;
  if (token) headers.Authorization = `Bearer ${token}`;
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined)).toString();
  let reply, json;
  try {
    const sent = isFile ? body : JSON.stringify(body, wellFormed);
    reply = await fetch(search ? `${path}?${search}` : path, { method, headers, signal, body: sent });
    json = await reply.json();
  } catch {
    signal?.throwIfAborted();
    throw new Refusal("offline", "The workshop is not answering. Is “catanbot workshop” still running?");
  }
  signal?.throwIfAborted();
  if (json?.code === "too_large") {
    const words = isFile ? "This file is far too big to be the right one." : "The text is far too long to be a bot.";
    throw new Refusal(json.code, words);
  }
  if (!reply.ok) throw new Refusal(json.code, json.message);
  return json;
}

/** Half of an emoji is not valid JSON. */
function wellFormed(_, value) {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}
