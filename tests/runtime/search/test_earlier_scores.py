"""A decision copies scores from the seat's last one. That saves time, and nothing else."""

import pickle
from dataclasses import replace

import pytest

from catanbot import Bot, compile_bot, player
from catanbot_runtime.abi import STEP_LIMIT
from catanbot_runtime.model import moves
from catanbot_runtime.search.evaluator import EMPTY_CACHE
from catanbot_runtime.search.root import RootSearch
from tests.support.games import Table, cards
from tests.support.judging import YARDSTICK, real_views

IMPATIENT = "if(game.offers, me.hand.ore - me.hand.wool, me.hand.wool) + game.offers * victory_points"


def decided(formula, view, earlier, *, depth=1, limit=STEP_LIMIT):
    search = RootSearch(formula, view, seed=0, limit=limit, earlier=earlier)
    choice = search.choose(depth, player("house"))
    return (choice, search.ranks, search.offer_ranks), search.evaluator.cache


@pytest.mark.parametrize(
    ("text", "settings"),
    [(YARDSTICK, {"depth": 2}), (YARDSTICK, {"limit": 40_000}), (IMPATIENT, {}), ("vp; offer: game.offers - 0.5", {})],
    ids=["deep", "out of steps", "the score reads offers", "a part reads offers"],
)
@pytest.mark.slow
def test_values_steps_and_choices_are_those_of_a_fresh_decision(text, settings):
    formula, latest = compile_bot(text)._formula, {}
    for view in real_views(4):
        found, latest[view.seat] = decided(formula, view, latest.get(view.seat, EMPTY_CACHE), **settings)
        assert found == decided(formula, view, None, **settings)[0]


def around_a_knight():
    table = Table.arranged(settlements={0: [8], 1: [29]}, hands={1: {"ore": 2}}, devs={0: {"knight": 1}})
    return table.view, table.play(moves.Knight()).view


def around_a_refused_offer():
    table = Table.arranged(2, settlements={0: [8]}, hands={0: {"lumber": 2, "brick": 1}, 1: {"ore": 2}})
    return table.view, table.play(moves.Offer(cards(lumber=1), cards(ore=1)), moves.Decline()).view


@pytest.mark.parametrize("views", [around_a_knight, around_a_refused_offer])
def test_the_seats_own_score_is_not_worked_out_again(views):
    (before, after), formula, scored = views(), compile_bot(YARDSTICK)._formula, []
    counting = replace(formula, score=lambda position, seat: scored.append(seat) or formula.score(position, seat))
    _, earlier = decided(counting, before, EMPTY_CACHE)
    assert 0 in scored
    scored.clear()
    decided(counting, after, earlier)
    assert 0 not in scored


def test_a_bot_given_another_formula_forgets_the_last():
    (before, after), bot = around_a_knight(), Bot(YARDSTICK)
    bot.decide(before)
    bot.compiled = compile_bot("0 - cards_per_roll")
    assert bot.decide(after) == Bot(bot.compiled).decide(after)


def test_a_bot_pickles_without_them():
    bot = Bot(YARDSTICK)
    fresh = pickle.dumps(bot)
    bot.decide(around_a_knight()[0])
    assert pickle.dumps(bot) == fresh
