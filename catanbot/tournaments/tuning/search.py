"""CMA-ES over a bot's weights. What it proposes depends only on its seed and on what it has been told."""

import math
from collections.abc import Iterable, Sequence
from statistics import median, pstdev

import cma
import numpy as np
from numpy.typing import NDArray

# A weight moves by ratios until it is about this share of what it was, and by even steps from there through 0.
_EVEN_BELOW = 0.5
_FARTHEST = 12.0  # in those moves: some 160,000 times the first value
_WIDENING, _WIDEST = 1.5, 5.0
# Scaling all weights changes no move, and nor does raising one that already decides. Left to noise they would drift
# into the millions, so a candidate loses this many deviations of merit for each squared move from the start.
_PULL_HOME = 0.02


class Search:
    def __init__(self, start: Sequence[float], population: int, spread: float, seed: int) -> None:
        sizes = [abs(value) for value in start if value]
        size_for_zero = median(sizes) if sizes else 1.0
        self._units = [max(_EVEN_BELOW * (abs(value) or size_for_zero), math.ulp(0)) for value in start]
        self._origin = [math.asinh(value / unit) for value, unit in zip(start, self._units, strict=True)]
        generator = np.random.default_rng(seed)
        options = {
            "popsize": population,
            "randn": lambda *shape: generator.standard_normal(shape),
            "seed": math.nan,  # leaves NumPy's global generator alone
            "CMA_mirrors": 0,
            "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA,
            "verbose": -9,
            "verb_log": 0,
            "signals_filename": "",
        }
        # CMA-ES needs two dimensions, so a lone weight gets an idle companion.
        self._strategy = cma.CMAEvolutionStrategy([0.0] * max(len(start), 2), spread, options)
        self._most_spread = spread
        self._asked: list[NDArray[np.float64]] = []
        self._centres: list[NDArray[np.float64]] = []

    def ask(self) -> list[list[float]]:
        """The weights of each candidate of the next generation."""
        self._asked = self._strategy.ask()
        return [self._weights(point) for point in self._asked]

    def tell(self, merits: Sequence[float]) -> None:
        """For the candidates last asked for. More is better."""
        if pull := _PULL_HOME * pstdev(merits):
            costs = [pull * float(point @ point) - merit for point, merit in zip(self._asked, merits, strict=True)]
            self._strategy.tell(self._asked, costs)
            self._strategy.sigma = min(self._strategy.sigma, self._most_spread)
        else:  # all played alike, so anything better lies farther out
            self._strategy.sigma = min(self._strategy.sigma * _WIDENING, _WIDEST)
            self._most_spread = max(self._most_spread, self._strategy.sigma)
        self._centres.append(np.array(self._strategy.mean))

    def best(self) -> list[float]:
        """The search's centre, averaged over the last quarter of the generations.

        The candidate with the best score would be the luckiest more than the strongest, and one centre still jitters.
        """
        return self._weights(np.mean(self._centres[-math.ceil(len(self._centres) / 4) :], axis=0))

    def _weights(self, point: Iterable[float]) -> list[float]:
        moves = (min(max(float(move), -_FARTHEST), _FARTHEST) for move in point)
        return [unit * math.sinh(at + move) for unit, at, move in zip(self._units, self._origin, moves, strict=False)]
