"""A tuning's search: it plays generations of candidates, or reads them from the file, until its budget is spent."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import msgspec

from catanbot.engines.choice import Engine
from catanbot.stats.outcomes import Rotation
from catanbot.tournaments.fixtures import Fixture, Generation, Recorded
from catanbot.tournaments.run.run import Run
from catanbot.tournaments.tuning.budget import FIT_ROUNDS
from catanbot.tournaments.tuning.fit import Fit
from catanbot.tournaments.tuning.result import table_sizes_of
from catanbot.tournaments.tuning.spsa import Spsa, Weights
from catanbot.tournaments.tuning.trials import Trials
from catanbot.tournaments.tuning.versions import ORIGINAL
from catanbot.tournaments.tuning.weights import Weight, numbers_for
from catanbot_runtime.rng import derive_seed

# Takes the generations so far, and the games that the whole search is expected to play.
Observer = Callable[[Sequence[Generation], int], None]


class Search:
    """The clock decides only when to stop. So a search of as many generations ends with the same weights."""

    def __init__(self, run: Run, weights: Sequence[Weight], observe: Observer) -> None:
        self._run, self._weights, self._observe, self._settings = run, weights, observe, run.header.settings
        self._stored, self._clock = run.stored_generations(), time.monotonic()
        self._rounds = FIT_ROUNDS if "fit" in self._settings else 0
        self.generations: list[Generation] = []  # a round of the fit counts as one

    def best_weights(self) -> Weights:
        run, fit = self._run, Fit(self._run, self._weights)
        for index in range(self._rounds):
            fit.accept(self._next(partial(fit.play_round, index)))
        spsa = Spsa(fit.model.values, self._settings["spread"], derive_seed(run.seed, "search"))
        trials = Trials(
            len(run.entrants), table_sizes_of(run.header), self._settings["games"], derive_seed(run.seed, "trials")
        )
        while self._share_done() < 1 or len(self.generations) < len(self._stored):
            pairs = spsa.ask(-(-self._settings["population"] // 2))
            spsa.tell(self._next(partial(self._play, pairs, trials, trials.fixtures(len(pairs)))))
        return spsa.best()

    def _next(self, play: Callable[[], Generation]) -> list[float]:
        index = len(self.generations)
        if index < len(self._stored):
            self.generations.append(self._stored[index])
        else:
            played, now = play(), time.monotonic()
            self.generations.append(msgspec.structs.replace(played, seconds=now - self._clock))
            self._run.add_generation(index, self.generations[-1])
            self._clock = now
        games = sum(each.games for each in self.generations)
        share = self._share_done()
        self._observe(self.generations, max(games, self._settings.get("fit", 0), round(games / share) if share else 0))
        return self.generations[-1].results

    def _play(
        self, pairs: Sequence[tuple[Weights, Weights]], trials: Trials, fixtures: Sequence[Fixture]
    ) -> Generation:
        specs = [entrant.spec for entrant in self._run.entrants]
        specs += [replace(specs[ORIGINAL], numbers=numbers_for(self._weights, each)) for pair in pairs for each in pair]
        jobs = min(self._run.jobs_in_flight, len(fixtures))  # a short rotation takes as long to send as to play
        batches = self._run.work_on([fixtures[first::jobs] for first in range(jobs)], specs, _rotations_of)
        return trials.tally(len(pairs), [each for batch in batches for each in batch], self._run.header.rules.target)

    def _share_done(self) -> float:
        """A time budget keeps up to half of itself for the check, whose games are expected to take as long as these."""
        settings, searched, shares = self._settings, self.generations[self._rounds :], [0.0]
        if self._run.has_more_players:  # the search had ended, though a smaller check would now leave it more time
            return len(self.generations) / len(self._stored)
        if "generations" in settings:
            shares.append(len(searched) / settings["generations"] if settings["generations"] else 1.0)
        if "minutes" in settings and searched:
            budget, pace = (
                60 * settings["minutes"],
                sum(each.seconds for each in searched) / sum(each.games for each in searched),
            )
            check = min((self._run.header.planned_games or 0) * pace, budget / 2)
            shares.append(sum(each.seconds for each in self.generations) / (budget - check))
        return max(shares)


def _rotations_of(jobs: Sequence[Callable[[], Recorded]], engine: Engine) -> list[Rotation]:
    return [job().rotation for job in jobs]
