"""The Python for each opcode and input. In a template, `{0}` stands for the first operand."""

from collections.abc import Mapping

from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir import types as t
from catanbot_compiler.ir.inputs import Input
from catanbot_compiler.ir.nodes import Opcode
from catanbot_runtime.abi import DICE_TOTALS, NO_RESOURCE, NO_ROUTE, NOBODY, TOTAL

_SEEN = f"{{1}} if {{3}} == {{0}} else {{2}}[{{3}}] if {{3}} != {NOBODY} else 0"
_TEMPLATES: Mapping[Opcode, str] = {
    op.LESS: "{0} < {1}",
    op.AT_MOST: "{0} <= {1}",
    op.GREATER: "{0} > {1}",
    op.AT_LEAST: "{0} >= {1}",
    op.EQUAL: "{0} == {1}",
    op.UNEQUAL: "{0} != {1}",
    op.NOT: "not {0}",
    op.NONZERO: "{0} != 0",
    op.NEGATE: "-{0}",
    op.ABS: "abs({0})",
    op.SQRT: "sqrt({0}) if {0} > 0 else 0.0",
    op.FLOOR: "floor({0})",
    op.CEIL: "-floor(-{0})",
    op.ROUND: "floor({0} + 0.5)",
    op.REMAINING: "{0} - {1}",
    op.CONTAINS: "{0} >> {1} & 1",
    op.AND: "{0} & {1}",
    op.XOR: "{0} ^ {1}",
    op.COMPLEMENT: "~{0}",
    op.SINGLETON: "1 << {0}",
    op.NONEMPTY: "{0} != 0",
    op.SIZE: "{0}.bit_count()",
    op.MEMBERS: "indices({0})",
    op.LENGTH: "len({0})",
    op.SHIFT: "SHIFTS[{0}]",
    op.COUNT: "{0} >> {1} & 255",
    op.TOTAL: f"{{0}} & {TOTAL}",
    op.SEAT_COUNT: "len({0})",
    op.SEATS: "SEATS[{0}]",
    op.RIVALS: "RIVALS[{0}][{1}]",
    op.OF_ME: "{0}[{1}]",
    op.OF_SEAT: f"{{0}}[{{1}}] if {{1}} != {NOBODY} else 0",
    op.PLACES_OF_SEAT: f"{{0}}[{{2}}] if {{2}} != {NOBODY} else {{1}}",
    op.IF_SOMEBODY: f"{{1}} if {{0}} != {NOBODY} else 0",
    op.SEEN_CARDS: _SEEN,
    op.SEEN_TOTAL: _SEEN,
    op.LEADS: "leads({0}, {1})",
    op.HOLDS: "{0} == {1}",
    op.ORDER: "{0} + 1",
    op.OWNER: "{0}[{1}]",
    op.BUILDING: "({0} >> {2} & 1) + ({1} >> {2} & 1)",
    op.HARBOUR_RATIO: f"3.0 if {{0}} == {NO_RESOURCE} else 2.0",
    op.PIPS: "PIPS[{0}]",
    op.ROADS_TO: f"{{0}}[{{1}}][{{2}}] if {{1}} != {NOBODY} else {NO_ROUTE}",
    op.TIMES_ROLLED: f"{{0}}[{{1}} - {DICE_TOTALS[0]}]",
    op.ALL_RESOURCES: "(0, 1, 2, 3, 4)",
    op.ALL_DICE_TOTALS: "DICE_TOTALS",
    op.INCOMES: "incomes_of({0}, {1}, {2})",
    op.ROAD_DISTANCES: "road_distances_of({0}, {1}, {2}, {3})",
}


def template_of(opcode: Opcode) -> str:
    if opcode not in _TEMPLATES and opcode.operands[0] in (t.LAYOUT, t.BOARD):
        return f"{{0}}.{opcode.name}" + "[{1}]" * (len(opcode.operands) - 1)
    return _TEMPLATES[opcode]


def gives_float(opcode: Opcode) -> bool:
    """Whether the template gives a Python float even when its operands are ints."""
    return opcode.result is t.NUMBER and opcode not in (op.NEGATE, op.ABS)


def field_text(field: Input) -> str:
    """An entry has the parameters `position` and `me`, and keeps the board state in a local."""
    if not field.path:
        return field.hint
    return ".".join(field.path if "board_state" in field.path[:-1] else ("position", *field.path))
