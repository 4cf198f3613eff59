"""Evaluates operations on constants at compile time. Every back end must give the same results at run time."""

import math
import operator
from collections.abc import Callable, Mapping

from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir.nodes import Opcode, Operator
from catanbot_runtime.abi import NOBODY, SHIFTS


def floor(value: float) -> float:
    return value // 1.0 if math.isfinite(value) else value


# The other opcodes always have an operand that depends on the position.
OPCODES: Mapping[Opcode, Callable[..., float]] = {
    op.LESS: operator.lt,
    op.AT_MOST: operator.le,
    op.GREATER: operator.gt,
    op.AT_LEAST: operator.ge,
    op.EQUAL: operator.eq,
    op.UNEQUAL: operator.ne,
    op.NOT: operator.not_,
    op.NONZERO: bool,
    op.NEGATE: operator.neg,
    op.ABS: abs,
    op.FLOOR: floor,
    op.CEIL: lambda value: -floor(-value),
    op.ROUND: lambda value: floor(value + 0.5),
    op.SQRT: lambda value: math.sqrt(value) if value > 0 else 0.0,
    op.SHIFT: SHIFTS.__getitem__,
    op.IF_SOMEBODY: lambda seat, value: value if seat != NOBODY else 0,
    op.ORDER: lambda seat: seat + 1,
}

OPERATORS: Mapping[Operator, Callable[[float, float], float]] = {
    Operator.ADD: operator.add,
    Operator.SUBTRACT: operator.sub,
    Operator.MULTIPLY: operator.mul,
    Operator.DIVIDE: lambda left, right: left / right if right else 0.0,
    Operator.MIN: min,
    Operator.MAX: max,
}
