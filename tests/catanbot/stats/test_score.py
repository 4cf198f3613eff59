"""Unfinished and forfeited games: they earn nobody a better figure, and make no equals look different."""

from random import Random
from statistics import fmean

import pytest
from msgspec.structs import replace

from catanbot.players.agents.forfeit import Forfeit
from catanbot.stats.gain import gain_over_par, paired_gain
from catanbot.stats.score import Score, score_of
from catanbot.stats.sequential import SequentialTest
from catanbot.stats.summarise import summarise
from catanbot.tournaments.reports.tables import caveats, meetings
from tests.catanbot.stats.simulated import labels, rotation, tournament, winners


def stalled(generator, places, odds, whole=False):
    """Each game goes unfinished with these odds, or all of them do together."""
    together = generator.random()
    return [None if (together if whole else generator.random()) < odds else place for place in places]


def forfeited(played, *players):
    def spoil(game):
        seats = [seat for seat, each in enumerate(game.seats) if each.player in players]
        return replace(game, forfeits=tuple(Forfeit(seat, 0, "crash", "exited") for seat in seats))

    return replace(played, games=tuple(map(spoil, played.games)))


def with_points(played, *points):
    """`points` has each player's, for every game."""

    def scored(game):
        return replace(game, seats=tuple(replace(seat, points=points[seat.player]) for seat in game.seats))

    return replace(played, games=tuple(map(scored, played.games)))


def stalled_when_behind(generator, played, odds):
    """Player 0 stalls the games that it would lose, in which the would-be winner leads on points."""

    def stall(game):
        if game.victor == 0 or all(seat.player for seat in game.seats) or generator.random() >= odds:
            return game
        seats = tuple(replace(seat, points=7 + (place == game.winner)) for place, seat in enumerate(game.seats))
        return replace(game, seats=seats, winner=None)

    return replace(played, games=tuple(map(stall, played.games)))


def scores(rotations, player=0):
    return [score_of(each.games, player) for each in rotations]


def sequential(rotations, player=0, error_rate=0.05):
    test = None
    for each in rotations:
        test = test or SequentialTest(1 / len(each.games), len(each.games), error_rate)
        test.add(score_of(each.games, player))
        if test.verdict() != "undecided":
            break
    return test


def test_nine_wins_and_seven_unfinished_games_are_nine_of_sixteen():
    played = [rotation([0, 1], [0, None])] * 7 + [rotation([0, 1], [0, 0])]
    summary = summarise(labels(2), played)
    rates = summary.players[0].win_rate, sequential(played).rate()
    assert {(rate.wins, rate.games) for rate in rates} == {(9, 16)}
    assert summary.players[0].par == 0.5


@pytest.mark.parametrize("odds", [0.8, 1])
@pytest.mark.parametrize(("strengths", "seats"), [([2, 3], 2), ([1, 4, 2, 1, 2], 2), ([2, 3, 3, 4, 3], 4)])
def test_stalling_lost_games_changes_no_rating_rank_head_to_head_or_lead_over_par(strengths, seats, odds):
    generator = Random(1)
    honest = list(tournament(generator, strengths, seats, 300))
    stalling = [stalled_when_behind(generator, each, odds) for each in honest]
    before, after = (summarise(labels(len(strengths)), played) for played in (honest, stalling))
    assert after.unfinished > 100
    assert [(each.player, each.rating) for each in after.ranked()] == [(s.player, s.rating) for s in before.ranked()]
    assert after.head_to_head == before.head_to_head
    assert (after.players[0].win_rate, after.players[0].par) == (before.players[0].win_rate, before.players[0].par)
    assert ["most points" in " ".join(caveats(summary)) for summary in (before, after)] == [False, True]


def test_stalling_lost_games_raises_no_gain_and_earns_no_verdict():
    generator = Random(1)
    honest, original = ([rotation([0, 1], winners(generator, [2, 3], 0)) for _ in range(300)] for _ in range(2))
    stalling = [stalled_when_behind(generator, each, 0.8) for each in honest]
    assert (sequential(honest).verdict(), sequential(stalling).verdict()) == ("worse", "undecided")
    for gain in (lambda new: gain_over_par(new, 0.5), lambda new: paired_gain(new, scores(original))):
        before, after = gain(scores(honest)), gain(scores(stalling))
        assert (after.value, after.low) == (before.value, before.low)


def test_a_paired_gain_is_not_clear_if_only_unfinished_games_set_two_bots_apart():
    generator = Random(2)
    results = [winners(generator, [1, 1], 0) for _ in range(300)]
    whole = scores(rotation([0, 1], places) for places in results)
    cut = scores(rotation([0, 1], stalled(generator, places, 0.3)) for places in results)
    for gain in paired_gain(whole, cut), paired_gain(cut, whole):
        assert gain.low < 0 < gain.high
        assert abs(gain.value) > 0.1


