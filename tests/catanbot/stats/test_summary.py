"""Rates and ratings, on rotations whose truth is known."""

import tracemalloc
from random import Random
from statistics import fmean

import choix
import pytest
from scipy.stats import binomtest

from catanbot.stats.gain import paired_gain, rate_of
from catanbot.stats.outcomes import Rotation
from catanbot.stats.ratings import ELO_PER_LOGIT
from catanbot.stats.score import Score
from catanbot.stats.summarise import summarise
from tests.catanbot.stats.simulated import labels, rate_coverage, rating_coverage, rotation, tournament, winners


@pytest.mark.slow
@pytest.mark.parametrize(("strengths", "luck"), [([1, 1], 0), ([3, 1], -0.5), ([1, 2, 2, 2], 0.5), ([2, 1, 1], 1)])
def test_rate_intervals_cover_the_truth_95_times_in_100(strengths, luck):
    assert 0.93 <= rate_coverage(Random(1), strengths, 80, luck, trials=1000) <= 0.975


@pytest.mark.parametrize("rotations", [1, 3, 10])
def test_few_rotations_err_on_the_safe_side(rotations):
    assert rate_coverage(Random(2), [1, 1, 1, 1], rotations, luck=0.5, trials=1000) >= 0.93


@pytest.mark.slow
@pytest.mark.parametrize(("players", "seats", "rotations", "luck"), [(12, 4, 250, 0.6), (12, 2, 400, -0.5)])
def test_rating_intervals_cover_the_truth_95_times_in_100(players, seats, rotations, luck):
    assert 0.925 <= rating_coverage(Random(3), players, seats, rotations, luck, trials=40) <= 0.98


@pytest.mark.slow
def test_the_interval_of_a_paired_gain_covers_the_truth_95_times_in_100():
    generator, covered = Random(4), []
    for _ in range(1000):
        boards = [generator.uniform(0.05, 0.85) for _ in range(60)]
        new, old = (
            [Score(winners(generator, [board + edge, 1 - board - edge], 0).count(0), 2) for board in boards]
            for edge in (0.1, 0)
        )
        gain = paired_gain(new, old)
        covered.append(gain.low <= 0.1 <= gain.high)
    assert 0.93 <= fmean(covered) <= 0.975


@pytest.mark.parametrize("swept", [0, 7, 20])
def test_a_rotation_that_one_player_always_sweeps_counts_as_one_game(swept):
    rate, wilson = (
        rate_of([Score(4, 4)] * swept + [Score(0, 4)] * (20 - swept)),
        binomtest(swept, 20).proportion_ci(method="wilson"),
    )
    assert (rate.low, rate.high) == pytest.approx(wilson)


def test_rotations_that_all_end_alike_give_a_narrow_interval_but_not_a_point():
    rate = rate_of([Score(1, 2)] * 100)
    assert 0.48 < rate.low < 0.49 < 0.51 < rate.high < 0.52


def test_the_order_of_rotations_and_of_their_games_changes_no_bit():
    generator = Random(5)
    played = list(tournament(generator, [1, 2, 3, 4, 5, 6, 7], 4, 200, luck=0.3))
    shuffled = [Rotation(each.index, each.games[::-1]) for each in generator.sample(played, len(played))]
    assert summarise(labels(7), played) == summarise(labels(7), iter(shuffled))


@pytest.mark.slow
def test_ratings_are_those_of_choix_with_a_player_in_several_seats():
    generator, strengths = Random(6), [1, 2, 3]
    tables = [[0, 1, 2, generator.randrange(3)] for _ in range(600)]
    results = [(table, winners(generator, [strengths[player] for player in table], 0)) for table in tables]
    games = [(table[won], table[:won] + table[won + 1 :]) for table, places in results for won in places]
    summary = summarise(labels(3), (rotation(*result) for result in results))
    expected = choix.ilsr_top1(3, games) * ELO_PER_LOGIT
    assert [standing.rating.value for standing in summary.players] == pytest.approx(expected, abs=0.5)


