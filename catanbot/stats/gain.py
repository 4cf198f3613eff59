"""The difference between two win rates that were measured on the same seeds."""

from collections.abc import Sequence
from math import fsum, sqrt

from msgspec import Struct

from catanbot.stats.intervals import RateTally
from catanbot.stats.score import Score
from catanbot.stats.summary import Rate


class Gain(Struct, frozen=True):
    """In win rate, with a 95% interval."""

    value: float
    low: float
    high: float


def rate_of(scores: Sequence[Score]) -> Rate | None:
    """Takes a score for each rotation, as the functions below do."""
    tally = RateTally()
    for score in scores:
        tally.add(score.wins, score.games)
    return tally.rate()


def gain_over_par(scores: Sequence[Score], share_of_seats: float) -> Gain | None:
    """The interval holds however the unfinished games would have ended: from all of them lost to all won."""
    rate, at_best = rate_of(scores), rate_of(_at_best(scores))
    if rate is None or at_best is None:
        return None
    return Gain(rate.value - share_of_seats, rate.low - share_of_seats, at_best.high - share_of_seats)


def paired_gain(new: Sequence[Score], old: Sequence[Score]) -> Gain | None:
    """The interval holds however the unfinished games of either would have ended."""
    gain, least, most = _newcombe(new, old), _newcombe(new, _at_best(old)), _newcombe(_at_best(new), old)
    return Gain(gain.value, least.low, most.high) if gain and least and most else None


def _at_best(scores: Sequence[Score]) -> list[Score]:
    return [Score(wins + unfinished, games) for wins, games, unfinished in scores]


def _newcombe(new_scores: Sequence[Score], old_scores: Sequence[Score]) -> Gain | None:
    """Newcombe's interval for paired shares: the two Wilson intervals, combined by their correlation."""
    new, old = rate_of(new_scores), rate_of(old_scores)
    if new is None or old is None:
        return None
    new_residuals = [score.wins - new.value * score.games for score in new_scores]
    old_residuals = [score.wins - old.value * score.games for score in old_scores]
    # The added 1 draws the correlation toward 0, so that a few rotations which agree cannot close the interval.
    norms = sqrt((_dot(new_residuals, new_residuals) + 1) * (_dot(old_residuals, old_residuals) + 1))
    correlation = _dot(new_residuals, old_residuals) / norms

    def half_width(one: float, other: float) -> float:
        return sqrt(one * one + other * other - 2 * correlation * one * other)

    value = new.value - old.value
    down = half_width(new.value - new.low, old.high - old.value)
    up = half_width(new.high - new.value, old.value - old.low)
    return Gain(value, value - down, value + up)


def _dot(left: Sequence[float], right: Sequence[float]) -> float:
    return fsum(one * other for one, other in zip(left, right, strict=True))
