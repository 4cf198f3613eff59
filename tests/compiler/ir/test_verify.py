"""The verifier accepts what the compiler makes, and rejects each kind of malformed IR."""

import random

import pytest

from catanbot_compiler.ir import inputs
from catanbot_compiler.ir import nodes as ir
from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir import types as t
from catanbot_compiler.ir.verify import InvalidIR, verify
from catanbot_compiler.language import builtins
from catanbot_compiler.lower.board import FIELDS
from catanbot_compiler.lower.program import TYPES
from catanbot_compiler.pipeline import analyse
from tests.support import conformance
from tests.support.agreement import assert_well_typed
from tests.support.random_bots import random_bot
from tests.support.sampling import mostly_slow

ONE, X, CORNER = ir.Const(1), ir.Var("x", t.NUMBER), ir.Var("corner", t.CORNER)
CORNERS = op.CORNERS(inputs.LAYOUT)
LOOP = ir.ForEach(CORNER, CORNERS, ONE)
PAIR = ir.Function("pair", (), ir.Tuple([ONE, inputs.ME]))
Y = X.fresh(t.NUMBER)

MALFORMED = {
    "a hex in a set of corners": (op.CONTAINS(inputs.OCCUPIED, inputs.ROBBER), "contains takes"),
    "corners and edges": (op.SIZE(op.AND(inputs.OCCUPIED, inputs.EMPTY_EDGES)), "and takes"),
    "a seat against a number": (op.EQUAL(inputs.ME, ONE), "equal takes"),
    "an award's holder as a seat": (op.EQUAL(inputs.LONGEST_ROAD, inputs.ME), "equal takes"),
    "a missing operand": (op.LESS(ONE), "less takes"),
    "arithmetic on cards": (ir.Chain([ONE, inputs.BANK], [ir.Operator.ADD]), "Chain takes"),
    "unlike branches": (ir.If(ONE, ONE, inputs.ME), "If takes"),
    "logic on a number": (ir.Logic([inputs.ROLLED, ONE], is_and=True), "Logic takes"),
    "a fractional charge": (ir.BulkCharge(1, ONE, ONE), "BulkCharge takes"),
    "a narrowing binding": (ir.Bind([(ir.Var("flag", t.BOOL), ONE)], ONE), "Bind takes"),
    "a wrong result": (ir.Unpack([X, Y], ir.Call(PAIR), X), "Unpack takes"),
    "a wrong argument": (ir.Call(ir.Function("f", (X,), X), [inputs.ME]), "Call takes"),
    "a fault in a callee": (ir.Call(ir.Function("f", (), op.NOT(inputs.ME))), "not takes"),
    "a wrong item": (ir.Reduce(ir.Reduction.SUM, ir.ForEach(X, CORNERS, X)), "ForEach takes"),
    "a sum of corners": (ir.Reduce(ir.Reduction.SUM, ir.ForEach(CORNER, CORNERS, CORNER)), "ForEach takes"),
    "a reduction with no loop": (ir.Reduce(ir.Reduction.SUM, ONE), "Reduce takes"),
    "a loop with no reduction": (LOOP, "returns stream"),
    "a loop in a variable": (
        ir.Bind([(loop := ir.Var("loop", t.STREAM), LOOP)], ir.Reduce(ir.Reduction.SUM, loop)),
        "holds a",
    ),
    "an index out of range": (op.HEX_PIPS(inputs.BOARD, ir.Const(30, t.HEX)), "not a constant of type hex"),
    "a use before the binding": (ir.Bind([(X, Y), (Y, ONE)], X), "not yet bound"),
    "an unbound variable": (X, "nothing binds"),
    "a seat as the score": (inputs.ME, "returns seat"),
}


@pytest.mark.parametrize(("body", "message"), MALFORMED.values(), ids=MALFORMED)
def test_malformed_ir_is_rejected(body, message):
    with pytest.raises(InvalidIR, match=message):
        verify([ir.Function("score", (), body)])


@pytest.mark.parametrize("row", mostly_slow(conformance.accepted(), 4), ids=conformance.row_id)
def test_conformance_bots_are_well_typed_after_every_pass(row):
    assert_well_typed(analyse(row.text))


@pytest.mark.parametrize("seed", mostly_slow(range(5000, 5100), 10))
def test_random_bots_are_well_typed_after_every_pass(seed):
    assert_well_typed(analyse(random_bot(random.Random(seed))))


@pytest.mark.parametrize(
    "read", [each for each in vars(inputs).values() if isinstance(each, inputs.Input)], ids=lambda read: read.hint
)
def test_an_input_is_a_field_or_is_defined_by_fields(read):
    for each in filter(None, [read, read.mine]):
        assert all(field.path or field is inputs.ME for field in (each.definition or each).free)
        verify([ir.Function("score", (), op.EQUAL(each, each.definition or each))])


def test_each_field_is_lowered_to_the_type_of_its_kind():
    for owner, fields in builtins.FIELDS.items():
        assert fields.keys() == FIELDS[owner].keys()
        for name, kind in fields.items():
            items = builtins.FIELD_LISTS.get(owner, {}).get(name)
            expected = t.list_of(TYPES[items.kind]) if items else TYPES[kind]
            assert t.fits(FIELDS[owner][name](ir.Var("subject", TYPES[owner])).type, expected), (owner, name)
