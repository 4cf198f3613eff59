"""Which numbers of a bot are tuned, and where they stand in its text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import median
from textwrap import shorten
from typing import TypeGuard

from msgspec import Struct

from catanbot_compiler.diagnostics.errors import CompileAbort
from catanbot_compiler.diagnostics.excerpt import locate
from catanbot_compiler.syntax import ast
from catanbot_compiler.syntax.parser import parse
from catanbot_compiler.syntax.source import normalise, scan, without_blanks
from catanbot_runtime.abi import MOST_SLOTS

MARK = "@tune"

LARGEST_COUNT = 24  # of cards, pieces or points: the large bank's cards of one resource
_CONTEXT_WIDTH = 50
_NAME_OR_NUMBER = re.compile(r"[A-Za-z_]\w*|(?P<signs>(?:-\s*)*)(?P<digits>\d+(?:\.\d+)?|\.\d+)")
_MARKED_LINE = re.compile(rf"^(?!```)[^#\n]*#(?:.*\W)?{MARK}\b", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Weight:
    """A number with the sign before it: the 4 of `a - 4 * b` has the value -4."""

    value: float
    start: int  # of its digits
    end: int
    sign: int | None  # the offset of the + or - before it
    sign_is_unary: bool
    context: str
    is_negative: bool  # whether that sign is a minus
    by_form: bool  # whether only its decimal point or its size makes it a weight


class Change(Struct, frozen=True):
    """One tuned number, with the sign before it. The place is that in the original, counting from 1."""

    line: int
    column: int
    context: str  # the innermost product that it is in, or else its line; shortened
    old: float
    new: float


def find_weights(text: str) -> list[Weight]:
    """Every number on the lines whose note says `@tune` or, with no such note, all that are not counts.

    They are in text order. The text is a legal bot's, normalised. Raises `ValueError` if there is nothing to tune.
    """
    bot = parse(scan(text))
    nodes = [node for statement in bot.statements for node in ast.descendants(statement.body)]
    by_place = set(_marked(text, nodes)) or set(_multipliers(bot, nodes))
    numbers = by_place if has_marks(text) else by_place.union(_other_weights(bot, nodes))
    if not numbers:
        raise ValueError(f"it has no multiplier to tune; write one, as in 1 * x, or end a line with # {MARK}")
    if len(numbers) > MOST_SLOTS:
        raise ValueError(
            f"it has {len(numbers):,} numbers to tune, and the most is {MOST_SLOTS:,}; mark some with {MARK}"
        )
    negated = {node.operand for node in nodes if isinstance(node, ast.Negation)}
    # Inner products come later, and so replace the outer ones.
    products = {inner: node for node in nodes if _is_product(node) for inner in ast.descendants(node)}
    return [
        _weight(bot.code, number, number in negated, products.get(number), by_form=number not in by_place)
        for number in sorted(numbers, key=lambda number: number.start)
    ]


def numbers_for(weights: Sequence[Weight], values: Sequence[float]) -> dict[int, float]:
    """By offset, what the digits would have to stand for, with the signs left as they are."""
    return {each.start: -value if each.is_negative else value for each, value in zip(weights, values, strict=True)}


def sizes_of(values: Sequence[float]) -> list[float]:
    """How large each weight is, to scale its steps. A zero counts as the median of the others."""
    size_for_zero = median([abs(value) for value in values if value] or [1.0])
    return [abs(value) or size_for_zero for value in values]


def has_marks(text: str) -> bool:
    return bool(_MARKED_LINE.search(text))


def changes_between(original: str, tuned: str, candidates: Sequence[str] = ()) -> tuple[Change, ...]:
    """Pairs up the numbers of the texts, which works even if the language no longer accepts them.

    In that case its context is its line. Then, or if there are `candidates`, a number counts as tuned only if the tuned
    bot or a candidate changed it.
    """
    contexts = {}
    with suppress(CompileAbort, ValueError):
        contexts = {weight.start: weight.context for weight in find_weights(original)}
    codes = [without_blanks(normalise(text)) for text in (original, tuned, *candidates)]
    numbers = ([match for match in _NAME_OR_NUMBER.finditer(code) if match["digits"]] for code in codes)
    changes = []
    for versions in zip(*numbers, strict=True):
        start = versions[0].start("digits")
        others = max(0, versions[0]["signs"].count("-") - 1)  # in `a - -4`, only the last sign is the number's own
        old, *new = (float(each["digits"]) * (-1) ** (each["signs"].count("-") - others) for each in versions)
        if (start in contexts and not candidates) or set(new) != {old}:
            context = contexts.get(start) or _context(codes[0], start)
            changes.append(Change(*locate(original, start), context, old, new[0]))
    return tuple(changes)


def _marked(text: str, nodes: list[ast.Expression]) -> Iterator[ast.Number]:
    for line in _MARKED_LINE.finditer(text):
        numbers = [n for n in nodes if isinstance(n, ast.Number) and line.start() <= n.start < line.end()]
        if not numbers:
            raise ValueError(f"line {locate(text, line.start())[0]} has no number; {MARK} marks those on its own line")
        yield from numbers


def _multipliers(bot: ast.Bot, nodes: list[ast.Expression]) -> Iterator[ast.Number]:
    """The first multiplier of each product, since tuning a second would add nothing, and an `if`'s that multiplies.

    A let whose value is just a number counts as that number.
    """
    constants = {let.name.text: _bare(let.body) for let in bot.lets}
    for node in nodes:
        if _is_product(node):
            signed = zip(("*", *node.operators), node.operands, strict=True)
            factors = (_bare(operand) for operator, operand in signed if operator == "*")
            values = [constants.get(each.text, each) if isinstance(each, ast.Name) else each for each in factors]
            if number := next((each for each in values if isinstance(each, ast.Number)), None):
                yield number
            yield from (branch for each in values for branch in _branches(each) if branch.value not in (0, 1))


def _other_weights(bot: ast.Bot, nodes: list[ast.Expression]) -> Iterator[ast.Number]:
    """Numbers that cannot be counts of the game's: those with a decimal point, and large terms."""
    for node in nodes:
        if isinstance(node, ast.Number) and "." in bot.code[node.start : node.end]:
            yield node
        elif isinstance(node, ast.Arithmetic) and not _is_product(node):
            for term in map(_bare, node.operands):
                numbers = [term] if isinstance(term, ast.Number) else _branches(term)
                yield from (number for number in numbers if number.value > LARGEST_COUNT)


