"""The search's arithmetic, on made-up results."""

import random
from collections import Counter

import pytest
from msgspec.structs import replace

from catanbot.tournaments.tuning.spsa import Spsa
from catanbot.tournaments.tuning.trials import Trials, fitness
from tests.catanbot.stats.simulated import rotation


def searched(start, strength, generations=300, spread=0.8):
    spsa = Spsa(start, spread, seed=1)
    for _ in range(generations):
        spsa.tell([strength(first) - strength(second) for first, second in spsa.ask(16)])
    return spsa.best()


@pytest.mark.parametrize(("start", "goal"), [([1.0], [30.0]), ([0.0, 5.0, -2.0], [4.0, -1.0, -20.0])])
def test_it_goes_far_and_crosses_zero(start, goal):
    def strength(values):
        return -sum(abs(value - best) / abs(best) for value, best in zip(values, goal, strict=True))

    assert searched(start, strength, spread=0.2, generations=1500) == pytest.approx(goal, rel=0.1)


def test_a_weight_that_makes_no_difference_does_not_run_away():
    noise = random.Random(1)
    decisive, *idle = searched([10.0] * 4, lambda values: noise.gauss() + 3 * (values[0] > 20))
    assert 20 < decisive < 1000
    assert max(map(abs, idle)) < 100


def test_it_looks_further_while_all_candidates_play_alike():
    assert searched([1.0], lambda values: values[0] > 20)[0] > 20


def test_a_candidate_gains_no_fitness_by_stalling_a_lost_game():
    (stalled,) = rotation([0, 1], [None]).games
    own, rival = stalled.seats
    lost = replace(stalled, winner=1, seats=(own, replace(rival, points=10)))
    assert fitness(stalled, 0, target=10) == fitness(lost, 0, target=10) < 0


@pytest.mark.parametrize("pairs", [2, 5, 48])
def test_a_pair_shares_its_seeds_and_opponents_and_every_table_size_gets_its_share(pairs):
    trials, work, against_the_pool = Trials(players=3, sizes=[2, 4, 5], games=2, seed=1), Counter(), Counter()
    for _ in range(2000 // pairs):
        tables = {candidate: [] for candidate in range(3, 3 + 2 * pairs)}
        for fixture in trials.fixtures(pairs):
            assert 0 not in fixture.players
            seats, candidates = len(fixture.players), [player for player in fixture.players if player in tables]
            for candidate in candidates:
                tables[candidate].append((fixture.seed, [each for each in fixture.players if each not in tables]))
            work[seats] += seats * seats
            against_the_pool[len(candidates) == 1] += seats * seats
        assert all(tables[first] == tables[first + 1] != [] for first in list(tables)[::2])
    assert [work[seats] / work.total() for seats in (2, 4, 5)] == pytest.approx([1 / 3] * 3, abs=0.01)
    assert against_the_pool[True] / work.total() == pytest.approx(1 / 3, abs=0.01)
