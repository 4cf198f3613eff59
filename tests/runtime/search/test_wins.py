"""Every player but `random` takes a certain win at once."""

from pathlib import Path

import pytest

import catanbot
from catanbot import Bot, Choice, Game, View, hint, player
from catanbot_runtime.model import moves
from catanbot_runtime.search.wins import winning_options
from tests.support.games import CITY, DEV_CARD, ROAD, SETTLEMENT, TOP, UPPER, Table, decisions, road
from tests.support.judging import won_by

FAULTS = Path(__file__).parents[2] / "faults"
PLAYERS = [name for name in catanbot.bots() if name != "random"]
CONTRARY = "-1000 * victory_points; offer: 1"

# Each is a table of two, with the moves that win there.
WINS = {
    "city": ({"settlements": {0: [0, 10]}, "hands": {0: CITY, 1: ROAD}}, {moves.City(0), moves.City(10)}),
    "settlement": (
        {"settlements": {0: [3, 46]}, "roads": {0: [TOP[:3]]}, "hands": {0: SETTLEMENT}},
        {moves.Settlement(4)},
    ),
    "road": (
        {"settlements": {0: [3], 1: [7]}, "roads": {0: [TOP[:5]], 1: [(3, 7)]}, "hands": {0: ROAD}},
        {road(5, 2), road(5, 9)},
    ),
    "a settlement that cuts the longest road": (
        {
            "settlements": {0: [3], 1: [21]},
            "roads": {1: [UPPER[:7]], 0: [(3, 0, 4, 8, 12, 17), (4, 1)]},
            "hands": {0: SETTLEMENT},
            "target": 4,
        },
        {moves.Settlement(17)},
    ),
    "knight before the roll": (
        {"settlements": {0: [0]}, "knights": {0: 2}, "devs": {0: {"knight": 1}}, "rolled": False},
        {moves.Knight()},
    ),
    "road building": (
        {"settlements": {0: [3]}, "roads": {0: [TOP[:4]]}, "devs": {0: {"road_building": 1}}},
        {moves.RoadBuilding()},
    ),
    "a road before road building": (
        {
            "settlements": {0: [3], 1: [7]},
            "roads": {0: [TOP[:5]], 1: [(3, 7)]},
            "hands": {0: ROAD},
            "devs": {0: {"road_building": 1}},
        },
        {road(5, 2), road(5, 9)},
    ),
    "a deck of nothing but victory points": (
        {
            "settlements": {0: [0, 10]},
            "hands": {0: DEV_CARD},
            "knights": {1: 14},
            "devs": {0: {"road_building": 2, "year_of_plenty": 2, "monopoly": 2}},
        },
        {moves.BuyCard()},
    ),
}


def arranged(name):
    return Table.arranged(2, **{"target": 3, **WINS[name][0]})


@pytest.mark.parametrize("name", WINS)
def test_the_winning_moves_are_found(name):
    view = arranged(name).view
    assert {view.decision.options[index] for index in winning_options(view)} == WINS[name][1]


@pytest.mark.parametrize("name", WINS)
@pytest.mark.parametrize("who", [*PLAYERS, CONTRARY])
def test_a_player_wins_without_a_detour(name, who):
    game, seated = arranged(name).game, Bot(who) if who == CONTRARY else player(who)
    asked = list(decisions(game, seated))
    assert (game.winner, len(asked)) == (0, 3 if name == "road building" else 1)


def test_a_card_that_only_may_win_is_left_to_the_formula():
    view = Table.arranged(2, settlements={0: [0, 10]}, hands={0: DEV_CARD}, target=3).view
    assert moves.BuyCard() in view.decision.options
    assert winning_options(view) == []


def test_nobody_wins_in_special_building():
    table = Table.arranged(5, settlements={1: [0, 20]}, hands={1: CITY}, target=3).play(moves.EndTurn())
    assert moves.City(0) in table.options
    assert winning_options(table.view) == []


def test_a_win_costs_no_steps_and_is_explained():
    bot, view = Bot(CONTRARY, depth=3), arranged("city").view
    explanation = bot.explain(view)
    assert explanation.choice == bot.decide(view) == Choice(explanation.options[0].index, 0, 0, None)
    assert [each.wins for each in explanation.options[:3]] == [True, True, False]
    assert "wins the game" in str(explanation)


@pytest.mark.parametrize("name", ["house-passes-win.json", "hint-skips-win.json"])
def test_positions_in_which_a_win_was_once_missed(name):
    view = View.from_json((FAULTS / name).read_bytes())
    for index in hint(view), player("house").choose(view):
        assert index in won_by(view.deal(0))


@pytest.mark.parametrize("seats", [2, 4, 6])
def test_it_finds_each_move_that_really_ends_the_game(seats):
    found = 0
    for seed in range(3):
        game = Game(seats, seed, target=4, max_offers=0)
        for view in decisions(game, player("random", seed)):
            if view.me.points + view.dev.victory_point and (real := won_by(game)):
                assert winning_options(view) == real
                found += 1
    assert found
