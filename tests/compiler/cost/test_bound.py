import pytest

from catanbot_compiler.cost.bound import Bounds
from catanbot_compiler.language.prices import MAX_STEPS
from catanbot_compiler.pipeline import analyse
from tests.compiler.refusing import refusal
from tests.support import conformance
from tests.support.sampling import mostly_slow


@pytest.mark.parametrize("row", mostly_slow(conformance.accepted(), 10), ids=conformance.row_id)
def test_conformance(row):
    assert analyse(row.text).max_steps == row.max_steps


def test_lets_functions_and_parts_are_priced_separately():
    program = analyse("fn twice(x) = x + x; let a = twice(1); let b = a * a; score: b; discard: 1 + default").program
    bounds = Bounds(program)
    assert bounds.of_function("twice") == 4
    assert [bounds.of_let(let) for let in program.lets] == [5, 3]
    assert [bounds.of_part(part) for part in program.parts.values()] == [9, 3]
    assert bounds.of_expression(program.parts["score"].body) == 1


def test_the_limit_itself_is_allowed():
    walk = "count(a in edges, b in edges where a.road: -1)"
    padding = "-" * (MAX_STEPS - analyse(walk).max_steps)
    assert analyse(padding + walk).max_steps == MAX_STEPS
    assert "60,001 steps" in refusal(f"-{padding}{walk}").message


def test_a_built_in_value_is_charged_in_full_only_if_a_replacement_reaches_it():
    replaced = "fn short(have, want) = have;"
    assert analyse(f"{replaced} cards_per_roll").max_steps == 1
    assert analyse(f"{replaced} hand_build_progress").max_steps > 1
