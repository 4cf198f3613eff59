"""Determinisation: deals the cards that a seat cannot see. Rivals get their known cards, and the rest at random."""

from collections.abc import Sequence
from math import comb
from operator import add

from catanbot_runtime.model.cards import VICTORY_POINT
from catanbot_runtime.model.ledger import Ledger
from catanbot_runtime.model.packing import TOTAL, UNIT, count_of, unpack
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.turn_state import TurnState
from catanbot_runtime.model.view_data import ViewData, ledger_of
from catanbot_runtime.rng import derive_seed
from catanbot_runtime.rules.chance import SeededChance
from catanbot_runtime.rules.deal import Deal, may_have_accepted
from catanbot_runtime.rules.hidden_cards import victory_cards_by_count, victory_cards_by_result

_REFILL_BELOW = 1 << 56  # keeps the bias of a draw far below anything measurable


class _Sampler:
    """Takes its draws from the digits of hashes, because seeding a `Shuffler` would double the time of a deal."""

    __slots__ = ("_bits", "_refills", "_seed")

    def __init__(self, seed: int) -> None:
        self._seed, self._bits, self._refills = seed, 0, 0

    def below(self, bound: int) -> int:
        if self._bits < _REFILL_BELOW:
            self._bits = derive_seed(self._seed, "deal", self._refills)
            self._refills += 1
        self._bits, drawn = divmod(self._bits, bound)
        return drawn

    def weighted(self, choices: range, weights: Sequence[int]) -> int:
        place = self.below(sum(weights))
        for choice, weight in zip(choices, weights, strict=True):
            place -= weight
            if place < 0:
                return choice
        raise AssertionError("the weights add up to more than any place")

    def hands(self, pile: int, sizes: Sequence[int]) -> list[int]:
        """Deals packed hands of these sizes from a packed pile, which may have cards to spare."""
        hands, below = [0] * len(sizes), self.below
        cards: list[int] = []
        for seat, size in enumerate(sizes):
            if size == pile & TOTAL:
                hands[seat] = pile
                break
            if size:
                cards = cards or _spread(pile)
                for left in range(len(cards), len(cards) - size, -1):
                    hands[seat] += cards.pop(below(left))
                pile -= hands[seat]
        return hands


def _spread(pile: int) -> list[int]:
    cards: list[int] = []
    for card, count in zip(UNIT, unpack(pile), strict=True):
        cards += [card] * count
    return cards


def sample_hands(ledger: Ledger, seed: int) -> list[int]:
    """Each rival's packed resource cards: those that are known, and its share of the pool."""
    return _resource_hands(_Sampler(seed), ledger)


def sample_deal(view: ViewData, seed: int) -> Deal:
    """Secrets that fit `view`. Of the answers that are still sealed, each seat that could accept did with even odds."""
    position, turn_state, sampler = view.position, view.turn_state, _Sampler(seed)
    hands = _resource_hands(sampler, ledger_of(position, view.packed_known))
    devs = _dev_hands(sampler, position, turn_state)
    new_devs = [0] * len(hands)
    for seat, bought in enumerate(position.counters.bought):
        if bought and seat != position.seat:
            (new_devs[seat],) = sampler.hands(devs[seat], (bought,))
    hands[position.seat], devs[position.seat] = position.hand, position.dev
    new_devs[position.seat] = view.packed_new_dev
    accepting = [seat for seat in may_have_accepted(position, turn_state, hands) if sampler.below(2)]
    return Deal(view, tuple(hands), tuple(devs), tuple(new_devs), tuple(accepting))


def dealt_chance(seed: int) -> SeededChance:
    """Derived, so that a game dealt with the real game's seed does not foresee its dice."""
    return SeededChance(derive_seed(seed, "dealt luck"))


def _resource_hands(sampler: _Sampler, ledger: Ledger) -> list[int]:
    return list(map(add, ledger.known, sampler.hands(ledger.pool, ledger.shares)))


def _dev_hands(sampler: _Sampler, position: Position, turn_state: TurnState) -> list[int]:
    pile, sizes, current = position.unseen_dev_cards(), position.rival_dev_cards, position.counters.current
    size = sizes[current]
    if not size or (possible := victory_cards_by_result(position, turn_state)) == victory_cards_by_count(position):
        return sampler.hands(pile, sizes)
    victory_cards = count_of(pile, VICTORY_POINT)
    others = pile - victory_cards * UNIT[VICTORY_POINT]
    odds = [comb(victory_cards, held) * comb(others & TOTAL, size - held) for held in possible]
    held = sampler.weighted(possible, odds)
    hand = held * UNIT[VICTORY_POINT] + sampler.hands(others, (size - held,))[0]
    hands = sampler.hands(pile - hand, [0 if seat == current else count for seat, count in enumerate(sizes)])
    hands[current] = hand
    return hands
