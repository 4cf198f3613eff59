"""Outlines the terms of an entry that read the same inputs into one function, which a back end can cache.

A trade leaves the board-only terms unchanged, and a robber move the hand-only ones. The function returns each term
separately, and the entry combines them in the order written, so rounding is unchanged.
"""

from collections.abc import Callable, Iterable

from catanbot_compiler.ir import inputs
from catanbot_compiler.ir.inputs import Volatility, mine, volatility
from catanbot_compiler.ir.nodes import Bind, Call, Chain, Function, Node, Reduce, Tuple, Unpack, Var, bind_live, is_atom

_LEAST_WORK = 12  # below this, a cache look-up costs more than it saves
_MOST_SPECULATED_WORK = 200  # in total, for terms hoisted out of branches that may not run
_MOST_TERMS = 64

_MY_HAND = (mine(inputs.RIVAL_CARDS), mine(inputs.RATIOS))
_OF_BUILDINGS = (inputs.BUILDINGS, inputs.CITIES, inputs.RATIOS, inputs.INCOMES)
_MY_INCOME = (inputs.LAYOUT, inputs.BOARD, inputs.ROBBER, *map(mine, _OF_BUILDINGS))
_MY_CARDS = (*_MY_HAND, mine(inputs.RIVAL_DEV_CARDS))


def group_terms(body: Node) -> Node:
    on_board = (read for read in body.free if volatility(read) in (Volatility.GAME, Volatility.BOARD))
    body = _Group(on_board).split(body, "board_terms", "the terms that read only the board", _group_income)
    body = _Group(_MY_HAND).split(body, "hand_terms", "the terms that read only this seat's hand and rates")
    return _Group(_MY_CARDS).split(body, "card_terms", "the terms that read its development cards as well")


def _group_income(board_terms: Node) -> Node:
    """Most new boards differ by a road, which leaves the income terms unchanged."""
    if board_terms.free <= set(_MY_INCOME):
        return board_terms
    note = "the terms that read only its buildings and the robber"
    return _Group(_MY_INCOME).split(board_terms, "income_terms", note)


class _Group:
    """Collects the terms that read only `reads`. A term is `certain` if it is always evaluated."""

    def __init__(self, reads: Iterable[Var]) -> None:
        self._known = set(reads)
        self.terms: list[tuple[Var, Node]] = []
        self._speculation_left = _MOST_SPECULATED_WORK

    def split(self, body: Node, hint: str, note: str, within: Callable[[Node], Node] = lambda terms: terms) -> Node:
        rest = self.without_terms(body, certain=True)
        wanted = [variable for variable, _ in self.terms if variable in rest.free]
        if not wanted or sum(term.work for _, term in self.terms) < _LEAST_WORK + len(wanted):
            return body
        terms = Function(hint, (), within(bind_live(self.terms, Tuple(wanted))), note)
        return Unpack(wanted, Call(terms), rest)

    def _takes(self, term: Node, *, certain: bool) -> bool:
        if not term.free <= self._known or len(self.terms) >= _MOST_TERMS:
            return False
        if certain:
            return True
        if term.charges or term.work > self._speculation_left:
            return False
        self._speculation_left -= term.work
        return True

    def _taken(self, variable: Var, term: Node) -> Var:
        self.terms.append((variable, term))
        self._known.add(variable)
        return variable

    def without_terms(self, node: Node, *, certain: bool) -> Node:
        if is_atom(node) or isinstance(node, Tuple):
            return node
        if self._takes(node, certain=certain):
            return self._taken(Var("term", node.type, user_controlled=True), node)
        match node:
            case Reduce():
                return node
            case Bind():
                return self._without_bound_terms(node, certain=certain)
            case Unpack():
                return node.rebuilt([node.children[0], self.without_terms(node.children[1], certain=certain)])
            case Chain():
                node = self._with_known_start_grouped(node)
        strict = len(node.children) if node.strict is None else node.strict
        children = []
        for place, child in enumerate(node.children):
            children.append(self.without_terms(child, certain=certain and place < strict))
        return node.rebuilt(children)

    def _without_bound_terms(self, node: Bind, *, certain: bool) -> Node:
        kept = []
        for variable, value in node.bindings:
            if self._takes(value, certain=certain):
                self._taken(variable, value)
            else:
                kept.append((variable, self.without_terms(value, certain=certain)))
        return bind_live(kept, self.without_terms(node.body, certain=certain))

    def _with_known_start_grouped(self, chain: Chain) -> Chain:
        """`a + b + c` is `(a + b) + c`, so leading operands that are all in the group make one term."""
        known = next((place for place, child in enumerate(chain.children) if not child.free <= self._known), 0)
        if known < 2:
            return chain
        start = Chain(chain.children[:known], chain.operators[: known - 1])
        return Chain((start, *chain.children[known:]), chain.operators[known - 1 :])
