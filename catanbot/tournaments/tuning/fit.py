"""The stage before a tuning's search: it fits the score to the outcomes of games, in rounds of self-play."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import msgspec

from catanbot.tournaments.fixtures import Fixture, Generation
from catanbot.tournaments.run.run import Run
from catanbot.tournaments.tuning.budget import FIT_ROUNDS
from catanbot.tournaments.tuning.regression import Model, equations_for
from catanbot.tournaments.tuning.result import table_sizes_of
from catanbot.tournaments.tuning.spsa import Spsa
from catanbot.tournaments.tuning.versions import ORIGINAL
from catanbot.tournaments.tuning.weights import Weight, numbers_for
from catanbot_runtime.model.geometry import MAX_SEATS
from catanbot_runtime.rng import derive_seed

_FIRST_ROUND_SHARE = 0.1  # of another's games. It finds only the scales.
_EXPLORATION = 0.15  # the players' spread. Equal players would not show what the moves they reject are worth.
_PAIRS_OF_PLAYERS = 8 * MAX_SEATS
_ROTATIONS_IN_A_JOB = 12  # fixed, so that the sums are the same on any number of workers


class Fit:
    def __init__(self, run: Run, weights: Sequence[Weight]) -> None:
        self._run = run
        tables = [msgspec.structs.replace(run.header.rules, seats=size) for size in table_sizes_of(run.header)]
        parameters = [*(weight.value for weight in weights), *[0.0] * 2 * len(tables)]
        self.model = Model(run.entrants[ORIGINAL].spec, weights, tables, parameters)

    def play_round(self, index: int) -> Generation:
        """Its results are the next parameters."""
        model, seed = self.model, derive_seed(self._run.seed, "fit", index)
        pairs = Spsa(model.values, _EXPLORATION, seed).ask(_PAIRS_OF_PLAYERS, evenly=True)
        specs = [replace(model.spec, numbers=numbers_for(model.weights, each)) for pair in pairs for each in pair]
        fixtures = list(self._fixtures(index, seed, len(specs)))
        batches = [
            fixtures[first : first + _ROTATIONS_IN_A_JOB] for first in range(0, len(fixtures), _ROTATIONS_IN_A_JOB)
        ]
        first, *rest = self._run.work_on(batches, specs, partial(equations_for, model))
        parameters = model.stepped(sum(rest, first), max(1, index / 2))
        return Generation(sum(len(each.players) for each in fixtures), parameters)

    def accept(self, parameters: Sequence[float]) -> None:
        self.model = replace(self.model, parameters=parameters)

    def _fixtures(self, index: int, seed: int, players: int) -> Iterator[Fixture]:
        """Each table size gets about as much work, which grows with the square of its seats."""
        games = self._run.header.settings["fit"] / (FIT_ROUNDS - 1) * (1 if index else _FIRST_ROUND_SHARE)
        sizes = [rules.seats for rules in self.model.tables]
        for size in sizes:
            share = size**-2 / sum(each**-2 for each in sizes)
            for rotation in range(max(1, round(games * share / size))):
                seated = tuple((rotation * size + seat) % players for seat in range(size))
                yield Fixture(seated, derive_seed(seed, f"{size} seats", rotation))
