"""What each seat did in a game. Both engines count it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from catanbot_runtime.model.moves import Option


class SeatTally(NamedTuple):
    points: int  # with victory point cards
    made: Mapping[type[Option], int]  # its moves, by kind
    partnered: int  # the trades that rivals closed with it


@dataclass(slots=True)
class SearchStats:
    """What a player's decisions cost. Decisions with one option are free, and are not counted."""

    decisions: int = 0
    steps: int = 0
    out_of_steps: int = 0

    def __iadd__(self, other: Self) -> Self:
        self.decisions += other.decisions
        self.steps += other.steps
        self.out_of_steps += other.out_of_steps
        return self
