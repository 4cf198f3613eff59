// The tokens that this browser holds: its own seat's, and the owner's for the links that it hands out.

import { call, Refusal } from "../shared/api.js";
import { recall, remember } from "../shared/storage.js";

/** By seat. */
export const tokensAt = (id) => recall(`tokens.${id}`) ?? {};

export function keepToken(id, seat, token) {
  remember(`tokens.${id}`, { ...tokensAt(id), [seat]: token });
}

/** A link's token is tried first, or one that was cut short would replace the only copy. Gives its seat. */
export async function adoptToken(id, token, signal) {
  try {
    const { seat } = await call(`/api/games/${id}/pending`, { token, signal });
    keepToken(id, seat, token);
    return seat;
  } catch (error) {
    if (!["no_token", "wrong_token"].includes(error.code)) throw error;
    throw new Refusal(error.code, "This link is cut short or mistyped. Ask the game’s host to send it again.");
  }
}
