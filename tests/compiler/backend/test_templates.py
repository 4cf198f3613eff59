"""Every opcode has a template, and constant folding gives what the template would give at run time."""

import itertools
import math

import pytest

from catanbot_compiler.backend.python import prelude
from catanbot_compiler.backend.python.emit.code import read_template
from catanbot_compiler.backend.python.emit.module import emit
from catanbot_compiler.backend.python.link import closures_of
from catanbot_compiler.backend.python.templates import gives_float, template_of
from catanbot_compiler.ir import evaluate, ops
from catanbot_compiler.ir import nodes as ir
from catanbot_compiler.ir import types as t

OPCODES = {name: each for name, each in vars(ops).items() if isinstance(each, ir.Opcode)}
NUMBERS = [0.0, -0.0, 0.5, -0.5, 2.5, -7.25, 2.0**53, 1e308, 5e-324, math.inf, -math.inf, math.nan, True, 0, 3]


def samples(type_):
    return NUMBERS if type_ in (t.NUMBER, t.T) else range(min(type_.limit, 20))


@pytest.mark.parametrize("opcode", OPCODES.values(), ids=OPCODES)
def test_a_template_uses_each_operand(opcode):
    assert len(read_template(template_of(opcode)).contexts) == len(opcode.operands)


@pytest.mark.parametrize("opcode", evaluate.OPCODES, ids=lambda opcode: opcode.name)
def test_folding_an_opcode_equals_running_it(opcode):
    template = compile(template_of(opcode).format("a", "b"), "<template>", "eval")
    for operands in itertools.product(*map(samples, opcode.operands)):
        at_run_time = eval(template, dict(prelude.NAMES), dict(zip("ab", operands, strict=False)))
        assert repr(evaluate.OPCODES[opcode](*operands)) == repr(at_run_time), operands
        assert type(at_run_time) is float or not gives_float(opcode)


@pytest.mark.parametrize("operator", ir.Operator)
def test_folding_an_operator_equals_running_it(operator):
    operands = ir.Var("left", t.NUMBER), ir.Var("right", t.NUMBER)
    result = ir.Chain(operands, [operator])
    expected = ir.Var("expected", t.NUMBER)
    checks = ir.Tuple([ops.EQUAL(result, expected), ops.UNEQUAL(result, result)])
    run = closures_of(emit([ir.Function("run", (*operands, expected), checks)]))[0]["run"]
    for left, right in itertools.product(NUMBERS, repeat=2):
        folded = evaluate.OPERATORS[operator](left, right)
        is_equal, is_nan, _ = run(None, 0, left, right, folded)
        assert is_nan if math.isnan(folded) else is_equal, (left, right)
