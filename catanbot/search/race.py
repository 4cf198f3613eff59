"""Races moves: plays each on the same worlds, so that the dice cancel, and drops those that fall clearly behind."""

from dataclasses import dataclass, field
from math import fsum, sqrt
from operator import mul, sub

_STANDARD_ERRORS = 1.5  # by which a move must trail to be dropped
_WORLDS_OF_USUAL_NOISE = 2  # since a few worlds can agree by chance


@dataclass(slots=True)
class Candidate:
    index: int
    prior: float  # its chance to win, before any play-out
    chances: list[float] = field(default_factory=list)  # one for each world


@dataclass(slots=True)
class Race:
    candidates: list[Candidate]  # the leader is first
    noise: float  # the usual standard deviation of the gap between two moves in one world
    prior_worlds: int  # how many worlds a prior is worth
    tolerance: float  # a chance to win that is not worth more play-outs

    def narrow(self) -> None:
        """Ranks the candidates, and drops those that are unlikely to beat the leader. Equals keep their order."""
        leader, *others = sorted(self.candidates, key=self._estimate, reverse=True)
        self.candidates = [leader, *(each for each in others if self._may_beat(each, leader))]

    def _estimate(self, candidate: Candidate) -> float:
        total = fsum(candidate.chances) + self.prior_worlds * candidate.prior
        return total / (len(candidate.chances) + self.prior_worlds)

    def _may_beat(self, candidate: Candidate, leader: Candidate) -> bool:
        gaps = list(map(sub, candidate.chances, leader.chances))
        worlds, total = len(gaps), fsum(gaps)
        squares = fsum(map(mul, gaps, gaps)) - total * total / max(worlds, 1)
        variance = (squares + _WORLDS_OF_USUAL_NOISE * self.noise * self.noise) / (worlds + _WORLDS_OF_USUAL_NOISE)
        error = sqrt(variance / (worlds + self.prior_worlds))
        return self._estimate(candidate) - self._estimate(leader) + _STANDARD_ERRORS * error > self.tolerance
