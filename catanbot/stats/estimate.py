"""A mean with its standard error."""

from collections.abc import Iterable, Sequence
from math import fsum, sqrt
from typing import NamedTuple

from catanbot.stats.gain import Gain
from catanbot.stats.intervals import Z


class Estimate(NamedTuple):
    value: float
    error: float

    def interval(self, quantile: float = Z) -> Gain:
        return Gain(self.value, self.value - quantile * self.error, self.value + quantile * self.error)


def mean_of(sample: Sequence[float], added_squares: float = 0.0) -> Estimate:
    """`added_squares` keeps the error open where a rare large value may not have come up yet."""
    size = len(sample)
    mean = fsum(sample) / size
    squares = fsum((each - mean) * (each - mean) for each in sample) + added_squares
    return Estimate(mean, sqrt(squares / max(size - 1, 1) / size))


def sum_of(independent: Iterable[Estimate]) -> Estimate:
    terms = list(independent)
    return Estimate(fsum(each.value for each in terms), sqrt(fsum(each.error * each.error for each in terms)))
