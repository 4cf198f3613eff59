"""The difference between two win rates that were measured on the same seeds."""

from collections.abc import Sequence
from math import fsum, sqrt

from msgspec import Struct

from catanbot.stats.intervals import RateTally
from catanbot.stats.summary import Rate

Results = Sequence[tuple[int, int]]  # wins and finished games, for each rotation


class Gain(Struct, frozen=True):
    """In win rate, with a 95% interval."""

    value: float
    low: float
    high: float


def rate_of(results: Results) -> Rate | None:
    tally = RateTally()
    for wins, finished in results:
        tally.add(wins, finished)
    return tally.rate()


def gain_over_par(results: Results, par: float) -> Gain | None:
    rate = rate_of(results)
    return None if rate is None else Gain(rate.value - par, rate.low - par, rate.high - par)


def paired_gain(new_results: Results, old_results: Results) -> Gain | None:
    """Newcombe's interval for paired shares: the two Wilson intervals, combined by their correlation."""
    new, old = rate_of(new_results), rate_of(old_results)
    if new is None or old is None:
        return None
    new_residuals = [wins - new.value * finished for wins, finished in new_results]
    old_residuals = [wins - old.value * finished for wins, finished in old_results]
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
