// The tokens that this browser holds: its own seat's, and the owner's for the links that it hands out.

import { recall, remember } from "../shared/memory.js";

/** By seat. */
export const tokensAt = (id) => recall(`tokens.${id}`) ?? {};

export function keepToken(id, seat, token) {
  remember(`tokens.${id}`, { ...tokensAt(id), [seat]: token });
}