def test_a_player_in_several_seats_is_measured_by_games_and_against_its_par():
    summary = summarise(labels(2), [rotation([0, 1, 1, 1], [0, 1, 2, 3])] * 50)
    lone, many = summary.players
    assert (lone.games, lone.win_rate.value, lone.par) == (200, 0.25, 0.25)
    assert (many.games, many.win_rate.value, many.par) == (200, 0.75, 0.75)
    assert lone.rating.value == pytest.approx(many.rating.value, abs=1e-4)
    assert (lone.style, summary.head_to_head[0].par) == (many.style, 0.25)


def test_head_to_head_and_seats_count_what_happened():
    summary = summarise(labels(3), [rotation([2, 0, 1], [0, 1, 1]), rotation([0, 1, 2], [2, 2, 2])])
    assert [(p.player, p.rival, p.win_rate.wins, p.win_rate.games) for p in summary.head_to_head] == [
        (0, 1, 2, 2),
        (0, 2, 2, 6),
        (1, 2, 0, 4),
    ]
    assert [rate.wins for rate in summary.seat_win_rates] == [3, 1, 2]
    assert [standing.player for standing in summary.ranked()] == [2, 0, 1]


def test_an_unfinished_game_is_not_won():
    summary = summarise(labels(3), [rotation([0, 1], [0, None]), rotation([1, 2], [None, None])])
    winner, _, stalled = summary.players
    assert (summary.games, summary.unfinished, winner.unfinished, winner.win_rate.value) == (4, 3, 1, 0.5)
    assert (stalled.games, stalled.win_rate.value, stalled.rating, stalled.style, stalled.steps) == (
        2,
        0,
        None,
        None,
        2000,
    )


def test_a_player_that_never_wins_has_no_floor_and_blurs_no_other_rating():
    played = list(tournament(Random(7), [2, 1, 0], 3, 200))
    first, second, hopeless, absent = (standing.rating for standing in summarise(labels(4), played).players)
    assert (hopeless.low, hopeless.sets_zero, absent) == (None, False, None)
    assert hopeless.value < hopeless.high < second.low
    assert first.value == pytest.approx(-second.value)
    assert first.high - first.low < 40


def test_one_sided_results_bound_only_what_they_can():
    played = [rotation([0, 1], [0, 0]), rotation([1, 2], [0, 0])] * 50
    top, middle, bottom = (standing.rating for standing in summarise(labels(3), played).players)
    assert (top.high, middle.low, middle.high, bottom.low) == (None,) * 4
    assert bottom.high < 0 < top.low


def test_players_that_no_games_connect_are_rated_apart():
    tables = [0, 1], [2, 3], [3, 4], [5, 5]
    summary = summarise(labels(6), [rotation(table, [0, 1]) for table in tables])
    assert [standing.rating and standing.rating.group for standing in summary.players] == [1, 1, 0, 0, 0, None]


def test_no_games_are_no_error():
    summary = summarise(labels(2), [])
    assert (summary.games, summary.seat_win_rates, summary.players[0].win_rate) == (0, (), None)


@pytest.mark.parametrize(
    ("second", "complaint"),
    [
        (rotation([0, 2], [0, 0]), "no label"),
        (rotation([0, 1, 1], [0, 0, 0]), "3 seats"),
        (Rotation(1, rotation([0, 1], [0]).games + rotation([0, 0], [0]).games), "one table"),
    ],
)
def test_rotations_that_do_not_belong_are_refused(second, complaint):
    with pytest.raises(ValueError, match=complaint):
        summarise(labels(2), [rotation([0, 1], [0, 1]), second])


@pytest.mark.slow
def test_a_game_costs_a_few_bytes_as_it_streams_past():
    held, played = [], rotation([0, 1, 2, 3], [0, 1, 2, 3])

    def watched():
        for _ in range(2):
            yield from [played] * 500
            held.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()

    tracemalloc.start()
    summarise(labels(4), watched())
    assert (held[1] - held[0]) / 2000 < 8
