"""Seeded dice, draws and steals, a player's random bits, and the deal of rivals' cards."""

from catanbot_runtime.model.packing import TOTAL
from catanbot_runtime.model.turn_state import DICE_DECK
from catanbot_runtime.native.memory import Struct, copy, indices, new, size
from catanbot_runtime.native.model import BySeat, Ledger
from catanbot_runtime.native.rules import sha256
from catanbot_runtime.native.rules.cards import kind_at, unit
from catanbot_runtime.native.rules.sha256 import Hash

_DEAL = tuple(b":deal:")
_REFILL_BELOW = 1 << 56 - 32  # in the third word of four


class _Sampler(Struct):
    stream: Hash
    bits: Hash
    refills: int


def word_for(stream: Hash, ply: int) -> int:
    digest = copy(stream)
    sha256.finish(digest, ply)
    return digest.words[0]


def roll(stream: Hash, turn: int, drawn: int) -> int:
    """One of the outcomes that are not in the set `drawn`."""
    outcome = _below(stream, turn, DICE_DECK - size(drawn))
    for skipped in indices(drawn):
        outcome += skipped <= outcome
    return outcome


def draw(stream: Hash, counter: int, cards: int) -> int:
    return kind_at(cards, _below(stream, counter, cards & TOTAL))


def sample_hands(ledger: Ledger, seed: int, seats: int, hands: BySeat[int]) -> None:
    sampler, pile = new(_Sampler), ledger.pool
    sha256.start(sampler.stream)
    sha256.absorb_number(sampler.stream, seed)
    for byte in _DEAL:
        sha256.absorb(sampler.stream, byte)
    for seat in range(seats):
        dealt = pile if ledger.shares[seat] == pile & TOTAL else 0
        while dealt & TOTAL < ledger.shares[seat]:
            left = pile - dealt
            dealt += unit(kind_at(left, _sample_below(sampler, left & TOTAL)))
        hands[seat] = ledger.known[seat] + dealt
        pile -= dealt


def _below(stream: Hash, counter: int, bound: int) -> int:
    digest = copy(stream)
    sha256.finish(digest, counter)
    return sha256.divide(digest, bound)


def _sample_below(sampler: _Sampler, bound: int) -> int:
    words = sampler.bits.words
    if not (words[0] | words[1]) and words[2] < _REFILL_BELOW:
        sampler.bits = sampler.stream
        sha256.finish(sampler.bits, sampler.refills)
        sampler.refills += 1
    return sha256.divide(sampler.bits, bound)
