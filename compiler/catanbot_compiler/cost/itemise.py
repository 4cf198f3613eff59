"""Where a bot's bound comes from: the share of each let, function and walk in each part.

No price is known here. `Bounds` does its usual sums, on numbers that remember what went into them.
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
_Site = typed_ast.Part | typed_ast.Let | typed_ast.Function | typed_ast.Walk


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
    steps: int  # `times` by `each`
    own: int  # `steps` less the other costs inside it, so that these add up to the part's bound


@dataclass(frozen=True, slots=True)
class PartCosts:
    part: str
    steps: int
    costs: tuple[Cost, ...]


def costs_by_part(analysis: Analysis) -> tuple[PartCosts, ...]:
    """The parts, and the costs of each, dearest first. What only the cheaper branch of an `if` holds costs nothing."""
    program = analysis.program
    bounds, code = _ItemisedBounds(program), without_blanks(analysis.text)
    parts = []
    for part in program.parts.values():
        steps = int(bounds.of_part(part))
        costs = [_cost(site, times, bounds.bills[site], bounds, code) for site, times in _worked_out(part, bounds)]
        costs.sort(key=lambda cost: -cost.steps)
        parts.append(PartCosts(part.name, steps, tuple(costs)))
    return tuple(sorted(parts, key=lambda part: -part.steps))


class _Bill(int):
    """A number of steps that knows which sites it pays for directly, and how many times for each."""

    items: Mapping[_Site, int]

    def __new__(cls, steps: int, items: Mapping[_Site, int]) -> Self:
        bill = super().__new__(cls, steps)
        bill.items = items
        return bill

    def __add__(self, other: int) -> "_Bill":
        items = Counter(self.items) + Counter(other.items) if isinstance(other, _Bill) else self.items
        return _Bill(int(self) + int(other), items)

    def __mul__(self, times: int) -> "_Bill":
        return _Bill(int(self) * times, {site: count * times for site, count in self.items.items()})

    __radd__ = __add__
    __rmul__ = __mul__


class _ItemisedBounds(Bounds):
    """Keeps a bill for each site, after those of the sites inside it."""

    def __init__(self, program: typed_ast.Program) -> None:
        self.bills: dict[_Site, _Bill] = {}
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

    def _itemised(self, site: _Site, steps: int) -> _Bill:
        self.bills[site] = _Bill(0, {}) + steps
        return _Bill(steps, {site: 1})


def _worked_out(part: typed_ast.Part, bounds: _ItemisedBounds) -> Iterator[tuple[_Site, int]]:
    """Each site in the part's bound and how often it counts, outer ones first. No call is followed twice."""
    times: Counter[_Site] = Counter([part])
    for site, bill in reversed(bounds.bills.items()):
        if times[site]:
            yield site, times[site]
            times.update((bill * times[site]).items)


def _cost(site: _Site, times: int, bill: _Bill, bounds: _ItemisedBounds, code: str) -> Cost:
    sort, text, offset = _described(site, code)
    line, column = (None, None) if offset is None else locate(code, offset)
    each = int(bill)
    own = each - sum(count * int(bounds.bills[inner]) for inner, count in bill.items.items())
    return Cost(sort, text, offset, line, column, times, each, times * each, times * own)


def _described(site: _Site, code: str) -> tuple[Sort, str, int | None]:
    match site:
        case typed_ast.Part():
            return "formula", site.name, site.body.start
        case typed_ast.Let():
            return "let", site.variable.name, site.offset
        case typed_ast.Function():
            return ("library", site.name, None) if site.from_library else ("function", site.name, site.offset)
        case typed_ast.Walk():
            return "walk", " ".join(code[site.start : site.end].split()), site.start
