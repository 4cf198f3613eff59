"""The LLVM code for each opcode and operator."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from llvmlite import ir

from catanbot_compiler.backend.native.values import Place, Value, entry, field
from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir import types as t
from catanbot_compiler.ir.nodes import Opcode, Operator
from catanbot_runtime.abi import DICE_TOTALS, MAX_SEATS, NO_RESOURCE, NOBODY, PIPS, RESOURCES, SHIFTS, TOTAL
from catanbot_runtime.native import codegen
from catanbot_runtime.native.codegen import DOUBLE, INT32, INT64, INT128, POINTER

_ROADS_TO = ir.FunctionType(
    INT32, (INT64.as_pointer(), POINTER, POINTER, POINTER, INT64, INT64)
)  # in Numba's convention
_PIPS_BY_NIBBLE = sum(pips << 4 * total for total, pips in enumerate(PIPS))


class Context(NamedTuple):
    """What every generated function has, beside its own parameters."""

    builder: ir.IRBuilder
    position: Place
    me: ir.Value
    frame: Place


Emitter = Callable[..., Value]  # takes a `Context` and the operands, which have the opcode's operand types


def _compare(sign: str) -> Emitter:
    def emit(c: Context, left: ir.Value, right: ir.Value) -> ir.Value:
        if left.type != DOUBLE:
            return c.builder.icmp_unsigned(sign, left, right)
        return (c.builder.fcmp_unordered if sign == "!=" else c.builder.fcmp_ordered)(sign, left, right)

    return emit


_equal, _unequal, _greater = _compare("=="), _compare("!="), _compare(">")


def _math(c: Context, name: str, value: ir.Value) -> ir.Value:
    return codegen.call_intrinsic(c.builder, f"llvm.{name}.f64", DOUBLE, value)


def _byte(c: Context, cards: ir.Value, shift: ir.Value) -> ir.Value:
    return c.builder.and_(c.builder.lshr(cards, c.builder.and_(shift, INT64(63))), INT64(TOTAL))


def _bit(c: Context, member: ir.Value) -> ir.Value:
    return c.builder.shl(INT128(1), c.builder.zext(c.builder.and_(member, INT64(127)), INT128))


def _seats(c: Context, count: ir.Value) -> ir.Value:
    return c.builder.sub(c.builder.trunc(_bit(c, count), INT64), INT64(1))


def _entry(c: Context, table: Place, index: ir.Value) -> Value:
    return entry(c.builder, table, index)


def _if_somebody(c: Context, seat: ir.Value, value: ir.Value, otherwise: ir.Value) -> ir.Value:
    return c.builder.select(_unequal(c, seat, INT64(NOBODY)), value, otherwise)


def _seen(c: Context, decider: ir.Value, own: ir.Value, rivals: Place, seat: ir.Value) -> ir.Value:
    return c.builder.select(_equal(c, seat, decider), own, _entry(c, rivals, seat))


def _leads(c: Context, points: Place, seat: ir.Value) -> ir.Value:
    builder, own, seats = c.builder, _entry(c, points, seat), field(c.builder, c.position, "rules", "seats")
    is_beaten = beats_one = codegen.BOOL(0)
    for rival in map(INT64, range(MAX_SEATS)):
        theirs = _entry(c, points, rival)
        is_beaten = builder.or_(is_beaten, _greater(c, theirs, own))
        beats_one = builder.or_(beats_one, builder.and_(_greater(c, own, theirs), _greater(c, seats, rival)))
    return builder.and_(beats_one, builder.not_(is_beaten))


def _building(c: Context, occupied: ir.Value, cities: ir.Value, corner: ir.Value) -> ir.Value:
    return c.builder.add(*(c.builder.zext(codegen.has(c.builder, each, corner), INT64) for each in (occupied, cities)))


def _roads_to(c: Context, board_state: Place, seat: ir.Value, corner: ir.Value) -> ir.Value:
    builder = c.builder
    with builder.goto_entry_block():
        result = builder.alloca(INT64)
    seat, corner = (
        builder.select(_greater(c, INT64(type_.limit), value), value, INT64(0))
        for value, type_ in ((seat, t.SEAT), (corner, t.CORNER))
    )
    function = builder.inttoptr(field(builder, c.frame, "roads_to"), _ROADS_TO.as_pointer())
    builder.call(function, (result, POINTER(None), c.frame.address, board_state.address, seat, corner))
    return builder.load(result)


# A table by seat has a zero for `NOBODY`, so most opcodes that read one need no test.
_OPCODES: Mapping[Opcode, Emitter] = {
    op.LESS: _compare("<"),
    op.AT_MOST: _compare("<="),
    op.GREATER: _greater,
    op.AT_LEAST: _compare(">="),
    op.EQUAL: _equal,
    op.UNEQUAL: _unequal,
    op.NOT: lambda c, value: _equal(c, value, value.type(0)),
    op.NONZERO: lambda c, value: _unequal(c, value, value.type(0)),
    op.NEGATE: lambda c, value: c.builder.fneg(value),
    op.ABS: lambda c, value: _math(c, "fabs", value),
    op.SQRT: lambda c, value: _math(c, "sqrt", c.builder.select(_greater(c, value, DOUBLE(0)), value, DOUBLE(0))),
    op.FLOOR: lambda c, value: _math(c, "floor", value),
    op.CEIL: lambda c, value: _math(c, "ceil", value),
    op.ROUND: lambda c, value: _math(c, "floor", c.builder.fadd(value, DOUBLE(0.5))),
    op.REMAINING: lambda c, whole, part: c.builder.sub(whole, part),
    op.CONTAINS: lambda c, members, member: codegen.has(c.builder, members, member),
    op.AND: lambda c, left, right: c.builder.and_(left, right),
    op.XOR: lambda c, left, right: c.builder.xor(left, right),
    op.COMPLEMENT: lambda c, members: c.builder.not_(members),
    op.SINGLETON: _bit,
    op.NONEMPTY: lambda c, members: codegen.is_nonzero(c.builder, members),
    op.SIZE: lambda c, members: codegen.size(c.builder, members),
    op.MEMBERS: lambda c, members: members,
    op.LENGTH: lambda c, members: codegen.size(c.builder, members),
    op.SHIFT: lambda c, resource: c.builder.add(c.builder.mul(resource, INT64(8)), INT64(SHIFTS[0])),
    op.COUNT: _byte,
    op.TOTAL: lambda c, cards: c.builder.and_(cards, INT64(TOTAL)),
    op.SEAT_COUNT: lambda c, _: field(c.builder, c.position, "rules", "seats"),
    op.SEATS: _seats,
    op.RIVALS: lambda c, count, me: c.builder.xor(_seats(c, count), c.builder.trunc(_bit(c, me), INT64)),
    op.OF_ME: _entry,
    op.OF_SEAT: _entry,
    op.PLACES_OF_SEAT: lambda c, table, unowned, seat: _if_somebody(c, seat, _entry(c, table, seat), unowned),
    op.IF_SOMEBODY: lambda c, seat, value: _if_somebody(c, seat, value, INT64(0)),
    op.SEEN_CARDS: _seen,
    op.SEEN_TOTAL: _seen,
    op.LEADS: _leads,
    op.HOLDS: _equal,
    op.ORDER: lambda c, seat: c.builder.add(seat, INT64(1)),
    op.OWNER: _entry,
    op.BUILDING: _building,
    op.HARBOUR_RATIO: lambda c, resource: c.builder.select(
        _equal(c, resource, INT64(NO_RESOURCE)), DOUBLE(3), DOUBLE(2)
    ),
    op.PIPS: lambda c, total: c.builder.and_(
        _byte(c, INT64(_PIPS_BY_NIBBLE), c.builder.mul(total, INT64(4))), INT64(15)
    ),
    op.ROADS_TO: _roads_to,
    op.TIMES_ROLLED: lambda c, rolls, total: _entry(c, rolls, c.builder.sub(total, INT64(DICE_TOTALS[0]))),
    op.ALL_RESOURCES: lambda c: INT64((1 << len(RESOURCES)) - 1),
    op.ALL_DICE_TOTALS: lambda c: INT64(sum(1 << total for total in DICE_TOTALS)),
    op.HARBOURS: lambda c, board: field(c.builder, board, "harbours_mask"),
    # The kernel keeps the incomes up to date, and finds distances when `ROADS_TO` asks.
    op.INCOMES: lambda c, *_: field(c.builder, c.position, "board_state", "incomes"),
    op.ROAD_DISTANCES: lambda c, *_: field(c.builder, c.position, "board_state"),
}

# These give the same for whole numbers as for the doubles that they widen to, and spare the conversion.
TAKE_WHOLE_NUMBERS = frozenset({op.LESS, op.AT_MOST, op.GREATER, op.AT_LEAST, op.EQUAL, op.UNEQUAL, op.NOT, op.NONZERO})


def operation(c: Context, opcode: Opcode, operands: list[Any]) -> Value:
    if opcode in _OPCODES:
        return _OPCODES[opcode](c, *operands)
    table = field(c.builder, operands[0], (opcode.mask or opcode).name)
    return _entry(c, table, operands[1]) if operands[1:] else table


def arithmetic(c: Context, operator: Operator, left: ir.Value, right: ir.Value) -> ir.Value:
    """No instruction has a fast-math flag, so LLVM neither reorders nor fuses them."""
    builder = c.builder
    match operator:
        case Operator.ADD:
            return builder.fadd(left, right)
        case Operator.SUBTRACT:
            return builder.fsub(left, right)
        case Operator.MULTIPLY:
            return builder.fmul(left, right)
        case Operator.DIVIDE:
            return builder.select(_unequal(c, right, DOUBLE(0)), builder.fdiv(left, right), DOUBLE(0))
    return builder.select(_compare("<" if operator is Operator.MIN else ">")(c, right, left), right, left)
