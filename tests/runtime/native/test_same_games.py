"""The kernel, with every index checked, against the Python engine. `tests.benchmarks.engines` plays many more."""

import random

import pytest

from catanbot import Bot, Game, View, bots, player
from tests.support import conformance
from tests.support.boards import LINE
from tests.support.engines import assert_same_game, random_table
from tests.support.judging import YARDSTICK, real_choices
from tests.support.sampling import mostly_slow

pytestmark = pytest.mark.usefixtures("checked_kernel")

ALL_PARTS = conformance.bots()["decisions_first_builder"]
COUNTER, RACER = bots()["counter"].text, bots()["racer"].text
# It runs out of steps part of the way through most decisions.
SLOW = YARDSTICK + "+ 0 * (count(a in corners, b in corners) + count(a in edges, b in edges))"


@pytest.mark.parametrize("seed", range(20))
def test_random_play_under_random_rules(seed):
    seats = 2 + seed % 5
    assert_same_game(random_table(seed, seats, max_turns=150), [player("random", seed + seat) for seat in range(seats)])


@pytest.mark.parametrize(
    "case", mostly_slow(list(enumerate(conformance.bots().values())), 12), ids=lambda case: case[0]
)
def test_each_conformance_bot_at_some_table_size_and_depth(case):
    place, text = case
    seats, depth = 2 + place % 5, 1 + place % 4
    # Random rivals are quick, and reach positions that bots avoid.
    players = [Bot(text, place, depth) if seat == place % seats else player("random", seat) for seat in range(seats)]
    assert assert_same_game(random_table(place, seats, max_turns=50), players)[place % seats].steps


@pytest.mark.slow
@pytest.mark.parametrize("seats", range(2, 7))
def test_bots_that_trade_count_cards_and_race_for_sites(seats):
    texts = random.Random(seats).sample([COUNTER, RACER, YARDSTICK, ALL_PARTS] * 2, seats)
    players = [Bot(text, seat, 1 + seat % 2) for seat, text in enumerate(texts)]
    assert_same_game(random_table(seats, seats, target=8, max_offers=2, max_turns=60), players)


@pytest.mark.slow
def test_a_bot_that_runs_out_of_steps_and_one_that_thinks_longer():
    players = [Bot(SLOW, 0, 4), Bot(SLOW, 1, 3, think_longer=True), player("random")]
    usual, longer, _ = assert_same_game(Game(3, 2, max_turns=20), players)
    assert usual.out_of_steps > longer.out_of_steps
    assert longer.steps > 2 * usual.steps


@pytest.mark.slow
def test_games_dealt_from_positions():
    for seed, game in enumerate(real_choices(4)[::25]):
        dealt = game.view(game.to_act).deal(seed)
        assert_same_game(dealt, [Bot(COUNTER), *(player("random", seat) for seat in range(3))])


def test_a_host_lists_an_offer_of_its_own_in_place_of_an_option():
    seats = [{"settlements": [12, 39], "roads": [12, 56]}, {"settlements": [25, 28], "roads": [30, 41]}]
    position = {"board": LINE, "seats": seats, "seat": 0, "dice": 8, "hand": {"ore": 3, "grain": 2}}
    own = {"move": "offer", "give": {"ore": 3}, "get": {"brick": 2}}
    options = [option.to_dict() for option in View.from_json(position).decision.options]
    position["decision"] = {"options": [*options[1:], own]}
    assert Bot(YARDSTICK, engine="native").decide(position) == Bot(YARDSTICK).decide(position)
