"""What the kinds of run share: checks of their arguments, their headway, and following one player's wins."""

from collections.abc import Callable
from dataclasses import dataclass

from catanbot.stats.outcomes import Rotation


@dataclass(frozen=True, slots=True)
class Progress:
    """Reported before the first game and after each rotation, whether it was played or read from the file."""

    seed: int
    stored_games: int  # that the file held at the start
    games: int
    most_games: int


ProgressCallback = Callable[[Progress], object]


def ignore_progress(progress: Progress) -> None:
    """The progress of a run that nobody watches."""


def wins_and_finished(rotation: Rotation, player: int) -> tuple[int, int]:
    winners = [game.victor for game in rotation.games if game.winner is not None]
    return winners.count(player), len(winners)
