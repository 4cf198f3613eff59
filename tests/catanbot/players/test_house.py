"""The house player: each habit in an arranged situation, and then whole games."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from catanbot.players.house import HousePlayer
from catanbot.players.random_player import RandomPlayer
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.view import View
from catanbot_runtime.model.board import PIPS
from catanbot_runtime.model.moves import (
    Accept,
    BankTrade,
    BuyCard,
    Cancel,
    City,
    Confirm,
    Decline,
    Discard,
    EndTurn,
    Knight,
    Monopoly,
    Offer,
    Robber,
    Roll,
    Settlement,
    YearOfPlenty,
)
from catanbot_runtime.model.turn_state import Decision
from tests.support.games import CITY, DEV_CARD, ROAD, SETTLEMENT, UPPER, Table, cards, decisions, played_out, road

NEARLY_A_CITY = {"grain": 2, "ore": 2}


def house_move(table):
    return table.options[HousePlayer().choose(table.view)]


@pytest.mark.parametrize("seed", range(5))
def test_it_opens_on_a_rich_corner(seed):
    table = Table(Game(4, seed))
    board = table.board_state.board
    pips = [sum(PIPS[board.hex_numbers[hex_]] for hex_ in hexes) for hexes in board.layout.corner_hexes]
    assert pips[house_move(table).corner] >= max(pips) - 2


def test_it_builds_on_the_better_corner():
    assert house_move(Table.arranged(settlements={0: [1, 12]}, hands={0: CITY})) == City(12)
    assert house_move(Table.arranged(roads={0: [(3, 7, 12)]}, hands={0: SETTLEMENT})) == Settlement(12)


def test_with_nowhere_to_settle_it_builds_a_road_to_a_site():
    table = Table.arranged(settlements={0: [0], 1: [1]}, roads={0: [(0, 4)]}, hands={0: ROAD})
    assert house_move(table) == road(4, 8)


def test_with_a_site_it_saves_its_lumber_and_brick():
    table = Table.arranged(settlements={0: [0]}, roads={0: [(0, 4, 8)]}, hands={0: ROAD}, max_offers=0)
    assert house_move(table) == EndTurn()


def test_it_takes_the_longest_road_with_cards_to_spare():
    table = Table.arranged(settlements={0: [21]}, roads={0: [UPPER[:5]]}, hands={0: {"lumber": 2, "brick": 2}})
    assert table.play(house_move(table)).board_state.longest_road == 0


def test_it_buys_a_card_unless_that_would_break_up_a_city():
    assert house_move(Table.arranged(cities={0: [12]}, hands={0: DEV_CARD})) == BuyCard()
    saving = Table.arranged(settlements={0: [12]}, hands={0: NEARLY_A_CITY | {"wool": 1}}, max_offers=0)
    assert house_move(saving) == EndTurn()


def test_it_asks_the_table_for_a_missing_card_and_then_the_bank():
    table = Table.arranged(
        2, settlements={0: [12]}, hands={0: NEARLY_A_CITY | {"wool": 4}, 1: {"ore": 1}}, max_offers=9
    )
    for offer in (Offer({"wool": 1}, {"ore": 1}), Offer({"wool": 2}, {"ore": 1})):
        assert house_move(table) == offer
        table.play(offer, Decline())
    assert house_move(table) == BankTrade(cards(wool=4), cards(ore=1))


def test_it_does_not_ask_for_a_card_that_no_rival_holds():
    table = Table.arranged(settlements={0: [12]}, hands={0: NEARLY_A_CITY | {"wool": 1}, 1: {"brick": 1}})
    assert house_move(table) == EndTurn()


@pytest.mark.parametrize(
    ("give", "get", "target", "answer"),
    [
        pytest.param("ore", "wool", 10, Accept(), id="it completes a city"),
        pytest.param("wool", "ore", 10, Decline(), id="it sets the city back"),
        pytest.param("ore", "wool", 4, Decline(), id="the offerer is about to win"),
    ],
)
def test_answers(give, get, target, answer):
    hands = {0: {give: 1}, 1: NEARLY_A_CITY | {"wool": 1}}
    table = Table.arranged(settlements={1: [12]}, cities={0: [40]}, hands=hands, target=target)
    assert house_move(table.play(Offer({give: 1}, {get: 1}))) == answer


@pytest.mark.parametrize(("target", "move"), [(10, Confirm(2)), (3, Cancel())])
def test_it_closes_with_the_weakest_rival_unless_that_one_is_about_to_win(target, move):
    hands = {0: {"wool": 1}, 1: {"ore": 1}, 2: {"ore": 1}}
    table = Table.arranged(3, cities={1: [12]}, settlements={2: [40]}, hands=hands, target=target)
    assert house_move(table.play(Offer({"wool": 1}, {"ore": 1}), Accept(), Accept())) == move


@pytest.mark.parametrize(("robber", "move"), [(4, Knight()), (18, Roll())])
def test_it_plays_a_knight_before_the_roll_only_to_free_its_hex(robber, move):
    table = Table.arranged(settlements={0: [12]}, devs={0: {"knight": 1}}, robber=robber, rolled=False)
    assert house_move(table) == move


@pytest.mark.parametrize(
    ("card", "move"), [("year_of_plenty", YearOfPlenty(cards(ore=2))), ("monopoly", Monopoly("wool"))]
)
def test_it_plays_cards_for_what_it_lacks_or_for_the_biggest_haul(card, move):
    hands = {0: {"grain": 2, "ore": 1}, 1: {"wool": 3, "brick": 3}, 2: {"wool": 3}}
    assert house_move(Table.arranged(settlements={0: [12]}, hands=hands, devs={0: {card: 1}})) == move


def test_it_robs_the_leader_and_spares_itself():
    table = Table.arranged(
        settlements={0: [18], 1: [26], 2: [12, 51]},
        cities={2: [0]},
        hands={1: {"ore": 1}, 2: {"ore": 1}},
        rolled=False,
        dice=[7],
    )
    assert house_move(table.play(Roll())) == Robber(0, 2)


def test_it_discards_what_its_goal_does_not_need():
    table = Table.arranged(settlements={0: [12]}, hands={0: CITY | {"wool": 3}}, rolled=False, dice=[7]).play(Roll())
    for _ in range(3):
        assert house_move(table) == Discard("wool")
        table.play(Discard("wool"))


@pytest.mark.parametrize("max_offers", [0, 2])
@pytest.mark.parametrize("seats", range(2, 7))
def test_it_finishes_its_games(seats, max_offers):
    games = [played_out(Game(seats, seed, max_offers=max_offers, max_turns=250), HousePlayer()) for seed in range(3)]
    assert None not in [game.winner for game in games]


def test_it_beats_three_random_players():
    players = [HousePlayer(), RandomPlayer(), RandomPlayer(), RandomPlayer()]
    assert [played_out(Game(4, seed), *players).winner for seed in range(20)] == [0] * 20


def test_it_has_a_use_for_every_move():
    player, made = HousePlayer(), Counter()
    for seed in range(4):
        made.update(view.decision.options[player.choose(view)].move for view in decisions(Game(5, seed), player))
    assert len(made) == 18


def test_it_chooses_among_whichever_options_are_listed():
    random, player = Random(0), HousePlayer()
    for view in decisions(Game(5, seed=1, max_turns=80), RandomPlayer()):
        kept = tuple(option for option in view.decision.options if random.random() < 0.5)
        if kept:
            assert player.choose(replace(view, decision=Decision(view.decision.kind, kept))) in range(len(kept))


def test_its_choice_depends_only_on_its_seed_and_the_view():
    player = HousePlayer(3)
    seen = [(view, player.choose(view)) for view in decisions(Game(4, seed=2), player)]
    for view, choice in reversed(seen):
        assert HousePlayer(3).choose(View.from_json(view.to_json())) == choice
    assert any(HousePlayer(4).choose(view) != choice for view, choice in seen)
