"""Puts short keys in front of a score's long ones.

A key made of just what is read survives other seats' moves, but takes long to gather and to hash. Most scores are
asked of a board that was seen a moment ago, and a board keeps its hash. So the board's terms are first looked for
under the board itself, along with what they make with development cards. So is the whole of a long score that reads
other hands, since a trade asks for each rival's again and again; any other score is seldom asked for twice.
"""

from catanbot_compiler.ir.inputs import DECIDER, DECK, RIVAL_DEV_CARDS, is_on_board, mine, origins
from catanbot_compiler.ir.nodes import Call, Function, Node, Unpack, Var, charged, uncharged
from catanbot_compiler.optimise.group_terms import with_more_terms

_LEAST_READS = 10  # of the board; fewer are quicker to gather than a second look-up
_LEAST_WORK = 40  # outside calls; about half of all scores are found, and the others pay for the look-up


def add_shortcuts(score: Function) -> Function:
    body = _with_short_board_key(score.body)
    if DECIDER in body.free and _work_outside_calls(body) >= _LEAST_WORK:
        steps, body = uncharged(body)
        body = charged(steps, _under_tableau(body, "whole_score", "the score, under a short key"))
    return score.with_body(body)


def _with_short_board_key(node: Node) -> Node:
    steps, node = uncharged(node)
    if isinstance(node, Unpack):
        call, rest = node.children
        if sum(bool(origins(read)) for read in call.free) >= _LEAST_READS:
            node = with_more_terms(node, [read for read in rest.free if _is_steady(read)])
            terms, rest = node.children
            node = node.rebuilt([_under_tableau(terms, "on_board", "the board's terms, under a short key"), rest])
        else:
            node = node.rebuilt([call, _with_short_board_key(rest)])
    return charged(steps, node)


def _is_steady(read: Var) -> bool:
    """Whether most of a decision's positions on one board agree in it."""
    return is_on_board(read) or read in (mine(RIVAL_DEV_CARDS), DECK)


def _under_tableau(body: Node, hint: str, note: str) -> Call:
    opens = {read: origins(read) for read in body.free if origins(read)}
    return Call(Function(hint, (), body, note, remembered=True, opens=opens))


def _work_outside_calls(node: Node) -> int:
    work, waiting = 0, [node]
    while waiting:
        node = waiting.pop()
        work += max(1, len(node.children) - 1) if node.children else 0
        waiting += node.children
    return work
