"""The refusal of a bot that could take too many steps."""

from collections.abc import Iterable, Iterator

from catanbot_compiler import checked, syntax
from catanbot_compiler.bound import Bounds
from catanbot_compiler.errors import Fault
from catanbot_compiler.lists import items_of
from catanbot_compiler.prices import MAX_STEPS
from catanbot_compiler.refusals.wording import listing, shorten
from catanbot_compiler.vocabulary import BUILT_IN_VALUES, FIELD_LISTS

_MOST_LISTS_NAMED = 5
_MOST_DIGITS = 15


def too_slow(bot: syntax.Bot, program: checked.Program, bounds: Bounds) -> Fault:
    part = max(program.parts.values(), key=bounds.of_part)
    # Without walks and calls a text has fewer steps than characters, so there is one to blame.
    dearest = _dearest([*(let.body for let in part.lets), part.body], bounds)
    assert dearest is not None
    nest = list(_nest(dearest, program, bounds))
    clauses = [clause for each in nest if isinstance(each, checked.Walk) for clause in each.clauses]
    what = f"call of {shorten(dearest.name)}" if isinstance(dearest, checked.Call) else "walk"
    total, share = bounds.of_part(part), bounds.of_expression(dearest)
    cause = (
        f"{part.name}: could take {_figure(total)} steps, and the limit is {MAX_STEPS:,}. "
        f"This {what} accounts for {'them all' if share == total else _figure(share)}{_lists(clauses)}."
    )
    return Fault("too_slow", _first_character(bot, dearest), cause, " ".join(_ways_out(bot, nest, clauses)))


def _dearest(roots: Iterable[checked.Expression], bounds: Bounds) -> checked.Walk | checked.Call | None:
    return max((each for root in roots for each in _outermost(root)), key=bounds.of_expression, default=None)


def _outermost(expression: checked.Expression) -> Iterator[checked.Walk | checked.Call]:
    if isinstance(expression, checked.Walk | checked.Call):
        yield expression
    else:
        for child in checked.children(expression):
            yield from _outermost(child)


def _nest(
    outermost: checked.Walk | checked.Call, program: checked.Program, bounds: Bounds
) -> Iterator[checked.Walk | checked.Call]:
    """A walk or call, then the dearest inside it, and so on inward."""
    current: checked.Walk | checked.Call | None = outermost
    while current:
        yield current
        inside = checked.children(current)
        if isinstance(current, checked.Call):
            inside += (program.functions[current.name].body,)
        current = _dearest(inside, bounds)


def _lists(clauses: list[checked.Clause]) -> str:
    sizes = [f"{_list_name(clause)} ({items_of(clause.source).most})" for clause in clauses[:_MOST_LISTS_NAMED]]
    if len(clauses) > _MOST_LISTS_NAMED:
        sizes.append(f"{len(clauses) - _MOST_LISTS_NAMED} more")
    return f", going through {' x '.join(sizes)}" if sizes else ""


def _ways_out(bot: syntax.Bot, nest: list[checked.Walk | checked.Call], clauses: list[checked.Clause]) -> Iterator[str]:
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
        if isinstance(call, checked.Call) and call.name in BUILT_IN_VALUES:
            yield f"{call.name} is charged in full, because this bot replaces it or something it calls."
            return


def _shorter_lists(clauses: list[checked.Clause]) -> Iterator[str]:
    """For each walk of a whole board list, the nearest outer variable's own list of the same things."""
    for index, clause in enumerate(clauses[:_MOST_LISTS_NAMED]):
        if isinstance(clause.source, checked.BoardName):
            lists = (
                f"{shorten(outer.variable.name)}.{name}"
                for outer in reversed(clauses[:index])
                for name, items in FIELD_LISTS.get(outer.variable.kind, {}).items()
                if items.kind is clause.variable.kind
            )
            if nearest := next(lists, None):
                yield nearest


def _list_name(clause: checked.Clause) -> str:
    assert isinstance(clause.source, checked.BoardName | checked.Field)
    return clause.source.name


def _first_character(bot: syntax.Bot, expression: checked.Expression) -> int:
    """Where it starts, inside any brackets around it."""
    return expression.end - len(bot.code[expression.start : expression.end].lstrip("( \n"))


def _figure(steps: int) -> str:
    digits = len(str(steps))
    return f"{steps:,}" if digits <= _MOST_DIGITS else f"about 10^{digits - 1}"
