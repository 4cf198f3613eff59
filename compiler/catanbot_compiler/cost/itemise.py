"""Splits a part's bound among its lets, functions and walks, which are its cost centres.

This module knows no prices. It runs `Bounds` on a subclass of int that records which centres each sum came from.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, Self

from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.typed_ast import Analysis, descendants
from catanbot_compiler.cost.bound import Bounds
from catanbot_compiler.diagnostics.excerpt import locate
from catanbot_compiler.syntax.source import without_blanks

Sort = Literal["formula", "let", "function", "library", "walk"]
_CostCentre = typed_ast.Part | typed_ast.Let | typed_ast.Function | typed_ast.Walk


@dataclass(frozen=True, slots=True)
class Cost:
    """What one let, function or walk, or the part's own formula, adds to the bound of a part."""

    sort: Sort
    text: str  # its name; for a walk, the author's text on one line
    offset: int | None  # a library function has no place in the bot's text
    line: int | None
    column: int | None
    times: int
    each: int  # for a function, a call without its arguments
    steps: int  # `times * each`
    own: int  # `steps` less the other costs inside it, so that these add up to the part's bound


@dataclass(frozen=True, slots=True)
class PartCosts:
    part: str
    steps: int
    costs: tuple[Cost, ...]


def costs_by_part(analysis: Analysis) -> tuple[PartCosts, ...]:
    """The parts and each one's costs, costliest first. The cheaper branch of an `if` adds nothing."""
    program = analysis.program
    bounds, code = _ItemisedBounds(program), without_blanks(analysis.text)
    parts = []
    for part in program.parts.values():
        steps = int(bounds.of_part(part))
        costs = [_cost(centre, times, bounds, code) for centre, times in _counted(part, bounds)]
        costs.sort(key=lambda cost: -cost.steps)
        parts.append(PartCosts(part.name, steps, tuple(costs)))
    return tuple(sorted(parts, key=lambda part: -part.steps))


class _ItemisedSteps(int):
    """A number of steps, with the centres that it includes directly and how many times it includes each."""

    items: Mapping[_CostCentre, int]

    def __new__(cls, steps: int, items: Mapping[_CostCentre, int]) -> Self:
        itemised = super().__new__(cls, steps)
        itemised.items = items
        return itemised

    def __add__(self, other: int) -> "_ItemisedSteps":
        items = Counter(self.items) + Counter(other.items) if isinstance(other, _ItemisedSteps) else self.items
        return _ItemisedSteps(int(self) + int(other), items)

    def __mul__(self, times: int) -> "_ItemisedSteps":
        return _ItemisedSteps(int(self) * times, {centre: count * times for centre, count in self.items.items()})

    __radd__ = __add__
    __rmul__ = __mul__


class _ItemisedBounds(Bounds):
    """Records the steps of each centre, inner centres before outer ones."""

    def __init__(self, program: typed_ast.Program) -> None:
        self.by_centre: dict[_CostCentre, _ItemisedSteps] = {}
        self._functions = program.functions
        # The author cannot see the library's walks, so they count as their functions' own steps.
        library = (function.body for function in program.functions.values() if function.from_library)
        self._unseen = {expression for body in library for expression in descendants(body)}
        super().__init__(program)

    def of_part(self, part: typed_ast.Part) -> int:
        return self._itemised(part, super().of_part(part))

    def of_let(self, let: typed_ast.Let) -> int:
        return self._itemised(let, super().of_let(let))

    def of_function(self, name: str) -> int:
        return self._itemised(self._functions[name], super().of_function(name))

    def of_expression(self, expression: typed_ast.Expression) -> int:
        steps = super().of_expression(expression)
        if isinstance(expression, typed_ast.Walk) and expression not in self._unseen:
            return self._itemised(expression, steps)
        return steps

    def _itemised(self, centre: _CostCentre, steps: int) -> _ItemisedSteps:
        self.by_centre[centre] = _ItemisedSteps(0, {}) + steps
        return _ItemisedSteps(steps, {centre: 1})


def _counted(part: typed_ast.Part, bounds: _ItemisedBounds) -> Iterator[tuple[_CostCentre, int]]:
    """Yields each centre in the part's bound and how often it counts, outer ones first, in one pass."""
    times: Counter[_CostCentre] = Counter([part])
    for centre, itemised in reversed(bounds.by_centre.items()):
        if times[centre]:
            yield centre, times[centre]
            times.update((itemised * times[centre]).items)


def _cost(centre: _CostCentre, times: int, bounds: _ItemisedBounds, code: str) -> Cost:
    sort, text, offset = _described(centre, code)
    line, column = (None, None) if offset is None else locate(code, offset)
    each = int(itemised := bounds.by_centre[centre])
    own = each - sum(count * int(bounds.by_centre[inner]) for inner, count in itemised.items.items())
    return Cost(sort, text, offset, line, column, times, each, times * each, times * own)


def _described(centre: _CostCentre, code: str) -> tuple[Sort, str, int | None]:
    match centre:
        case typed_ast.Part():
            return "formula", centre.name, centre.body.start
        case typed_ast.Let():
            return "let", centre.variable.name, centre.offset
        case typed_ast.Function():
            return ("library", centre.name, None) if centre.from_library else ("function", centre.name, centre.offset)
        case typed_ast.Walk():
            return "walk", " ".join(code[centre.start : centre.end].split()), centre.start