def _branches(node: ast.Expression) -> Iterator[ast.Number]:
    """The numbers that an `if` chooses between."""
    if isinstance(node, ast.Call) and node.name.text == "if":
        for branch in map(_bare, node.arguments[1:]):
            yield from [branch] if isinstance(branch, ast.Number) else _branches(branch)


def _is_product(node: ast.Expression) -> TypeGuard[ast.Arithmetic]:
    return isinstance(node, ast.Arithmetic) and node.operators[0] in "*/"


def _bare(node: ast.Expression) -> ast.Expression:
    while isinstance(node, ast.Group | ast.Negation):
        (node,) = ast.children(node)
    return node


def _weight(code: str, number: ast.Number, negated: bool, product: ast.Expression | None, *, by_form: bool) -> Weight:
    before = code[: number.start].rstrip()
    sign = len(before) - 1 if before.endswith(("+", "-")) else None
    value = -number.value if before.endswith("-") else number.value
    return Weight(
        value,
        number.start,
        number.end,
        sign,
        negated,
        _context(code, number.start, product),
        before.endswith("-"),
        by_form,
    )


def _context(code: str, offset: int, product: ast.Expression | None = None) -> str:
    text = code[product.start : product.end] if product else code.split("\n")[code.count("\n", 0, offset)]
    return shorten(text, _CONTEXT_WIDTH, placeholder=" ...")
