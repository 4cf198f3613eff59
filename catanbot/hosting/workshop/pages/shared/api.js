// The API client. It sends the owner's key and a seat's token only in headers.

import { getStored, setStored } from "./storage.js";

/** An error response, or a server that cannot be reached. The message is ready to show to the user. */
export class ApiError extends Error {
  constructor(code, message) {
    super(message.replace(/^./, (first) => first.toUpperCase()).replace(/[^.?!]$/, "$&."));
    this.code = code;
  }
}

export const isOwner = () => getStored("key") !== null;

/** Checks a key before storing it. Otherwise any site could lock the owner out, by linking to a wrong key. */
export async function storeKey(key) {
  await api("/workshop/config", { key });
  setStored("key", key);
}

/** Exchanges the key that the browser was started with. An owner who opens that link again has no need of it. */
export async function redeemLaunchKey(key) {
  try {
    setStored("key", (await api("/launch", { body: { key } })).key);
  } catch (error) {
    if (error.code !== "wrong_token" || !isOwner()) throw error;
  }
}

/** `body` is a file, or a value to send as JSON. Parts of `query` that are undefined are left out. */
export async function api(path, { body, method = body ? "POST" : "GET", query = {}, token, signal, key } = {}) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  key ??= getStored("key");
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
    throw new ApiError("offline", "The workshop is not answering. Is “catanbot workshop” still running?");
  }
  signal?.throwIfAborted();
  if (json?.code === "too_large") {
    const text = isFile ? "This file is far too big to be the right one." : "The text is far too long to be a bot.";
    throw new ApiError(json.code, text);
  }
  // The server's own words for a malformed request are for programmers.
  if (json?.code === "bad_request" && /`|^\w+: Expected/.test(json.message)) {
    throw new ApiError(json.code, "The workshop cannot use that. If it came from a link, the link is damaged.");
  }
  if (!reply.ok) throw new ApiError(json.code, json.message);
  return json;
}

/** Replaces lone surrogates, which the server's JSON parser refuses. */
function wellFormed(_, value) {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}
