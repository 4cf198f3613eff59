"""Runs the passes in order."""

from collections.abc import Callable, Sequence

from catanbot_compiler.ir.nodes import Function, Node, in_call_order
from catanbot_compiler.optimise.filter_pushdown import push_down_filters
from catanbot_compiler.optimise.group_terms import group_terms
from catanbot_compiler.optimise.simplify import Simplifier


def optimise(entries: Sequence[Function], after_pass: Callable[[Node], None] = lambda _: None) -> list[Function]:
    """Optimises callees before their callers, which inline them. `after_pass` gets each body that a pass makes."""
    functions = in_call_order(entries)
    simplifier = Simplifier(functions)
    bodies = {}
    for function in functions:
        after_pass(body := simplifier.simplify(function.body))
        if body.loops:
            after_pass(body := push_down_filters(body))
            after_pass(body := simplifier.simplify(body))
        simplifier.replace_body(function, body)
        bodies[function] = body
    return [entry.with_body(group_terms(bodies[entry])) for entry in entries]
