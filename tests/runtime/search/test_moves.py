"""The usual judgement, one move ahead."""

import hashlib

import pytest

from catanbot import Bot, Game, compile_bot
from catanbot_runtime.model import moves
from catanbot_runtime.rng import word_for
from tests.support.games import Table, cards, road
from tests.support.judging import YARDSTICK, chosen, margin, real_choices, values

CERTAIN = (moves.City, moves.Settlement, moves.EndTurn, moves.BankTrade, moves.Discard, moves.YearOfPlenty)


def test_a_certain_move_is_worth_the_margin_of_the_real_position_after_it():
    checked = 0
    for game in real_choices(4)[::3]:
        view = game.view(game.to_act)
        for move, value in values(YARDSTICK, view).items():
            if isinstance(move, CERTAIN):
                after = margin(YARDSTICK, Table(game.copy()).play(move).game.view(view.seat))
                assert value == (after - margin(YARDSTICK, view) if isinstance(move, moves.Discard) else after)
                checked += 1
    assert checked > 200


def test_the_margin_is_over_the_best_rival():
    table = Table.arranged(3, settlements={0: [0], 1: [10, 20, 53], 2: [47]}, hands={0: {"ore": 4}}, max_offers=0)
    assert set(values("me.points", table.view).values()) == {1 - 3}


def test_a_roll_is_weighed_by_its_odds_and_a_seven_stands():
    table = Table.arranged(2, settlements={0: [0]}, hands={0: {"wool": 9}}, devs={0: {"knight": 1}}, rolled=False)
    assert values("me.hand.total", table.view)[moves.Roll()] == pytest.approx(9 + 3 / 36)


def test_a_bought_card_is_weighed_by_the_cards_not_seen():
    devs = {0: {"victory_point": 1}, 1: {"victory_point": 4}}
    table = Table.arranged(2, hands={0: {"wool": 1, "grain": 1, "ore": 1}}, devs=devs)
    assert values("victory_points", table.view)[moves.BuyCard()] == pytest.approx(1 + 4 / 24)


def test_a_stolen_card_is_weighed_by_what_all_rivals_hold_if_none_is_known():
    hands = {1: {"wool": 1}, 2: {"ore": 1}, 3: {"ore": 1}}
    table = Table.arranged(settlements={1: [0]}, hands=hands, devs={0: {"knight": 1}}).play(moves.Knight())
    assert values("me.hand.ore", table.view)[moves.Robber(0, 1)] == 2 / 3


def test_a_monopolys_haul_follows_from_the_bank():
    table = Table.arranged(3, hands={1: {"ore": 2, "wool": 1}, 2: {"ore": 3}}, devs={0: {"monopoly": 1}})
    assert values("me.hand.ore", table.view)[moves.Monopoly("ore")] == 5


def test_a_knight_is_judged_with_its_best_robber_move():
    table = Table.arranged(2, cities={1: [46]}, devs={0: {"knight": 1}})
    knight = values("cards_per_roll", table.view)[moves.Knight()]
    assert knight == max(values("cards_per_roll", table.play(moves.Knight()).view).values())
    assert knight > margin("cards_per_roll", table.view)


def test_road_building_is_judged_with_both_roads():
    table = Table.arranged(2, settlements={0: [0]}, roads={0: [[0, 3]]}, devs={0: {"road_building": 1}})
    assert values("me.road_length", table.view)[moves.RoadBuilding()] == 3


def test_a_won_game_ends_the_line():
    settings = {"settlements": {0: [0, 10]}, "hands": {0: {"grain": 2, "ore": 2, "wool": 3}}, "max_offers": 0}
    trade, text = moves.BankTrade(cards(wool=3), cards(ore=1)), "game.turn * me.cities"
    assert values(text, Table.arranged(2, **settings).view, depth=3)[trade] == 2
    assert values(text, Table.arranged(2, target=3, **settings).view, depth=3)[trade] == 1


def test_a_win_that_is_two_moves_away_adds_nothing_of_itself():
    hands = {0: {"grain": 2, "ore": 2, "wool": 4}}
    table = Table.arranged(2, settlements={0: [0, 10]}, hands=hands, target=3, max_offers=0)
    assert chosen("me.hand.total", table.view, depth=2) == moves.EndTurn()
    assert chosen("me.hand.total + 1000 * (victory_points >= game.target)", table.view, depth=2).get == {"ore": 1}


def test_the_word_is_the_start_of_a_hash():
    assert word_for(-5, 2, 31) == int(hashlib.sha256(b"-5:2:31").hexdigest()[:8], 16)


def test_ties_are_settled_by_the_word_without_favouring_the_end_of_the_turn():
    view = Table.arranged(settlements={0: [0]}, hands={0: {"lumber": 1, "brick": 1}}, max_offers=0).view
    assert view.decision.options == (road(0, 3), road(0, 4), moves.EndTurn())
    picks = [Bot("1", seed=seed).choose(view) for seed in range(30)]
    assert picks == [word_for(seed, 0, view.ply) % 3 for seed in range(30)]
    assert set(picks) == {0, 1, 2}


def test_each_seat_of_each_position_costs_its_reading_and_its_formula():
    view = Game(3, 0).view(0)
    assert compile_bot("me.points + 1").evaluate(view).steps == 3
    choice = Bot("me.points + 1").decide(view)
    assert (choice.steps, choice.depth, choice.fallback) == (54 * 3 * (250 + 3), 1, None)


def test_a_position_reached_twice_is_charged_once():
    table = Table.arranged(2, settlements={0: [0]}, devs={0: {"road_building": 1}}, max_offers=0)
    # Five lines of two roads lead on from corner 0, but the two that take both its edges end alike.
    assert Bot("1").decide(table.play(moves.RoadBuilding()).view).steps == 4 * 2 * 251


def test_one_option_costs_nothing_and_another_seats_decision_gets_no_answer():
    table = Table.arranged(rolled=False)
    assert Bot(YARDSTICK).decide(table.view).steps == 0
    assert Bot(YARDSTICK).choose(table.game.view(1)) is None
