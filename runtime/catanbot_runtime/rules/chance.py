"""The luck of a replayed game."""

from collections.abc import Iterable

from catanbot_runtime.model.cards import DEV_CARDS, RESOURCE_INDEX
from catanbot_runtime.model.events import Event
from catanbot_runtime.model.packing import TOTAL, count_of
from catanbot_runtime.rng import ChanceSource


class ReplayedChance:
    """The record's dice, deck and steals, each in its order, and `fresh` luck where they run out or cannot be.

    So a game that leaves its record part of the way through keeps the dice that were to come.
    """

    def __init__(self, events: Iterable[Event], full_deck: int, fresh: ChanceSource) -> None:
        self._full_deck, self._fresh = full_deck, fresh
        self._rolls: list[tuple[int, int]] = []
        self._draws: list[int] = []
        self._steals: list[int] = []
        for event in events:
            if isinstance(event.outcome, tuple):
                self._rolls.append(event.outcome)
            elif event.outcome in DEV_CARDS:
                self._draws.append(DEV_CARDS.index(event.outcome))
            elif event.outcome is not None:
                self._steals.append(RESOURCE_INDEX[event.outcome])

    def roll(self, turn: int) -> tuple[int, int]:
        return self._rolls[turn - 1] if turn <= len(self._rolls) else self._fresh.roll(turn)

    def draw(self, deck: int) -> int:
        drawn = (self._full_deck - deck) & TOTAL
        if drawn < len(self._draws) and count_of(deck, self._draws[drawn]):
            return self._draws[drawn]
        return self._fresh.draw(deck)

    def steal(self, hand: int, earlier_steals: int) -> int:
        if earlier_steals < len(self._steals) and count_of(hand, self._steals[earlier_steals]):
            return self._steals[earlier_steals]
        return self._fresh.steal(hand, earlier_steals)
