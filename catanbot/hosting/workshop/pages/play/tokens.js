// The seat tokens in this browser, and in the owner's browser the invitations for the other seats.

import { ApiError, api } from "../shared/api.js";
import { getStored, setStored } from "../shared/storage.js";

const CUT_SHORT = "This link is cut short or mistyped. Ask the game’s host to send it again.";
const USED =
  "This link has been used, and works only once. If that was you, choose “Another device…” where you first opened it.";

/** A game's tokens, keyed by seat. */
export const tokensAt = (id) => getStored(`tokens.${id}`) ?? {};

/** A game's invitations, by seat. */
export const invitationsAt = (id) => getStored(`invitations.${id}`) ?? [];

export const storeInvitations = (id, invitations) => setStored(`invitations.${id}`, invitations);

export function storeToken(id, seat, token) {
  setStored(`tokens.${id}`, { ...tokensAt(id), [seat]: token });
}

/** The owner's new invitation for a seat. Whoever had the seat loses it. */
export async function inviteAgain(id, seat) {
  const { invitation } = await api(`/workshop/games/${id}/invitation`, { body: { seat: Number(seat) } });
  const { [seat]: _, ...others } = tokensAt(id);
  setStored(`tokens.${id}`, others);
  storeInvitations(id, Object.assign(invitationsAt(id), { [seat]: invitation }));
  return invitation;
}

/** Checks a token before storing it, so that a truncated link cannot replace a good one. Returns its seat. */
export async function redeemToken(id, token, signal) {
  try {
    const { seat } = await api(`/api/games/${id}/pending`, { token, signal });
    storeToken(id, seat, token);
    return seat;
  } catch (error) {
    if (!["no_token", "wrong_token"].includes(error.code)) throw error;
    throw new ApiError(error.code, CUT_SHORT);
  }
}

/** Returns the seat. The request cannot be aborted, since the token in its response is given only once. */
export async function redeemInvitation(id, claimedSeat, invitation) {
  try {
    const { invited } = await api(`/api/games/${id}`);
    if (Object.hasOwn(tokensAt(id), claimedSeat) && !invited.includes(Number(claimedSeat))) return claimedSeat;
    const { seat, token } = await api(`/api/games/${id}/join`, { body: { invitation } });
    storeToken(id, seat, token);
    return seat;
  } catch (error) {
    const message = { wrong_invitation: CUT_SHORT, invitation_used: USED }[error.code];
    throw message ? new ApiError(error.code, message) : error;
  }
}
