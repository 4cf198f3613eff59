"""Measures versions of a bot on shared seeds. Each takes the original's seat, against the original or its opponents."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import merge
from itertools import repeat
from pathlib import Path

import msgspec
from msgspec import Struct

from catanbot.players.registry import is_player_name
from catanbot.players.spec import split_settings
from catanbot.stats.gain import Gain, gain_over_par, paired_gain, rate_of
from catanbot.stats.score import Score
from catanbot.stats.summary import Rate
from catanbot.support.files import BadFile
from catanbot.tournaments.entrants import Entrant, PlayerArgument, entrants_from, written_or_spec
from catanbot.tournaments.fixtures import Fixture
from catanbot.tournaments.schedule import Schedule
from catanbot.tournaments.store.rows import StoredPlayer
from catanbot_runtime.rng import derive_seed

ORIGINAL = 0  # its index among the run's players
_AS_AN_OPPONENT = "original"


class Check(Struct, frozen=True):
    """How a version did at one table size. The rates are None until a game is played."""

    seats: int
    games: int
    unfinished: int
    win_rate: Rate | None
    original_win_rate: Rate | None  # on those seeds; None against itself, where it is one in `seats`
    gain: Gain | None


def field_of(bot: PlayerArgument, against: Sequence[PlayerArgument]) -> list[Entrant]:
    """The original, which must be a formula, and then its opponents."""
    if (path := path_of(bot)) and path.is_dir():
        raise BadFile(path, "it is a folder; name one bot in it")
    entrants = entrants_from([bot, *against])
    if entrants[ORIGINAL].spec.text is None:
        raise ValueError(f"{entrants[ORIGINAL].label} is not a formula, so it has no numbers or terms")
    return entrants if against else [*entrants, replace(entrants[ORIGINAL], label=_AS_AN_OPPONENT)]


def opponents_in(field: Sequence[StoredPlayer]) -> tuple[str, ...]:
    """Their labels, or none if the original plays itself."""
    original, *opponents = field
    is_itself = opponents == [msgspec.structs.replace(original, label=_AS_AN_OPPONENT)]
    return () if is_itself else tuple(each.label for each in opponents)


def path_of(bot: PlayerArgument) -> Path | None:
    """None for a registered name, or a bot that is given as an object."""
    if not isinstance(written := written_or_spec(bot), str):
        return None
    source, _ = split_settings(written)
    return None if is_player_name(source) else Path(source)


def fixtures_for(versions: Sequence[int], field: int, sizes: Sequence[int], games: int, seed: int) -> Iterator[Fixture]:
    """The versions take turns at each table. `field` counts the original and its opponents.

    The table sizes keep pace with each other, so a longer run begins as a shorter one does.
    """
    schedules = {size: Schedule(field, size, derive_seed(seed, "seats", size), field=True) for size in sizes}
    for played, size in merge(*(zip(range(0, games, size), repeat(size)) for size in sizes)):
        table = schedules[size].fixture(played // size)
        for version in versions:
            yield Fixture(tuple(version if each == ORIGINAL else each for each in table.players), table.seed)


def check_of(seats: int, scores: Sequence[Score], original_scores: Sequence[Score] | None) -> Check:
    """Takes a score for each seed. With opponents, a seed counts once the original has played it too."""
    if original_scores is None:
        gain = gain_over_par(scores, 1 / seats)
    else:
        count = min(len(scores), len(original_scores))
        scores, original_scores = scores[:count], original_scores[:count]
        gain = paired_gain(scores, original_scores)
    unfinished = sum(score.unfinished for score in scores)
    return Check(seats, len(scores) * seats, unfinished, rate_of(scores), rate_of(original_scores or []), gain)
