"""Makes a loop over my pieces read narrower inputs, so that a change elsewhere on the board keeps its cache key."""

from collections.abc import Mapping

from catanbot_compiler.ir import inputs
from catanbot_compiler.ir import ops as op
from catanbot_compiler.ir.inputs import mine
from catanbot_compiler.ir.nodes import Filter, ForEach, Node, Op, Var

_MY_BUILDINGS = mine(inputs.BUILDINGS)
_AT_MY_CORNER: Mapping[Node, Node] = {inputs.OCCUPIED: _MY_BUILDINGS, inputs.ALL_CITIES: mine(inputs.CITIES)}
_ONE_ROAD_AWAY: Mapping[Node, Node] = {inputs.OPEN_CORNERS: inputs.OPEN_NEARBY}


def narrow_inputs(node: Node, item: Var, places: Node) -> Node:
    """Rewrites `node`, given that `item` is a member of `places`."""
    if places is _MY_BUILDINGS:
        return _at_corner(node, item, _AT_MY_CORNER)
    if op.PLACES_OF_SEAT.matches(places) and places.children[0] is inputs.BUILDINGS:
        # These fold to my own pieces if the function is later inlined with `me` as the seat.
        buildings, cities = (op.OF_SEAT(by_seat, places.children[2]) for by_seat in (inputs.BUILDINGS, inputs.CITIES))
        return _at_corner(node, item, {inputs.OCCUPIED: buildings, inputs.ALL_CITIES: cities})
    return _at_ends(node, item) if places is inputs.BUILDABLE_EDGES else node


def interchange_loops(stream: Node, edge: Var, edges: Node) -> Node | None:
    """Turns a loop over the open ends of `edges` into a loop over open corners, of which there are fewer.

    The new stream yields the same values, but in another order and without repeats.
    """
    match stream:
        case ForEach(variable=corner, children=(ends, Filter(children=(test, rest)))) if edge not in rest.free:
            at_ends = op.EDGE_ENDS.matches(ends) and ends.children[1] is edge
            if at_ends and op.CONTAINS.matches(test) and test.children == (inputs.OPEN_NEARBY, corner):
                assert op.CORNER_EDGES.mask is not None
                touches = op.NONEMPTY(op.AND(op.CORNER_EDGES.mask(inputs.LAYOUT, corner), edges))
                return ForEach(corner, op.MEMBERS(inputs.OPEN_NEARBY), Filter(touches, rest))
    return None


def _at_ends(node: Node, edge: Var) -> Node:
    if not (node.loops and edge in node.free):
        return node
    if isinstance(node, ForEach) and op.EDGE_ENDS.matches(ends := node.children[0]) and ends.children[1] is edge:
        return node.rebuilt([ends, _at_corner(node.children[1], node.variable, _ONE_ROAD_AWAY)])
    return node.rebuilt([_at_ends(child, edge) for child in node.children])


def _at_corner(node: Node, corner: Var, narrower: Mapping[Node, Node], *, is_indexed: bool = False) -> Node:
    if is_indexed and node in narrower:
        return narrower[node]
    if node.free.isdisjoint(narrower):
        return node
    if isinstance(node, Op) and node.opcode in (op.CONTAINS, op.BUILDING):
        is_indexed = node.children[-1] is corner
    elif not (op.XOR.matches(node) or op.COMPLEMENT.matches(node)):
        is_indexed = False
    return node.rebuilt([_at_corner(child, corner, narrower, is_indexed=is_indexed) for child in node.children])
