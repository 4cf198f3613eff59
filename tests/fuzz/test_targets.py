"""The targets still run, and their mutations still reach past the readers. This needs no atheris."""

from importlib import import_module
from random import Random

import pytest

from tests.fuzz import TARGETS, protocol


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_seeds_are_both_accepted_and_refused(name):
    target, random = import_module(f"tests.fuzz.{name}"), Random(1)
    seeds = random.choices(target.seeds(), k=40)
    assert any(map(target.check, seeds))
    assert {target.check(target.mutate(seed, random)) for seed in seeds} == {True, False}


@pytest.mark.parametrize(
    "line", [b"\0" * 200, b'{"type": "%s"}' % (b"\x7f" * 9000)], ids=["controls in a reply", "a long request"]
)
def test_what_either_end_quotes_of_a_bad_line_is_short_and_printable(line):
    assert not protocol.check(line + b"\n")
