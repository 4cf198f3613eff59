"""Unfinished and forfeited games: they earn nobody a better figure, and make no equals look different."""

from random import Random
from statistics import fmean

import pytest
from msgspec.structs import replace

from catanbot.players.agents.forfeit import Forfeit
from catanbot.stats.gain import gain_over_par
from catanbot.stats.score import Score, score_of
from catanbot.stats.sequential import SequentialTest
from catanbot.stats.summarise import summarise
from catanbot.tournaments.reports.tables import meetings
from tests.catanbot.stats.simulated import labels, rotation, winners


def stalled(generator, places, odds, whole=False):
    """Each game goes unfinished with these odds, or all of them do together."""
    together = generator.random()
    return [None if (together if whole else generator.random()) < odds else place for place in places]


def forfeited(played, player):
    def spoil(game):
        seat = [each.player for each in game.seats].index(player)
        return replace(game, forfeits=(Forfeit(seat, 0, "crash", "exited"),))

    return replace(played, games=tuple(map(spoil, played.games)))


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
    rates = summary.players[0].win_rate, summary.head_to_head[0].win_rate, sequential(played).rate()
    assert {(rate.wins, rate.games) for rate in rates} == {(9, 16)}
    assert summary.players[0].par == sequential(played).par == 9 / 32


def test_stalling_every_lost_game_improves_no_rate_interval_or_verdict():
    generator = Random(1)
    results = [winners(generator, [2, 3], 0) for _ in range(300)]
    honest = [rotation([0, 1], places) for places in results]
    stalling = [rotation([0, 1], [None if place else 0 for place in places]) for places in results]
    before, after = (summarise(labels(2), played) for played in (honest, stalling))
    assert after.players[0].win_rate == before.players[0].win_rate
    assert after.head_to_head[0].win_rate == before.head_to_head[0].win_rate
    assert not meetings(after)[0][1].is_clear
    assert (sequential(honest).verdict(), sequential(stalling).verdict()) == ("worse", "undecided")
    gains = [gain_over_par([score_of(each.games, 0) for each in played], 0.5) for played in (honest, stalling)]
    assert gains[0].low == gains[1].low < 0


def test_a_bot_that_stalls_its_lost_games_is_rated_below_one_that_wins_more():
    generator, strengths, played = Random(2), [1, 4, 2, 1, 2], []
    for _ in range(1500):
        table = generator.sample(range(5), 2)
        places = winners(generator, [strengths[player] for player in table], 0)
        played.append(rotation(table, [None if 0 in table and table[place] else place for place in places]))
    staller, best, *_ = summarise(labels(5), played).players
    assert staller.rating.high < best.rating.low


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "odds", "whole"), [(2, 0.1, False), (2, 0.6, True), (4, 0.4, False)])
def test_equal_bots_with_many_unfinished_games_are_not_called_different(seats, odds, whole):
    generator, table, found = Random(3), list(range(seats)), []
    for _ in range(200):
        played = [
            rotation(table, stalled(generator, winners(generator, [1] * seats, 0.3), odds, whole)) for _ in range(60)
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
                "par": not first.win_rate.low <= first.par <= first.win_rate.high,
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


@pytest.mark.parametrize("winner", [0, 1, 2, None])
def test_a_forfeit_is_a_loss_for_its_player_and_void_for_the_others_whoever_then_wins(winner):
    played = forfeited(rotation([0, 1, 2], [winner] * 3), player=1)
    assert [score_of(played.games, player) for player in range(3)] == [Score(0, 0), Score(0, 3), Score(0, 0)]
    rival, agent, _ = summarise(labels(3), [played]).players
    assert (rival.win_rate, rival.void, rival.style, rival.steps) == (None, 3, None, 3000)
    assert (agent.win_rate.value, agent.void, agent.style, agent.decisions, agent.steps) == (0, 0, None, 0, 0)


def test_forfeits_do_not_move_the_rivals_rates_and_are_losses_in_the_ratings():
    clean = [rotation([0, 1], [0, 1]), rotation([0, 1], [0, 0]), rotation([0, 1], [1, 1])] * 20
    before = summarise(labels(2), clean)
    after = summarise(labels(2), clean + [forfeited(each, player=1) for each in clean])
    as_losses = summarise(labels(2), clean + [rotation([0, 1], [0, 0])] * 60)
    assert (after.players[0].win_rate, after.players[0].par) == (before.players[0].win_rate, 0.5)
    assert (after.players[1].win_rate, after.players[1].par) == (as_losses.players[1].win_rate, 0.5)
    assert [each.rating for each in after.players] == [each.rating for each in as_losses.players]
    assert (after.seat_win_rates, after.players[1].style) == (before.seat_win_rates, before.players[1].style)


def test_the_others_at_a_table_with_a_broken_agent_are_still_rated_by_their_play():
    generator = Random(5)
    played = [forfeited(rotation([0, 1, 2], winners(generator, [3, 1, 1], 0)), player=2) for _ in range(100)]
    strong, weak, broken = (each.rating for each in summarise(labels(3), played).players)
    assert broken.high < weak.low < weak.high < strong.low
