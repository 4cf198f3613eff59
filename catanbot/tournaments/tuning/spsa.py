"""SPSA over a bot's weights: it moves them all at once, each up or down at random, and steps toward the side that won.

Its candidates depend only on its seed and on the leads that it has been told.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import cycle
from operator import mul
from statistics import fmean

from catanbot.tournaments.tuning.weights import sizes_of
from catanbot_runtime.rng import Shuffler

# The search uses an asinh scale: logarithmic for large weights, and linear below this share of the original weight.
_LINEAR_BELOW = 0.5
_FARTHEST = 12.0  # on that scale: about 160,000 times the original weight
_WIDENING, _WIDEST = 1.5, 5.0
# The first step, as a share of the spread. A narrow spread says that the weights are near their best, where noise does
# more harm than a slow step, so the share is at most the spread itself.
_GAIN = 0.3
# Wide pairs tell more, but favour weights that are safe to stray from over those that play best. So they narrow.
_PAIRS_AT_FULL_SPREAD, _SPREAD_DECAY = 500, 1 / 6
_FIRST_REACHES = (1, 2.5, 1, 1)  # in spreads, for each pair in turn
_DIGITS = 4  # a candidate is rounded, so that the last bit of a platform's `sinh` changes no game

Weights = list[float]


class Spsa:
    def __init__(self, start: Sequence[float], spread: float, seed: int) -> None:
        self._units = [max(_LINEAR_BELOW * size, math.ulp(0)) for size in sizes_of(start)]
        self._origin = [math.asinh(value / unit) for value, unit in zip(start, self._units, strict=True)]
        self._spread, self._widened, self._seed = spread, 1.0, seed
        self._pairs = 0
        self._signs: list[list[int]] = []
        self._centres = [[0.0] * len(start)]

    def ask(self, pairs: int, *, evenly: bool = False) -> list[tuple[Weights, Weights]]:
        """Pairs of candidates, which lie on opposite sides of the current weights.

        Unless `evenly`, some of the first pairs lie further out, where a weight may have the sign that it needs.
        """
        spread = self._widened * self._spread * (1 + self._pairs / _PAIRS_AT_FULL_SPREAD) ** -_SPREAD_DECAY
        reaches = (1,) if evenly or self._pairs >= _PAIRS_AT_FULL_SPREAD else _FIRST_REACHES
        sides = [
            [self._weights(at + side * reach * spread for at in self._centres[-1]) for side in (1, -1)]
            for reach in reaches
        ]
        shuffler = Shuffler(self._seed, f"signs after {self._pairs}")
        self._signs = [[2 * shuffler.below(2) - 1 for _ in self._units] for _ in range(pairs)]
        return [
            (_picked(signs, up, down), _picked(signs, down, up)) for signs, (up, down) in zip(self._signs, cycle(sides))
        ]

    def tell(self, leads: Sequence[float]) -> None:
        """Takes, for each pair from the last `ask`, how much better the first candidate played than the second."""
        self._pairs += len(leads)
        if not any(leads):  # all the candidates played alike, so search more widely
            self._widened = min(self._widened * _WIDENING, _WIDEST / self._spread)
            self._centres.append(self._centres[-1])
            return
        typical_lead = math.sqrt(fmean([lead * lead for lead in leads]))
        spread = self._widened * self._spread
        gain = min(_GAIN, spread) * spread / math.sqrt(self._pairs) / typical_lead
        slopes = (sum(map(mul, signs, leads)) for signs in zip(*self._signs, strict=True))
        self._centres.append([at + gain * slope for at, slope in zip(self._centres[-1], slopes, strict=True)])
        self._widened = max(1.0, self._widened / _WIDENING)

    def best(self) -> Weights:
        """The weights averaged over the last third of the generations, since each step is mostly noise."""
        return self._weights(map(fmean, zip(*self._centres[-math.ceil(len(self._centres) / 3) :], strict=True)))

    def _weights(self, point: Iterable[float]) -> Weights:
        moves = (min(max(move, -_FARTHEST), _FARTHEST) for move in point)
        return [
            float(f"{unit * math.sinh(at + move):.{_DIGITS}g}")
            for unit, at, move in zip(self._units, self._origin, moves, strict=True)
        ]


def _picked(signs: Sequence[int], if_plus: Weights, if_minus: Weights) -> Weights:
    return [plus if sign > 0 else minus for sign, plus, minus in zip(signs, if_plus, if_minus, strict=True)]
