"""Dealt worlds look the same from the dealing seat, and hide what it cannot see at the true odds."""

import subprocess
import sys
from collections import Counter
from itertools import permutations
from math import sqrt

import pytest

from catanbot.players.random_player import RandomPlayer
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.view import View
from catanbot_runtime.model import moves
from tests.support.games import CITY, DEV_CARD, Table
from tests.support.views import SITUATIONS, game_in, play_on, stages

DEALS = range(3000)
WOOL_FOR_ORE = moves.Offer({"wool": 1}, {"ore": 1})


def assert_odds(samples, weights):
    counts, total = Counter(samples), sum(weights.values())
    assert set(counts) <= set(weights)
    for value, weight in weights.items():
        expected = counts.total() * weight / total
        assert abs(counts[value] - expected) <= 4 * sqrt(expected * (1 - weight / total))


def every_deal(pile, sizes):
    """All the ways to deal a few named cards, as each hand's sorted names."""
    for order in permutations(pile):
        cards = iter(order)
        yield tuple(tuple(sorted(next(cards) for _ in range(size))) for size in sizes)


def names(cards):
    return tuple(sorted(Counter(cards).elements()))


def hands_of(world, *seats):
    return tuple(names(world.view(seat).hand) for seat in seats)


@pytest.mark.parametrize("seats", range(2, 7))
def test_a_dealt_game_shows_the_view_it_was_dealt_from(seats):
    for game in stages(seats, seats, target=6, max_turns=120):
        view = game.view(game.ply % seats)
        # A copy of the state, so that the view is worked out afresh and not handed back.
        assert Game._from_state(view.deal(game.ply)._state).view(view.seat) == view


@pytest.mark.parametrize("situation", SITUATIONS)
def test_a_dealt_game_is_possible_from_every_seat_and_plays_on(situation):
    game = game_in(situation)
    for seat in range(game.seats):
        world = game.view(seat).deal(seat)
        assert world.view(seat) == game.view(seat)
        for plies in (0, 100):
            play_on(world, RandomPlayer(seat), plies)
            for view in map(world.view, range(game.seats)):
                assert View.from_json(view.to_json()) == view


def test_a_deal_depends_on_the_seed_and_the_view_alone():
    view = game_in("confirm").view(0)
    twin = View.from_json(view.to_json())
    played = [play_on(each.deal(seed), RandomPlayer(0), 60).view(1) for each, seed in ((view, 0), (twin, 0), (view, 1))]
    assert played[0] == played[1] != played[2]


def test_a_world_dealt_with_the_games_own_seed_has_other_dice():
    game = Game(3, 5, max_offers=0)
    real, dealt = (play_on(each, RandomPlayer(0), 100) for each in (game.copy(), game.view(0).deal(5)))
    assert real.view(0).rolls != dealt.view(0).rolls


@pytest.mark.parametrize("seed", [None, "7", 1.5, True])
def test_a_seed_is_a_whole_number(seed):
    with pytest.raises(ValueError, match="seed"):
        Game(2, 0).view(0).deal(seed)


HANDS = {0: {"wool": 1, "brick": 1}, 1: {"ore": 2}, 2: {"wool": 2, "grain": 1}, 3: {"ore": 1}}


def test_unseen_cards_go_to_rivals_at_the_true_odds():
    view = Table.arranged(hands=HANDS).view
    dealt = [hands_of(view.deal(seed), 0, 1, 2, 3) for seed in DEALS]
    deals = every_deal(["ore"] * 3 + ["wool"] * 2 + ["grain"], (2, 3, 1))
    assert_odds(dealt, Counter((("brick", "wool"), *deal) for deal in deals))


def test_the_offerer_and_those_who_accepted_hold_their_cards_and_share_the_rest():
    table = Table.arranged(hands=HANDS, current=2).play(WOOL_FOR_ORE, moves.Decline(), moves.Decline(), moves.Accept())
    view = table.game.view(3)
    deals = every_deal(["ore", "wool", "wool", "grain", "brick"], (2, 1, 2))
    fitting = Counter((a, tuple(sorted((*b, "ore"))), tuple(sorted((*c, "wool")))) for a, b, c in deals)
    assert_odds([hands_of(view.deal(seed), 0, 1, 2) for seed in DEALS], fitting)


def test_an_offer_that_few_deals_could_cover_is_still_covered():
    give = {"wool": 6, "grain": 6}
    hands = {0: {"wool": 9, "grain": 9, "ore": 9}, 1: {"wool": 9, "grain": 9, "lumber": 18}}
    game = Table.arranged(3, hands=hands).game
    game.apply(0, moves.Offer(give, {"brick": 1}))
    view = game.view(2)
    assert all(Counter(view.deal(seed).view(0).hand) >= Counter(give) for seed in range(5))


def test_sealed_answers_are_dealt_too():
    hands = {0: {"wool": 1}, 1: {"ore": 1}, 2: {"grain": 1}}
    view = Table.arranged(3, hands=hands).play(WOOL_FOR_ORE, moves.Accept()).game.view(0)
    seen = []
    for seed in DEALS:
        table = Table(view.deal(seed)).play(moves.Decline())
        seen.append((table.hand(1).ore, table.view.accepted))
    assert_odds(seen, {(0, ()): 2, (1, ()): 1, (1, (1,)): 1})


def test_unseen_development_cards_go_to_rivals_and_the_deck_at_the_true_odds():
    view = Table.arranged(3, devs={0: {"knight": 2}, 1: {"knight": 1}}, knights={2: 2}, hands={0: DEV_CARD}).view
    unseen = {"knight": 10, "victory_point": 5, "road_building": 2, "year_of_plenty": 2, "monopoly": 2}
    tables = [Table(view.deal(seed)).play(moves.BuyCard()) for seed in DEALS]
    assert_odds([name for table in tables for name in table.dev(1)], unseen)
    assert_odds([name for table in tables for name in table.view.new_dev], unseen)


def test_a_rival_cannot_play_the_card_it_bought_this_turn():
    view = Table.arranged(3, hands={0: DEV_CARD}).play(moves.BuyCard()).game.view(1)
    for seed in range(30):
        table = Table(view.deal(seed))
        assert table.view.new_dev == table.view.dev
        assert table.move_names == ["end_turn"]


def victory_cards_dealt_to_seat_0(view):
    return [view.deal(seed).view(0).dev.victory_point for seed in DEALS]


def test_a_rival_on_its_own_turn_has_not_already_won():
    table = Table.arranged(3, settlements={0: [0]}, devs={0: {"knight": 3}}, target=3)
    # Three of 25 cards, five of which are points, and at most one point among the three.
    assert_odds(victory_cards_dealt_to_seat_0(table.game.view(1)), {0: 1140, 1: 5 * 190})


def test_a_rival_that_has_won_holds_the_points_it_needed():
    devs = {0: {"victory_point": 2, "knight": 1}}
    table = Table.arranged(3, settlements={0: [0]}, devs=devs, hands={0: CITY}, target=4).play(moves.City(0))
    assert table.game.winner == 0
    assert_odds(victory_cards_dealt_to_seat_0(table.game.view(1)), {2: 10 * 20, 3: 10})


def test_dealing_hands_does_not_need_the_view_class():
    script = "import sys, catanbot_runtime.rules.determinise; sys.exit('catanbot_runtime.game.view' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
