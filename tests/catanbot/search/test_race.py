"""Racing moves, and reading scores as chances."""

from random import Random

import pytest

from catanbot.search.chances import chance_to_win
from catanbot.search.race import Candidate, Race
from catanbot_runtime.native.simulator import Leaf


def raced(true_chances, priors, seed):
    """The winner and the play-outs that it took. A world's luck is mostly the same for every move."""
    race = Race([Candidate(*each) for each in enumerate(priors)], noise=0.07, prior_worlds=10, tolerance=0.005)
    luck, play_outs = Random(seed), 0
    while len(race.candidates) > 1:
        for _ in range(8):
            shared = luck.gauss(0, 0.2)
            for each in race.candidates:
                each.chances.append(true_chances[each.index] + shared + luck.gauss(0, 0.05))
                play_outs += 1
        race.narrow()
    return race.candidates[0].index, play_outs


def test_play_outs_overturn_a_wrong_prior():
    assert sum(raced([0.5, 0.53, 0.49], [0.5, 0.48, 0.49], seed)[0] == 1 for seed in range(100)) >= 90


def test_a_clear_race_ends_sooner_than_a_close_one():
    clear, close = (sum(raced([0.5, other], [0.5, 0.5], seed)[1] for seed in range(50)) for other in (0.4, 0.5))
    assert 3 * clear < close


def test_the_first_of_equals_leads():
    race = Race([Candidate(index, 0.5, [0.25, 0.75]) for index in (4, 2, 7)], 0.07, 10, 0.005)
    race.narrow()
    assert [each.index for each in race.candidates] == [4, 2, 7]


def test_a_chance_heeds_every_rival():
    assert chance_to_win(Leaf((7, 7, 7, 7), None, False), 0, 10) == 0.25
    assert chance_to_win(Leaf((17, 7), None, False), 0, 10) == pytest.approx(0.854, abs=0.001)
    assert chance_to_win(Leaf((7, 9, 0), None, False), 0, 10) > chance_to_win(Leaf((7, 9, 8), None, False), 0, 10)
    assert [chance_to_win(Leaf((90, 7), 1, True), seat, 10) for seat in (0, 1)] == [0, 1]
    assert chance_to_win(Leaf((90, 7), None, True), 0, 10) == 0
