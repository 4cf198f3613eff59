"""How a bot that reads `known` and `likely` chooses: with no secret, and with no stale score."""

from dataclasses import replace
from functools import cache

import pytest

from catanbot import Bot, Game, Offer, View, compile_bot, player
from catanbot_runtime.abi import STEP_LIMIT
from catanbot_runtime.model import moves
from catanbot_runtime.rules.chance import SeededChance
from catanbot_runtime.search.evaluator import EMPTY_CACHE
from catanbot_runtime.search.root import RootSearch
from tests.support.games import Table, decisions

# Each count of each seat has a weight of its own. Trades cache rivals' scores apart if a score reads only `me`.
COUNTED = """sum(r in resources: ({0}.known[r] + {0}.likely[r] / 3) / (1 + game.bank[r]))
    + {0}.known.ore + {0}.likely.brick / 2 + {0}.likely.wool / 5"""
OF_ME = f"20 * victory_points + ({COUNTED.format('me')}) * me.order"
OF_ALL = f"""fn counted(s: seat) = {COUNTED.format("s")}; score: {OF_ME} + sum(s in rivals: counted(s) * s.order) / 7;
    robber: default + counted(victim); confirm: default + counted(partner)"""


def judged(formula, view, depth, earlier=None):
    search = RootSearch(formula, view, seed=0, limit=STEP_LIMIT, earlier=earlier)
    return (search.choose(depth, player("house")), search.ranks, search.offer_ranks), search.evaluator.cache


def after_an_unseen_steal(seed):
    """Seat 2 robs seat 1 of its ore or its brick, and the turn comes round to seat 0."""
    hands = {0: {"wool": 1, "grain": 2, "ore": 1}, 1: {"ore": 1, "brick": 1}, 2: {"wool": 2}}
    devs = {0: {"monopoly": 1, "knight": 1}, 2: {"knight": 1}}
    table = Table.arranged(3, settlements={0: [0], 1: [10], 2: [46]}, hands=hands, devs=devs, current=2)
    table.game.apply(2, Offer({"wool": 2}, {"ore": 1, "brick": 1}))
    table.play(moves.Decline(), moves.Accept(), moves.Cancel(), moves.Knight())
    table.game._state.chance = SeededChance(seed)
    return table.play(moves.Robber(2, 1), moves.EndTurn())


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
def test_the_card_of_an_unseen_steal_changes_no_value(depth):
    by_card = {table.hand(1): table for table in map(after_an_unseen_steal, range(8))}
    one, other = by_card.values()
    formula = compile_bot(OF_ALL)._formula
    assert [seat.known for seat in one.view.seats[1:]] == [{}, {"wool": 2}]
    for move in moves.Knight(), moves.Robber(9, None), None:
        assert one.view == other.view
        assert judged(formula, one.view, depth)[0] == judged(formula, other.view, depth)[0]
        if move:
            one.play(move), other.play(move)


@cache
def games(seats):
    """Copies of a game at its choices, once a steal has left some card unplaced."""
    game = Game(seats, 4, max_turns=8 * seats)
    return [
        game.copy()
        for view in decisions(game, player("house"))
        if len(view.decision.options) > 1 and any(seat.known.total < seat.hand.total for seat in view.seats)
    ]


@pytest.mark.parametrize(("seats", "depth"), [(4, 4), (5, 3), (4, 2), (6, 1)])
@pytest.mark.slow
def test_other_secrets_and_a_trip_through_json_change_no_value(seats, depth):
    formula, differing = compile_bot(OF_ALL)._formula, 0
    for game in games(seats)[::5]:
        view = game.view(game.to_act)
        twin = view.deal(game.ply)
        twin._cached_view = None  # so that its view is made from its own secrets
        differing += any(twin.view(seat).hand != game.view(seat).hand for seat in range(seats))
        expected, _ = judged(formula, view, depth)
        for same in twin.view(view.seat), View.from_json(view.to_json()):
            assert judged(formula, same, depth)[0] == expected
    assert differing


@pytest.mark.parametrize("text", [OF_ME, OF_ALL], ids=["its own counts", "every seat's"])
@pytest.mark.slow
def test_no_cached_score_is_stale(text):
    formula, latest, kinds = compile_bot(text)._formula, {}, set()
    plain = compile_bot(text, optimise=False)._formula
    uncached = replace(plain, rival_cache_key=lambda position: position, reads_other_hands=True)
    for game in games(4):
        view = game.view(game.to_act)
        found, latest[view.seat] = judged(formula, view, 2, latest.get(view.seat, EMPTY_CACHE))
        assert found[1:] == judged(uncached, view, 2)[0][1:]
        kinds.add(view.decision.kind)
    assert kinds >= {"turn", "robber", "answer", "confirm"}


def test_a_bot_tells_apart_two_views_that_differ_only_in_their_counts():
    def knowing(ore_holder):
        hands = {0: {"grain": 1}, ore_holder: {"ore": 1}, 3 - ore_holder: {"wool": 1}}
        table = Table.arranged(3, settlements={1: [0], 2: [8]}, hands=hands, devs={0: {"knight": 1}})
        answers = (moves.Accept() if seat == ore_holder else moves.Decline() for seat in (1, 2))
        return table.play(Offer({"grain": 1}, {"ore": 1}), *answers, moves.Cancel(), moves.Knight()).view

    bot, views = Bot("me.known.ore"), [knowing(1), knowing(2)]
    assert views[0].position == views[1].position
    assert [view.decision.options[bot.choose(view)].victim for view in views] == [1, 2]
