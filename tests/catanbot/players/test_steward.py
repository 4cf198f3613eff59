"""The house's variant: each further rule, in a situation where the plain house does otherwise."""

import pytest

import catanbot
from catanbot.players.house.plan import Plan
from catanbot.players.house.shrewd import HarbourSiteValues, ShrewdPlan
from catanbot.players.house.sites import SiteValues
from catanbot_runtime.model.cards import CITY_COST
from catanbot_runtime.model.moves import Accept, BuyCard, Decline, EndTurn, Knight, Offer
from tests.support.games import DEV_CARD, ROAD, UPPER, Table, played_out


def moves_of_both(table):
    """The plain house's, and then the steward's."""
    return tuple(table.options[catanbot.player(name).choose(table.view)] for name in ("house", "steward"))


def test_it_blocks_the_rival_whose_hidden_cards_put_it_ahead():
    devs = {0: {"knight": 1}, 2: {"knight": 4}}
    table = Table.arranged(settlements={0: [53], 1: [1, 26], 2: [43]}, devs=devs).play(Knight())
    house, steward = moves_of_both(table)
    assert (house.hex, steward.hex) == (11, 12)  # an 8 of seat 1's, and an 8 of seat 2's


def test_it_counts_the_sites_own_pips_toward_its_harbour():
    board_state, wool_harbour_by_wool, ore_harbour_by_no_ore = Table.arranged().board_state, 42, 10
    worth = HarbourSiteValues(board_state, 0).harbour_worth
    assert worth(wool_harbour_by_wool) > worth(ore_harbour_by_no_ore) == 0
    assert SiteValues(board_state, 0).harbour_worth(wool_harbour_by_wool) == 0


def test_it_plans_on_what_its_harbour_would_give():
    position = Table.arranged(settlements={0: [42]}, hands={0: {"grain": 2, "ore": 1, "wool": 4}}).view.position
    assert Plan(position).wait_for(CITY_COST) > ShrewdPlan(position).wait_for(CITY_COST) == 0


def test_it_takes_the_longest_road_with_cards_that_the_house_would_save():
    table = Table.arranged(settlements={0: [21]}, roads={0: [UPPER[:5]]}, hands={0: ROAD}, max_offers=0)
    house, steward = moves_of_both(table)
    assert house == EndTurn()
    assert table.play(steward).view.me.longest_road


def test_it_buys_a_card_when_one_more_knight_takes_the_army():
    hands = {0: DEV_CARD | {"ore": 2}}
    table = Table.arranged(settlements={0: [12, 19, 39]}, knights={0: 2}, hands=hands, max_offers=0)
    assert moves_of_both(table) == (EndTurn(), BuyCard())


def test_it_gives_the_leader_no_even_trade():
    hands = {0: {"ore": 1}, 1: {"grain": 2, "ore": 2, "wool": 1}}
    table = Table.arranged(settlements={0: [0, 51], 1: [12]}, hands=hands).play(Offer({"ore": 1}, {"wool": 1}))
    assert moves_of_both(table) == (Accept(), Decline())


@pytest.mark.parametrize("seats", [2, 4, 6])
def test_its_games_finish(seats):
    assert played_out(catanbot.Game(seats, seed=0), catanbot.player("house", shrewd=True)).winner is not None
