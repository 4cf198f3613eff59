"""SPSA over a bot's weights: it moves them all at once, each up or down at random, and steps toward the side that won.

Its candidates depend only on its seed and on the leads that it has been told.
"""

import math
from collections.abc import Iterable, Sequence
from operator import mul
from statistics import fmean, median

from catanbot_runtime.rng import Shuffler

# The search uses an asinh scale: logarithmic for large weights, and linear below this share of the original weight.
_LINEAR_BELOW = 0.5
_FARTHEST = 12.0  # on that scale: about 160,000 times the original weight
_WIDENING, _WIDEST = 1.5, 5.0
_GAIN = 0.3  # the first step, as a share of the spread
# Wide pairs tell more, but favour weights that are safe to stray from over those that play best. So they narrow.
_PAIRS_AT_FULL_SPREAD, _SPREAD_DECAY = 500, 1 / 6
_DIGITS = 4  # a candidate is rounded, so that the last bit of a platform's `sinh` changes no game

Weights = list[float]


class Spsa:
    def __init__(self, start: Sequence[float], spread: float, seed: int) -> None:
        sizes = [abs(value) for value in start if value]
        size_for_zero = median(sizes) if sizes else 1.0
        self._units = [max(_LINEAR_BELOW * (abs(value) or size_for_zero), math.ulp(0)) for value in start]
        self._origin = [math.asinh(value / unit) for value, unit in zip(start, self._units, strict=True)]
        self._spread, self._widened, self._seed = spread, 1.0, seed
        self._pairs = 0
        self._signs: list[list[int]] = []
        self._centres = [[0.0] * len(start)]

    def ask(self, pairs: int) -> list[tuple[Weights, Weights]]:
        """Pairs of candidates, which lie on opposite sides of the current weights."""
        spread = self._widened * self._spread * (1 + self._pairs / _PAIRS_AT_FULL_SPREAD) ** -_SPREAD_DECAY
        up, down = (self._weights(at + move for at in self._centres[-1]) for move in (spread, -spread))
        shuffler = Shuffler(self._seed, f"signs after {self._pairs}")
        self._signs = [[2 * shuffler.below(2) - 1 for _ in up] for _ in range(pairs)]

        def candidate(signs: list[int], side: int) -> Weights:
            return [higher if sign == side else lower for sign, higher, lower in zip(signs, up, down, strict=True)]

        return [(candidate(signs, 1), candidate(signs, -1)) for signs in self._signs]

    def tell(self, leads: Sequence[float]) -> None:
        """Takes, for each pair from the last `ask`, how much better the first candidate played than the second."""
        self._pairs += len(leads)
        if not any(leads):  # all the candidates played alike, so search more widely
            self._widened = min(self._widened * _WIDENING, _WIDEST / self._spread)
            self._centres.append(self._centres[-1])
            return
        typical_lead = math.sqrt(fmean([lead * lead for lead in leads]))
        gain = _GAIN * self._widened * self._spread / math.sqrt(self._pairs) / typical_lead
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
