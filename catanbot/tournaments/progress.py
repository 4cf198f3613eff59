"""How far a run has come: what it tells a `progress` callback, and how its results say that it did not finish."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec import Struct


@dataclass(frozen=True, slots=True)
class Progress:
    """Reported before the first game and after each rotation, whether it was played or read from the file."""

    seed: int
    stored_games: int  # that the file held at the start
    games: int
    most_games: int


ProgressCallback = Callable[[Progress], object]


def ignore_progress(progress: Progress) -> None:
    """The default callback."""


class CutShort(Struct, frozen=True):
    """Marks the results of a run that was stopped early, or is still going. `str` gives a sentence."""

    games: int
    planned_games: int | None  # None if the file does not say

    def __str__(self) -> str:
        planned = "its" if self.planned_games is None else f"{self.planned_games:,}"
        return f"The run was cut short, or is still going: it has played {self.games:,} of {planned} games."


def cut_short(games: int, planned_games: int | None) -> CutShort | None:
    return CutShort(games, planned_games) if games < (planned_games or 0) else None
