"""A bot whose numbers come from an array is the bot with those numbers in its text."""

import random
import re

import pytest

from catanbot import Bot, compile_bot
from catanbot.formulas.template import scores_by, with_numbers
from catanbot_compiler.syntax.source import without_blanks
from tests.support import conformance
from tests.support.engines import assert_same_values
from tests.support.judging import real_views
from tests.support.sampling import mostly_long

NUMBER = re.compile(r"(?<![\w.])(?:\d+(?:\.\d+)?|\.\d+)")
SHORT = "(2) * vp + count(c in corners where c.open) * (  # 5\n 0) + if(0, 3, 1 * best_spot); robber: 9"


def renumbered(text, rng):
    """Every number, also those that the optimiser would fold, and the text that has them."""
    code = without_blanks(text)
    numbers = {found.start(): rng.choice([0, 1, 2, 0.5, 37]) for found in NUMBER.finditer(code)}
    return numbers, NUMBER.sub(lambda found: f" {numbers[found.start()]} ", code)


@pytest.mark.parametrize("text", mostly_long([SHORT, *conformance.bots().values()], 20), ids=len)
def test_values_steps_and_moves_are_the_same_in_both_engines(text):
    rng, bot, views = random.Random(text), compile_bot(text), real_views(3)[::30]
    for _ in range(2):
        numbers, written = renumbered(bot.text, rng)
        version, expected = with_numbers(bot, numbers), compile_bot(re.sub(" +", " ", written))
        assert list(map(version.evaluate, views)) == list(map(expected.evaluate, views))
        assert assert_same_values(version, views, rng)
        assert [Bot(version, depth=1, engine="native").decide(view) for view in views] == [
            Bot(expected, depth=1).decide(view) for view in views
        ]


def test_a_batch_is_scored_alike_by_both_engines():
    bot, views = compile_bot("2 * me.likely.ore + 3 * production"), real_views(4)
    versions = [with_numbers(bot, {0: first, 20: 1}) for first in (5, -1)]
    expected = [[version.evaluate(view).value for view in views] for version in versions]
    assert len(views) > 128
    assert scores_by(versions, views, "native") == scores_by(versions, views, "python") == expected
