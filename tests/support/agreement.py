"""Checks generated code against the reference interpreter, on the positions of real games."""

import json
from functools import cache

from catanbot import Game, compile_bot, player
from catanbot_compiler.backend.python.memos import LOOK_UP
from catanbot_compiler.ir.verify import verify, verify_body
from catanbot_compiler.lower.program import lower
from catanbot_compiler.optimise.memoise import add_memos
from catanbot_compiler.optimise.passes import optimise
from catanbot_compiler.pipeline import analyse
from catanbot_runtime.abi import NOBODY, PURCHASES
from catanbot_runtime.model.cards import RESOURCE_INDEX, Cards
from catanbot_runtime.search.evaluator import position_for
from tests.support import reference
from tests.support.games import decisions
from tests.support.random_bots import random_values
from tests.support.reference_position import ReferencePosition

TABLES = ((2, "house"), (3, "random"), (4, "house"), (5, "house"), (6, "random"))


@cache
def game_views(seats, name):
    """The acting seat's view at each ply of a game at which the position changed."""
    views = {}
    for view in decisions(
        Game(seats, seats, max_offers=1, max_turns=150, discard_limit=5 + seats), player(name, seed=1)
    ):
        views.setdefault(view.position, view)
    return list(views.values())


@cache
def reference_of(view):
    form = json.loads(view.to_json())
    return form, ReferencePosition(form)


def encoded(name, value):
    """A part's value as the judgement passes it."""
    match name:
        case "give" | "get":
            return Cards.of(value).packed
        case "pays":
            return sum(1 << PURCHASES.index(purchase) for purchase in value)
        case "card":
            return RESOURCE_INDEX[value]
    return NOBODY if value is None else value


def some_views(rng, count):
    """Successive positions, which would expose a stale cache entry, and then a few from all over the same game."""
    views = game_views(*rng.choice(TABLES))
    start = rng.randrange(len(views) - count)
    return views[start : start + count] + rng.sample(views, count // 3)


def assert_well_typed(analysis):
    """Runs the IR's verifier after lowering and after every pass."""
    verify(entries := lower(analysis))
    verify(entries := optimise(entries, after_pass=verify_body))
    verify(add_memos(entries, LOOK_UP))


def assert_agrees(text, views, rng):
    assert_well_typed(analysis := analyse(text))
    program = analysis.program
    builds = compile_bot(text), compile_bot(text, optimise=False)
    for view in views:
        form, table = reference_of(view)
        for seat in {view.seat, rng.randrange(len(form["seats"]))}:
            expected = reference.evaluate(program, table, seat)
            assert expected[1] <= builds[0].max_steps, text
            for compiled in builds:
                assert repr(tuple(compiled.evaluate(view, seat))) == repr(expected), text
        for part in builds[0]._formula.parts:
            values = random_values(rng, part, form)
            expected = reference.evaluate(program, table, view.seat, part, values)
            assert expected[1] <= builds[0].max_steps, text
            arguments = [encoded(name, value) for name, value in values.items()]
            for compiled in builds:
                position = position_for(compiled._formula, view)
                assert repr(compiled._formula.parts[part](position, view.seat, *arguments)) == repr(expected), text