@pytest.mark.parametrize(("points", "leader"), [((5, 6, 4), 1), ((6, 6, 4), None), ((4, 5, 6), 2)])
def test_an_unfinished_game_has_a_leader_unless_two_players_tie(points, leader):
    game = with_points(rotation([0, 1, 2, 2], [None]), *points).games[0]
    assert (game.victor, game.leader) == (None, leader)


@pytest.mark.slow
@pytest.mark.long
@pytest.mark.parametrize(("seats", "odds", "whole"), [(2, 0.1, False), (2, 0.6, True), (4, 0.4, False)])
def test_equal_bots_with_many_unfinished_games_are_not_called_different(seats, odds, whole):
    generator, table, found = Random(3), list(range(seats)), []
    for _ in range(200):
        played = [
            with_points(
                rotation(table, stalled(generator, winners(generator, [1] * seats, 0.3), odds, whole)),
                *(generator.randint(5, 9) for _ in table),
            )
            for _ in range(60)
        ]
        summary, gain = (
            summarise(labels(seats), played),
            gain_over_par([score_of(r.games, 0) for r in played], 1 / seats),
        )
        first, truth = summary.players[0], (1 - odds) / seats
        found.append(
            {
                "verdict": sequential(played).verdict() != "undecided",
                "gain": not gain.low <= 0 <= gain.high,
                "head to head": meetings(summary)[0][1].is_clear,
                "rate": not first.win_rate.low <= truth <= first.win_rate.high,
                "rating": not first.rating.low <= 0 <= first.rating.high,
            }
        )
    errors = {name: fmean(each[name] for each in found) for name in found[0]}
    assert max(errors.values()) <= 0.08, errors  # 5%, and two standard errors of 200 trials
    assert min(errors["rate"], errors["rating"]) > 0.01, "the intervals are too wide"


@pytest.mark.parametrize(("strengths", "verdict"), [([3, 1], "better"), ([1, 3], "worse")])
def test_a_real_edge_is_found_in_spite_of_some_unfinished_games(strengths, verdict):
    generator = Random(4)
    played = (rotation([0, 1], stalled(generator, winners(generator, strengths, 0), 0.1)) for _ in range(200))
    assert sequential(played).verdict() == verdict


@pytest.mark.parametrize(
    ("forfeiters", "winner", "victor", "leader"),
    [
        ([1], 0, 0, 0),
        ([1], 1, 2, 2),
        ([1], None, None, 2),
        ([1, 2], 1, 0, 0),
        ([1, 2], None, 0, 0),
        ([0, 1, 2], 1, None, None),
    ],
)
def test_a_forfeiter_loses_and_the_game_counts_for_everyone(forfeiters, winner, victor, leader):
    played = forfeited(with_points(rotation([0, 1, 2], [winner] * 3), 4, 9, 6), *forfeiters)
    assert {(game.victor, game.leader) for game in played.games} == {(victor, leader)}
    for each in summarise(labels(3), [played]).players:
        stayed, wins = each.player not in forfeiters, 3 * (each.player == victor)
        assert score_of(played.games, each.player) == Score(wins, 3, 3 * (stayed and victor is None))
        assert (each.win_rate.wins, each.win_rate.games, each.steps) == (wins, 3, 3000 * stayed)
        assert (each.style is not None) == (stayed and winner is not None)


def test_an_agent_that_crashes_when_it_is_losing_moves_no_rate_or_rating():
    generator = Random(6)
    clean = [rotation([0, 1], winners(generator, [1, 1], 0)) for _ in range(100)]

    def crashing(played):
        spoiled = zip(played.games, forfeited(played, 1).games, strict=True)
        # `house` plays on, and may turn the game around.
        games = (replace(bad, winner=generator.choice([0, 1, None])) if g.victor == 0 else g for g, bad in spoiled)
        return replace(played, games=tuple(games))

    before, after = summarise(labels(2), clean), summarise(labels(2), map(crashing, clean))
    assert after.players[1].forfeits[0].count == before.players[0].win_rate.wins
    for old, new in zip(before.players, after.players, strict=True):
        assert (new.win_rate, new.par, new.rating) == (old.win_rate, old.par, old.rating)
    assert after.head_to_head == before.head_to_head


def test_the_others_at_a_table_with_a_broken_agent_are_still_rated_by_their_play():
    generator = Random(5)
    played = [forfeited(rotation([0, 1, 2], winners(generator, [3, 1, 1], 0)), 2) for _ in range(100)]
    strong, weak, broken = (each.rating for each in summarise(labels(3), played).players)
    assert broken.high < weak.low < weak.high < strong.low
