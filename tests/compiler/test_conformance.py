import json
import struct
from functools import cache

import pytest

from catanbot import View, compile_bot
from tests.support import conformance
from tests.support.sampling import mostly_slow


@cache
def views():
    return {name: View.from_json(json.dumps(position)) for name, position in conformance.positions().items()}


def bits(value, steps):
    return struct.pack(">d", value).hex(), steps


@pytest.mark.parametrize("optimise", [True, False], ids=["optimised", "plain"])
@pytest.mark.parametrize("row", mostly_slow(conformance.accepted(), 2), ids=conformance.row_id)
def test_values_and_steps_match_to_the_bit(row, optimise):
    compiled = compile_bot(row.text, optimise=optimise)
    assert compiled.max_steps == row.max_steps
    for name, expected in row.results.items():
        found = [compiled.evaluate(views()[name], seat) for seat in range(len(expected))]
        assert all(type(result.value) is float and type(result.steps) is int for result in found)
        assert [bits(*result) for result in found] == [bits(*result) for result in expected], name
