"""The error for a bot whose bound is over the limit. It points at the costliest walk or call."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.typed_ast import items_of
from catanbot_compiler.cost.bound import Bounds
from catanbot_compiler.diagnostics.errors import Diagnostic
from catanbot_compiler.diagnostics.wording import listing, shorten
from catanbot_compiler.language.builtins import BUILT_IN_VALUES, FIELD_LISTS
from catanbot_compiler.language.prices import MAX_STEPS
from catanbot_compiler.syntax import ast

_MOST_LISTS_NAMED = 5
_MOST_DIGITS = 15


def too_slow(bot: ast.Bot, program: typed_ast.Program, bounds: Bounds) -> Diagnostic:
    part = max(program.parts.values(), key=bounds.of_part)
    # A text without walks or calls has fewer steps than characters, so this bot must have one.
    costliest = _costliest([*(let.body for let in part.lets), part.body], bounds)
    assert costliest is not None
    nest = list(_nest(costliest, program, bounds))
    clauses = [clause for each in nest if isinstance(each, typed_ast.Walk) for clause in each.clauses]
    what = f"call of {shorten(costliest.name)}" if isinstance(costliest, typed_ast.Call) else "walk"
    total, share = bounds.of_part(part), bounds.of_expression(costliest)
    cause = (
        f"{part.name}: could take {_figure(total)} steps, and the limit is {MAX_STEPS:,}. "
        f"This {what} accounts for {'them all' if share == total else _figure(share)}{_lists(clauses)}."
    )
    return Diagnostic("too_slow", _first_character(bot, costliest), cause, " ".join(_fixes(bot, program, nest)))


def _costliest(roots: Iterable[typed_ast.Expression], bounds: Bounds) -> typed_ast.Walk | typed_ast.Call | None:
    return max((each for root in roots for each in _outermost(root)), key=bounds.of_expression, default=None)


def _outermost(expression: typed_ast.Expression) -> Iterator[typed_ast.Walk | typed_ast.Call]:
    if isinstance(expression, typed_ast.Walk | typed_ast.Call):
        yield expression
    else:
        for child in typed_ast.children(expression):
            yield from _outermost(child)


def _nest(
    outermost: typed_ast.Walk | typed_ast.Call, program: typed_ast.Program, bounds: Bounds
) -> Iterator[typed_ast.Walk | typed_ast.Call]:
    """Yields a walk or call, then the costliest one inside it, and so on."""
    current: typed_ast.Walk | typed_ast.Call | None = outermost
    while current:
        yield current
        inside = typed_ast.children(current)
        if isinstance(current, typed_ast.Call):
            inside += (program.functions[current.name].body,)
        current = _costliest(inside, bounds)


def _lists(clauses: list[typed_ast.Clause]) -> str:
    sizes = [f"{_list_name(clause)} ({items_of(clause.source).most})" for clause in clauses[:_MOST_LISTS_NAMED]]
    if len(clauses) > _MOST_LISTS_NAMED:
        sizes.append(f"{len(clauses) - _MOST_LISTS_NAMED} more")
    return f", going through {' x '.join(sizes)}" if sizes else ""


def _fixes(bot: ast.Bot, program: typed_ast.Program, nest: list[typed_ast.Walk | typed_ast.Call]) -> Iterator[str]:
    # The author can change only the walks in the bot's own text.
    own = list(
        takewhile(lambda each: isinstance(each, typed_ast.Walk) or not program.functions[each.name].from_library, nest)
    )
    clauses = [clause for each in own if isinstance(each, typed_ast.Walk) for clause in each.clauses]
    if any(isinstance(call, typed_ast.Call) and call.name == "produces" for call in nest[len(own) : len(own) + 1]):
        yield (
            "produces(r) walks the whole board at each call. Read me.income[r] in its place: "
            "that is a field, which gives pips, 36 to a card a roll, and ignores the robber."
        )
        return
    if not clauses:
        yield "Every call is charged in full. Call the function fewer times, or pass its result on as a parameter."
        return
    if any(clause.test for clause in bot.clauses):
        yield "A where does not lower the count, since every item might pass it."
    if nearby := list(dict.fromkeys(_shorter_lists(clauses))):
        yield f"Walk a shorter list, such as {listing(nearby, 'or')}, or work out once, in a let, what does not change."
    else:
        yield "Walk fewer or shorter lists, or work out once, in a let, what does not change."
    for call in nest:
        if isinstance(call, typed_ast.Call) and call.name in BUILT_IN_VALUES:
            yield f"{call.name} is charged in full, because this bot replaces it or something it calls."
            return


def _shorter_lists(clauses: list[typed_ast.Clause]) -> Iterator[str]:
    """For each walk over the whole board, suggests a list of the same kind on the nearest outer variable."""
    for index, clause in enumerate(clauses[:_MOST_LISTS_NAMED]):
        if isinstance(clause.source, typed_ast.BoardName):
            lists = (
                f"{shorten(outer.variable.name)}.{name}"
                for outer in reversed(clauses[:index])
                for name, items in FIELD_LISTS.get(outer.variable.kind, {}).items()
                if items.kind is clause.variable.kind
            )
            if nearest := next(lists, None):
                yield nearest


def _list_name(clause: typed_ast.Clause) -> str:
    assert isinstance(clause.source, typed_ast.BoardName | typed_ast.Field)
    return clause.source.name


def _first_character(bot: ast.Bot, expression: typed_ast.Expression) -> int:
    """The offset of the expression, inside any brackets around it."""
    return expression.end - len(bot.code[expression.start : expression.end].lstrip("( \n"))


def _figure(steps: int) -> str:
    digits = len(str(steps))
    return f"{steps:,}" if digits <= _MOST_DIGITS else f"about 10^{digits - 1}"
