"""The optimiser: general passes, driven by what each expression reads. None changes a bit of a value or a step.

| Pass | Does |
|---|---|
| `simplify` | inlines, unrolls, folds constants, and moves fixed steps outward |
| `narrow` | turns `where` into operations on sets of bits, charged in bulk, and has `localise` shrink what is read |
| `stage` | sets an entry's board-only, income and hand-only terms apart |
| `memoise` | memoises functions and walks under just what they read |
"""

from collections.abc import Sequence

from catanbot_compiler.ir.nodes import Function, in_call_order
from catanbot_compiler.optimise.filter_pushdown import push_down_filters
from catanbot_compiler.optimise.group_terms import group_terms
from catanbot_compiler.optimise.simplify import Simplifier


def optimise(entries: Sequence[Function]) -> list[Function]:
    functions = in_call_order(entries)
    simplifier = Simplifier(functions)
    bodies = {}
    for function in functions:
        body = simplifier.simplify(function.body)
        if body.loops:
            body = simplifier.simplify(push_down_filters(body))
        simplifier.replace_body(function, body)
        bodies[function] = body
    return [entry.with_body(group_terms(bodies[entry])) for entry in entries]
