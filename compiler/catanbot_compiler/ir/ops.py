"""The primitive operations, each a Python template. None can raise, so a pass may work one out early."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeGuard

from catanbot_compiler.ir.nodes import Node, Op, Shape
from catanbot_runtime.abi import NOBODY, TOTAL

FLOAT, FLAG = Shape.FLOAT, Shape.FLAG


@dataclass(frozen=True, slots=True, eq=False)
class Operator:
    template: str
    shape: Shape = Shape.ANY

    def __call__(self, *arguments: Node) -> Op:
        return Op(self, arguments)

    def matches(self, node: Node) -> TypeGuard[Op]:
        return isinstance(node, Op) and node.operator is self


@dataclass(frozen=True, slots=True, eq=False)
class Listing(Operator):
    """A list to walk. `mask` gives the same members as a set of bits, from the same arguments."""

    mask: Operator | None = None
    length: int | None = None  # where it is always the same
    short: bool = False  # quicker to test item by item than to narrow


COMPARISONS = {sign: Operator(f"{{0}} {sign} {{1}}", FLAG) for sign in ("<", "<=", ">", ">=", "==", "!=")}
EQUAL, UNEQUAL, GREATER = COMPARISONS["=="], COMPARISONS["!="], COMPARISONS[">"]
NOT = Operator("not {0}", FLAG)
NONZERO = Operator("{0} != 0", FLAG)
NEGATIVE = Operator("-{0}")
MATHS = {
    "abs": Operator("abs({0})"),
    "floor": Operator("floor({0})", FLOAT),
    "ceil": Operator("-floor(-{0})", FLOAT),
    "round": Operator("floor({0} + 0.5)", FLOAT),
    "sqrt": Operator("sqrt({0}) if {0} > 0 else 0.0", FLOAT),
}

# Sets of hexes, corners or edges.
BIT = Operator("{0} >> {1} & 1", FLAG)
AND = Operator("{0} & {1}")
XOR = Operator("{0} ^ {1}")  # the second is always a subset of the first
COMPLEMENT = Operator("~{0}")
SINGLETON = Operator("1 << {0}")
ALL_IF = Operator("-1 if {0} else 0")
SIZE = Operator("{0}.bit_count()")
LENGTH = Operator("len({0})")
MEMBERS = Listing("indices({0})")

# Packed cards and ratios.
SHIFT = Operator("SHIFTS[{0}]")
COUNT = Operator("{0} >> {1} & 255")
TOTAL_OF = Operator(f"{{0}} & {TOTAL}")

# Seats. Every number under `nobody` reads 0.
OF_SEAT = Operator(f"{{0}}[{{1}}] if {{1}} != {NOBODY} else 0")
IF_SOMEBODY = Operator(f"{{1}} if {{0}} != {NOBODY} else 0")
SEEN_OF_SEAT = Operator(f"{{1}} if {{3}} == {{0}} else {{2}}[{{3}}] if {{3}} != {NOBODY} else 0")
PLACES_OF_SEAT = Operator(f"{{0}}[{{2}}] if {{2}} != {NOBODY} else {{1}}")
LEADS = Operator("leads({0}, {1})", FLAG)
MINUS = Operator("{0} - {1}")
ORDER = Operator("{0} + 1")

# The board.
OWNER = Operator("{0}[{1}]")
BUILDING = Operator("({0} >> {2} & 1) + ({1} >> {2} & 1)")
HEX_RESOURCE = Operator("{0}.hex_resources[{1}]")
HEXES_OF_RESOURCE = Operator("{0}.resource_hexes_mask[{1}]")

CORNER_EDGES_SET = Operator("{0}.corner_edges_mask[{1}]")
EDGE_ENDS = Listing("{0}.edge_ends[{1}]", mask=Operator("{0}.edge_ends_mask[{1}]"), length=2, short=True)
RESOURCE_LIST = Listing("(0, 1, 2, 3, 4)", length=5)


def flag(node: Node) -> Node:
    return node if node.shape is FLAG else NONZERO(node)
