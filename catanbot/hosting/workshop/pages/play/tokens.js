// The seat tokens in this browser: the player's own, and in the owner's browser those for invitation links.

import { ApiError, api } from "../shared/api.js";
import { getStored, setStored } from "../shared/storage.js";

/** A game's tokens, keyed by seat. */
export const tokensAt = (id) => getStored(`tokens.${id}`) ?? {};

export function storeToken(id, seat, token) {
  setStored(`tokens.${id}`, { ...tokensAt(id), [seat]: token });
}

/** Checks a token before storing it, so that a truncated link cannot replace a good one. Returns its seat. */
export async function redeemToken(id, token, signal) {
  try {
    const { seat } = await api(`/api/games/${id}/pending`, { token, signal });
    storeToken(id, seat, token);
    return seat;
  } catch (error) {
    if (!["no_token", "wrong_token"].includes(error.code)) throw error;
    throw new ApiError(error.code, "This link is cut short or mistyped. Ask the game’s host to send it again.");
  }
}
