"""Constant folding and peephole rewrites. Each takes a node whose children are already folded.

The language cannot tell -0 from 0, so the sign of a zero may change. Nothing is reassociated, and `0 * x` stays,
because `x` may be infinite.
"""

from catanbot_compiler.ir import evaluate, inputs
from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir import types as t
from catanbot_compiler.ir.inputs import KNOWN, ME, mine
from catanbot_compiler.ir.nodes import Chain, Const, If, Logic, Node, Op, Operator, Var, charged, is_atom, uncharged
from catanbot_runtime.abi import NOBODY

_SCALINGS = (Operator.MULTIPLY, Operator.DIVIDE)


def fold(node: Node) -> Node:
    match node:
        case Op():
            return _operation(node)
        case Chain():
            return _chain(node)
        case If():
            return _conditional(node)
        case Logic():
            return _logic(node)
    return node


def is_const(node: Node, value: float) -> bool:
    return isinstance(node, Const) and node.value == value


def _operation(node: Op) -> Node:
    values = [child.value for child in node.children if isinstance(child, Const)]
    if len(values) == len(node.children) and node.opcode in evaluate.OPCODES:
        return Const(evaluate.OPCODES[node.opcode](*values), node.type)
    match node.opcode, node.children:
        case op.OF_SEAT, (Var() as by_seat, seat) if seat is ME:
            return mine(by_seat)
        case op.SEEN_CARDS, (_, _, Var() as totals, seat) if seat is ME:
            return mine(totals)
        case op.SEEN_TOTAL, (_, _, Var() as totals, seat) if seat is ME:
            return op.TOTAL(mine(totals))
        case op.PLACES_OF_SEAT, (Var() as by_seat, unowned, seat) if seat is ME or is_const(seat, NOBODY):
            return mine(by_seat) if seat is ME else unowned
        case op.IF_SOMEBODY, (seat, value) if seat is ME:
            return value
        case op.TOTAL, (Op(opcode=op.SEEN_CARDS, children=(decider, Var() as own, totals, seat)),) if (
            totals is not KNOWN
        ):
            return op.SEEN_TOTAL(decider, inputs.DECIDER_TOTALS[own], totals, seat)
        case op.NOT, (Op(opcode=op.NOT, children=(value,)),):
            return op.to_bool(value)
        case op.NOT, (Op(opcode=op.EQUAL, children=operands),):
            return op.UNEQUAL(*operands)
        case op.NONZERO, (value,):
            return truth(value, node)
        case op.GREATER | op.UNEQUAL, (Op(opcode=op.BUILDING) as value, Const(value=0)):
            return truth(value, node)
        case op.EQUAL | op.UNEQUAL, (left, right):
            if owned := _owned_by(left, right) or _owned_by(right, left):
                return owned if node.opcode is op.EQUAL else op.NOT(owned)
    return node


def truth(value: Node, otherwise: Node) -> Node:
    """A cheap `BOOL` that is true when `value` is, or `otherwise` if there is none."""
    if op.BUILDING.matches(value):
        occupied, _, corner = value.children
        return op.CONTAINS(occupied, corner)
    return value if value.type is t.BOOL else otherwise


def _owned_by(owner: Node, seat: Node) -> Node | None:
    """Rewrites `place.owner == seat` to read only that seat's pieces, and not the owner of every place."""
    if not (op.OWNER.matches(owner) and is_atom(seat)):
        return None
    owners, place = owner.children
    if owners is inputs.CORNER_OWNERS:
        places = op.PLACES_OF_SEAT(inputs.BUILDINGS, op.COMPLEMENT(inputs.OCCUPIED), seat)
    else:
        places = op.PLACES_OF_SEAT(inputs.ROADS, inputs.EMPTY_EDGES, seat)
    return op.CONTAINS(_operation(places), place)


def _chain(chain: Chain) -> Node:
    first, done = chain.children[0], 0
    for sign, operand in zip(chain.operators, chain.children[1:], strict=True):
        if not (isinstance(first, Const) and isinstance(operand, Const)):
            break
        first = Const(evaluate.OPERATORS[sign](first.value, operand.value), Chain((first, operand), [sign]).type)
        done += 1
    rest = zip(chain.operators[done:], chain.children[done + 1 :], strict=True)
    kept = [(sign, operand) for sign, operand in rest if not (sign in _SCALINGS and is_const(operand, 1))]
    if len(kept) == len(chain.operators):
        return chain
    return Chain((first, *(operand for _, operand in kept)), [sign for sign, _ in kept]) if kept else first


def _conditional(node: If) -> Node:
    test, then, otherwise = node.children
    if isinstance(test, Const):
        return then if test.value else otherwise
    (then_steps, then), (other_steps, otherwise) = uncharged(then), uncharged(otherwise)
    common = min(then_steps, other_steps)
    return charged(common, If(test, charged(then_steps - common, then), charged(other_steps - common, otherwise)))


def _logic(node: Logic) -> Node:
    """Drops the leading operands that are constant."""
    steps = 0
    for place, operand in enumerate(node.children):
        price, operand = uncharged(operand)
        steps += price
        rest = node.children[place + 1 :]
        if not rest or (isinstance(operand, Const) and bool(operand.value) != node.is_and):
            return charged(steps, operand)
        if not isinstance(operand, Const):
            return charged(steps, node.rebuilt((operand, *rest))) if place else node
    raise AssertionError("the last operand always returns")
