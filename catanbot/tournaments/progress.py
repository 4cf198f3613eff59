"""What the kinds of run share: checks of their arguments, their headway, and following one player's wins."""

from collections.abc import Callable
from dataclasses import dataclass

from catanbot.stats.outcomes import Rotation
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS


@dataclass(frozen=True, slots=True)
class Progress:
    """Reported before the first game and after each rotation, whether it was played or read from the file."""

    seed: int
    stored_games: int  # that the file held at the start
    games: int
    most_games: int


ProgressCallback = Callable[[Progress], object]


def ignore_progress(headway: Progress) -> None:
    """The progress of a run that nobody watches."""


def wins_and_finished(rotation: Rotation, player: int) -> tuple[int, int]:
    winners = [game.victor for game in rotation.games if game.winner is not None]
    return winners.count(player), len(winners)


def check_count(name: str, value: object, least: int = 1) -> None:
    if type(value) is not int or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")


def check_seats(seats: object) -> None:
    if type(seats) is not int or not MIN_SEATS <= seats <= MAX_SEATS:
        raise ValueError(f"seats must be a whole number from {MIN_SEATS} to {MAX_SEATS}, not {seats!r}")
