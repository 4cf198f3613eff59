"""The targets still run, and their mutations still reach past the readers. This needs no atheris."""

from importlib import import_module
from random import Random

import pytest

from tests.fuzz import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_seeds_are_both_accepted_and_refused(name):
    target, random = import_module(f"tests.fuzz.{name}"), Random(1)
    seeds = random.choices(target.seeds(), k=40)
    assert any(map(target.check, seeds))
    assert {target.check(target.mutate(seed, random)) for seed in seeds} == {True, False}
