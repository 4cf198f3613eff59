"""One decision's verdict, in positions whose answer is known."""

import pytest
from msgspec.structs import replace

from catanbot.players.spec import PlayerSpec
from catanbot.reviews.decisions import Step, decisions_in
from catanbot.reviews.verdicts import Contest, judge, settle
from catanbot.reviews.words import words_for_steps
from catanbot_runtime.game.game import Game, play_move
from catanbot_runtime.model import moves
from catanbot_runtime.model.events import Event
from tests.support.games import CITY, Table, cards

GENERAL = PlayerSpec.parse("general")
MISER = PlayerSpec("miser", "100 * victory_points + 10 * development_cards + cards_in_hand")  # it never trades


def close_race(hand, **more):
    """Each seat needs one point, and seat 1 holds a city's cards."""
    pieces = {0: [12, 30], 1: [19, 39]}
    return Table.arranged(2, settlements=pieces, hands={0: hand, 1: CITY}, target=3, **more)


def decisions_of(table, *played):
    games, events = [table.game.copy()], []
    for move in played:
        events.append(Event(table.game.ply, table.game.to_act, move, None))
        play_move(table.game, move)
        games.append(table.game.copy())
    return list(decisions_in(games, events))


def test_passing_up_a_win_loses_nearly_everything_and_is_soon_settled():
    (decision,) = decisions_of(close_race({"grain": 2, "ore": 2, "wool": 4}, max_offers=0), moves.EndTurn())
    verdict = judge(GENERAL, decision, 1, 1024)
    assert (verdict.is_mistake, verdict.topic, verdict.playouts) == (True, "trades", 64)
    assert verdict.alternative == moves.BankTrade(cards(wool=4), cards(ore=1))
    assert verdict.alternative_words[1].startswith("city on ")
    assert verdict.chance + verdict.loss.value == pytest.approx(1)
    assert verdict.loss.low > 0.85


def test_the_winning_move_has_no_verdict():
    (decision,) = decisions_of(close_race(CITY), moves.City(12))
    assert judge(GENERAL, decision, 1, 1024) is None


def test_a_plan_that_the_formula_would_not_finish_is_not_blamed_for_its_first_move():
    hand = {"wool": 4, "lumber": 4, "brick": 4, "grain": 2, "ore": 1}  # or it could buy a card
    table = Table.arranged(2, settlements={0: [12, 30], 1: [19, 39]}, hands={0: hand}, target=4)
    plan = [moves.BankTrade(cards(**{give: 4}), cards(ore=1)) for give in ("wool", "lumber")]
    first, *_ = decisions_of(table, *plan, moves.City(12), moves.EndTurn())
    assert first[-1].move == moves.EndTurn()
    assert judge(MISER, first, 1, 512) is None
    assert judge(MISER, first[:1], 1, 512) is not None


def test_a_move_is_not_blamed_for_the_mistake_that_follows_it():
    hand = {"wool": 4, "lumber": 4, "brick": 4, "grain": 2, "ore": 1}
    table = Table.arranged(2, settlements={0: [12, 30], 1: [19, 39]}, hands={0: hand}, target=4)
    trade, waste = (
        moves.BankTrade(cards(**{give: 4}), cards(**{get: 1})) for give, get in (("wool", "ore"), ("lumber", "wool"))
    )
    lines = decisions_of(table, trade, waste, moves.EndTurn())
    assert [bool(judge(MISER, line, 1, 256)) for line in lines] == [False, False, True]


def test_discards_are_told_together_and_moves_that_read_alike_are_told_apart():
    table = Table.arranged(2, settlements={0: [12], 1: [19]}, hands={0: {"wool": 5, "ore": 3}}, rolled=False, dice=[7])
    thrown = [moves.Discard(resource) for resource in ("wool", "ore", "wool", "wool")]
    line, *_ = decisions_of(table.play(moves.Roll()), *thrown)
    assert words_for_steps(line) == ("discard 3 wool and 1 ore",)
    games = (Game(2, seed) for seed in range(5))
    for view in (game.view(0) for game in games):
        told = [words_for_steps([Step(view, index)]) for index in range(len(view.decision.options))]
        assert len(set(told)) == len(told)


def test_a_line_stops_where_its_seat_learns_something():
    table = Table.arranged(2, settlements={0: [12], 1: [19]}, hands={0: {"wool": 5, "grain": 4, "ore": 4}})
    played = moves.BankTrade(cards(wool=4), cards(ore=1)), moves.BuyCard(), moves.City(12)
    assert [each[-1].move for each in decisions_of(table, *played)] == [played[1], *played[1:]]


def test_a_free_offer_is_not_judged_but_its_answer_is():
    table = Table.arranged(
        2,
        settlements={0: [12, 30], 1: [19, 39]},
        hands={0: {"grain": 2, "ore": 1, "wool": 2}, 1: {"ore": 5, "grain": 2}},
        target=3,
    )
    offer = moves.Offer(give={"wool": 2}, get={"ore": 2})
    answer, closing = decisions_of(table, offer, moves.Accept(), moves.Confirm(1))
    verdict = judge(GENERAL, answer, 1, 256)
    assert (verdict.seat, verdict.alternative, verdict.topic, verdict.is_mistake) == (
        1,
        moves.Decline(),
        "trades",
        True,
    )
    assert verdict.move_words == ("accept seat 0's 2 wool for 2 ore",)
    assert judge(GENERAL, closing, 1, 256) is None


def test_noise_between_equal_moves_is_never_a_mistake():
    """The other move here is the same one with other dice, which is as noisy as two moves can be."""
    table = Table.arranged(2, settlements={0: [12, 30], 1: [19, 39]}, hands={0: {"wool": 4}}, target=4)
    step = decisions_of(table, moves.BankTrade(cards(wool=4), cards(ore=1)))[0][0]
    counters = replace(step.view.position.counters, turn=21)  # a turn's number picks its dice
    twin = step._replace(view=replace(step.view, position=replace(step.view.position, counters=counters)))
    verdicts = [settle(GENERAL, Contest([step], step, twin, 0.0), seed, 256) for seed in range(30)]
    assert max(verdict.loss.value for verdict in verdicts) > 0.04
    assert not any(verdict.is_mistake for verdict in verdicts)
