"""CMA-ES over a bot's weights. Its candidates depend only on its seed and on the fitnesses that it has been told."""

import math
from collections.abc import Iterable, Sequence
from statistics import median, pstdev

import cma
import numpy as np
from numpy.typing import NDArray

# The search uses an asinh scale: logarithmic for large weights, and linear below this share of the original weight.
_LINEAR_BELOW = 0.5
_FARTHEST = 12.0  # on that scale: about 160,000 times the original weight
_WIDENING, _WIDEST = 1.5, 5.0
# Scaling all the weights changes no move, and nor does raising one that already dominates, so noise would let them
# drift into the millions. A candidate loses this many standard deviations of fitness per unit of squared drift.
_DRIFT_PENALTY = 0.02


class WeightSearch:
    def __init__(self, start: Sequence[float], population: int, spread: float, seed: int) -> None:
        sizes = [abs(value) for value in start if value]
        size_for_zero = median(sizes) if sizes else 1.0
        self._units = [max(_LINEAR_BELOW * (abs(value) or size_for_zero), math.ulp(0)) for value in start]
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
        # CMA-ES needs two dimensions, so a single weight gets a dummy second one.
        self._strategy = cma.CMAEvolutionStrategy([0.0] * max(len(start), 2), spread, options)
        self._most_spread = spread
        self._asked: list[NDArray[np.float64]] = []
        self._centres: list[NDArray[np.float64]] = []

    def ask(self) -> list[list[float]]:
        """The weights of each candidate of the next generation."""
        self._asked = self._strategy.ask()
        return [self._weights(point) for point in self._asked]

    def tell(self, fitnesses: Sequence[float]) -> None:
        """Takes the fitness of each candidate from the last `ask`. Higher is better."""
        if penalty := _DRIFT_PENALTY * pstdev(fitnesses):
            costs = [
                penalty * float(point @ point) - fitness for point, fitness in zip(self._asked, fitnesses, strict=True)
            ]
            self._strategy.tell(self._asked, costs)
            self._strategy.sigma = min(self._strategy.sigma, self._most_spread)
        else:  # all the candidates played alike, so search more widely
            self._strategy.sigma = min(self._strategy.sigma * _WIDENING, _WIDEST)
            self._most_spread = max(self._most_spread, self._strategy.sigma)
        self._centres.append(np.array(self._strategy.mean))

    def best(self) -> list[float]:
        """The mean of the search's distribution, averaged over the last quarter of the generations.

        The candidate with the best score is more likely to be lucky than strong, and one generation's mean is still
        noisy.
        """
        return self._weights(np.mean(self._centres[-math.ceil(len(self._centres) / 4) :], axis=0))

    def _weights(self, point: Iterable[float]) -> list[float]:
        moves = (min(max(float(move), -_FARTHEST), _FARTHEST) for move in point)
        return [unit * math.sinh(at + move) for unit, at, move in zip(self._units, self._origin, moves, strict=False)]
