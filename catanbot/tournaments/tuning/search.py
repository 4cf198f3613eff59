"""A tuning's search: it plays generations of candidates, or reads them from the file, until its budget is spent."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

from catanbot.tournaments.fixtures import Generation
from catanbot.tournaments.run.run import Run
from catanbot.tournaments.tuning.result import table_sizes_of
from catanbot.tournaments.tuning.spsa import Spsa, Weights
from catanbot.tournaments.tuning.trials import Trials
from catanbot.tournaments.tuning.versions import ORIGINAL
from catanbot.tournaments.tuning.weights import Weight
from catanbot_runtime.rng import derive_seed

# Takes the generations so far, and the games that the whole search is expected to play.
Observer = Callable[[Sequence[Generation], int], None]


def search(run: Run, weights: Sequence[Weight], observe: Observer) -> tuple[Weights, list[Generation]]:
    """The clock decides only when to stop. So a search of as many generations ends with the same weights."""
    settings, field = run.header.settings, [entrant.spec for entrant in run.entrants]
    spsa = Spsa([weight.value for weight in weights], settings["spread"], derive_seed(run.seed, "search"))
    trials = Trials(len(field), table_sizes_of(run.header), settings["games"], derive_seed(run.seed, "trials"))
    pairs, stored, started = -(-settings["population"] // 2), run.stored_generations(), time.monotonic()
    generations: list[Generation] = []
    for index in count():
        candidates, fixtures = spsa.ask(pairs), trials.fixtures(pairs)
        if index < len(stored):
            generation = stored[index]
        else:
            specs = [replace(field[ORIGINAL], numbers=_numbers(weights, each)) for pair in candidates for each in pair]
            rotations = run.try_out(fixtures, [*field, *specs])
            games, now = sum(len(each.games) for each in rotations), time.monotonic()
            seconds, started = now - started, now
            generation = Generation(games, seconds, *trials.tally(pairs, rotations, run.header.rules.target))
            run.add_generation(index, generation)
        spsa.tell(generation.leads)
        generations.append(generation)
        games = sum(each.games for each in generations)
        # A file that has its tuned bot takes no more generations, though a smaller check would leave time for them.
        share = len(generations) / len(stored) if run.has_more_players else _share_done(run, generations)
        observe(generations, max(games, round(games / share)))
        if share >= 1 and len(generations) >= len(stored):
            break
    return spsa.best(), generations


def _numbers(weights: Sequence[Weight], values: Weights) -> dict[int, float]:
    return {weight.start: weight.without_sign(value) for weight, value in zip(weights, values, strict=True)}


def _share_done(run: Run, generations: Sequence[Generation]) -> float:
    """A time budget keeps up to half of itself for the check, whose games are expected to take as long as these."""
    settings, shares = run.header.settings, []
    if "generations" in settings:
        shares.append(len(generations) / settings["generations"])
    if "minutes" in settings:
        seconds, budget = sum(each.seconds for each in generations), 60 * settings["minutes"]
        check = (run.header.planned_games or 0) * seconds / sum(each.games for each in generations)
        shares.append(max(seconds, 1e-6) / (budget - min(check, budget / 2)))
    return float(max(shares))
