"""The test support is itself tested: the reference interpreter against the conformance data, and the random bots."""

import random

import pytest

from catanbot_compiler.check import typed_ast
from catanbot_compiler.language.builtins import BOARD_NAMES, FIELDS, PARTS, PRIMITIVES, WALKS
from catanbot_compiler.pipeline import analyse
from tests.support import conformance
from tests.support.random_bots import random_bot, random_values
from tests.support.reference import ReferencePosition, evaluate
from tests.support.sampling import mostly_long


@pytest.fixture(scope="module")
def tables():
    return {name: ReferencePosition(data) for name, data in conformance.positions().items()}


@pytest.fixture(scope="module")
def analyses():
    return [analyse(random_bot(random.Random(seed))) for seed in range(150)]


@pytest.mark.parametrize("row", mostly_long(conformance.accepted(), 20), ids=conformance.row_id)
def test_conformance_to_the_bit(row, tables):
    program = analyse(row.text).program
    for position, results in row.results.items():
        found = [evaluate(program, tables[position], seat) for seat in range(len(results))]
        assert [(value.hex(), steps) for value, steps in found] == [(value.hex(), steps) for value, steps in results]


def test_a_part_reads_its_values(tables):
    text = "1; answer: default + give.total + 10 * get[ore] + 100 * pays.city + partner.order; robber: victim == nobody"
    program = analyse(text).program
    trade = {"default": 0.5, "gain": 0.0, "give": {"wool": 2}, "get": {"ore": 1}, "pays": {"city"}, "partner": 1}
    assert evaluate(program, tables["p03"], 2, "answer", trade) == (114.5, 14)
    assert evaluate(program, tables["p03"], 2, "robber", {"default": 0.0, "hex": 0, "victim": None}) == (1.0, 3)


@pytest.mark.slow
def test_no_evaluation_passes_the_bound(analyses, tables):
    rng = random.Random(0)
    name, largest = max(conformance.positions().items(), key=lambda item: len(item[1]["seats"]))
    for analysis in analyses:
        for part in analysis.program.parts:
            values = random_values(rng, part, largest)
            _, steps = evaluate(analysis.program, tables[name], largest["seat"], part, values)
            assert steps <= analysis.max_steps


@pytest.mark.slow
def test_most_random_scores_vary_by_position(analyses, tables):
    some = list(tables.values())[2:6]
    varying = sum(len({evaluate(each.program, table, 0)[0] for table in some}) > 1 for each in analyses)
    assert varying > 0.7 * len(analyses)


@pytest.mark.slow
def test_random_bots_cover_the_language(analyses):
    programs = [analysis.program for analysis in analyses]
    owners = [(*each.parts.values(), *each.lets, *each.functions.values()) for each in programs]
    pending = [owner.body for group in owners for owner in group if not getattr(owner, "from_library", False)]
    seen = {part for program in programs for part in program.parts}
    while pending:
        node = pending.pop()
        pending.extend(typed_ast.children(node))
        seen.add((node.subject.kind if isinstance(node, typed_ast.Field) else type(node), getattr(node, "name", None)))
    wanted = {
        *PARTS,
        *((kind, field) for kind, fields in FIELDS.items() for field in fields),
        *((typed_ast.BoardName, name) for name in BOARD_NAMES),
        *((typed_ast.Primitive, name) for name in PRIMITIVES),
        *((typed_ast.Walk, name) for name in WALKS),
    }
    assert wanted - seen == set()
