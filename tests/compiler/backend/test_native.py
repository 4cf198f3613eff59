"""Machine code against the closures. `tests.benchmarks.engines` compares many more bots."""

import gc
import random
from pathlib import Path

import pytest

from catanbot import Bot, Game, View, compile_bot
from catanbot.engines.choice import kernel_for
from catanbot.formulas.compiling import CompiledBot
from catanbot_compiler.cache import BotCache
from catanbot_runtime.search.evaluator import position_for
from tests.support import conformance
from tests.support.agreement import some_views
from tests.support.engines import assert_same_values
from tests.support.random_bots import random_bot, random_nested_walk
from tests.support.sampling import mostly_long, mostly_slow

pytestmark = pytest.mark.usefixtures("checked_kernel")

SLOW_TO_COMPILE = (Path(__file__).parents[2] / "faults/slow-compile.bot").read_text()


@pytest.mark.parametrize("row", mostly_long(conformance.accepted(), 10), ids=conformance.row_id)
def test_the_conformance_values_and_steps(row):
    compiled, kernel = compile_bot(row.text), kernel_for("native")
    for name, document in conformance.positions().items():
        position = position_for(compiled._formula, View.from_json(document))
        found = [list(kernel.evaluate(compiled._native, position, seat)) for seat in range(position.rules.seats)]
        assert found == row.results[name]


@pytest.mark.parametrize("seed", mostly_slow(range(24), 6))
def test_random_bots(seed):
    rng = random.Random(seed)
    text = random_bot(rng) if seed % 8 else random_nested_walk(rng)
    assert assert_same_values(compile_bot(text), some_views(rng, 3), rng, optimised=seed % 3 > 0)


@pytest.mark.slow
def test_a_bot_with_too_many_loops_for_llvms_optimiser():
    rng = random.Random(0)
    text = "+".join(f"max(c in game.robber.corners: spot(c) * {weight})" for weight in range(100))
    assert assert_same_values(compile_bot(text), some_views(rng, 3), rng)


@pytest.mark.slow
def test_a_bot_that_is_too_large_plays_on_the_closures():
    assert compile_bot(SLOW_TO_COMPILE)._native is None
    view = Game(2, 1).view(0)
    assert Bot(SLOW_TO_COMPILE, engine="native").decide(view) == Bot(SLOW_TO_COMPILE).decide(view)


def test_machine_code_is_freed_when_its_bot_leaves_the_cache():
    cache = BotCache(CompiledBot._of, 1)
    engine = cache.compile("victory_points", None, optimised=True)._native.library._engine
    gc.collect()
    assert not engine.closed
    cache.compile("cards_per_roll", None, optimised=True)
    gc.collect()
    assert engine.closed
