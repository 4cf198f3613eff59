"""Building blocks for Python source: expressions with their precedence, blocks of statements, and fresh names."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from string import Formatter
from typing import NamedTuple

INDENT = "    "

_PRIMARIES = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Tuple)


class Precedence(IntEnum):
    """How tightly an expression binds, which decides where it needs brackets."""

    LOOSE = 0
    SUM = 1
    PRODUCT = 2
    PRIMARY = 3
    ATOM = 4  # a name or a literal, which costs nothing to repeat


class Code(NamedTuple):
    """A Python expression. Python may hold a `NUMBER` as an int or a bool, unless `is_float` is set."""

    text: str
    precedence: Precedence
    is_float: bool = False

    def within(self, context: Precedence) -> str:
        return self.text if self.precedence >= context else f"({self.text})"


class Template(NamedTuple):
    """The precedence of an opcode's template, and the precedence that it needs of each operand."""

    precedence: Precedence
    contexts: tuple[Precedence, ...]


@cache
def read_template(template: str) -> Template:
    slots = sorted({f"slot_{name}" for _, name, _, _ in Formatter().parse(template) if name})
    tree = ast.parse(template.format(*slots), mode="eval")
    uses: dict[str, list[Precedence]] = {slot: [] for slot in slots}
    for parent in ast.walk(tree):
        for child in ast.iter_child_nodes(parent):
            if isinstance(child, ast.Name) and child.id in uses:
                uses[child.id].append(_context(child, parent))
    contexts = tuple(each[0] if len(each) == 1 else Precedence.ATOM for each in uses.values())
    return Template(Precedence.PRIMARY if isinstance(tree.body, _PRIMARIES) else Precedence.LOOSE, contexts)


def _context(operand: ast.AST, parent: ast.AST) -> Precedence:
    match parent:
        case ast.Call() if operand in parent.args:
            return Precedence.LOOSE
        case ast.Subscript() if operand is parent.slice:
            return Precedence.LOOSE
        case ast.Compare():
            return Precedence.SUM
    return Precedence.PRIMARY


@dataclass
class Block:
    """Statements that always run together. Their fixed steps are added once, at the top."""

    steps: int = 0
    lines: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.steps or self.lines)

    def __iter__(self) -> Iterator[str]:
        if self.steps:
            yield f"steps += {self.steps}"
        yield from self.lines

    def nest(self, header: str, body: Iterable[str]) -> None:
        self.lines.append(header)
        self.lines += indented(body)


def indented(lines: Iterable[str]) -> list[str]:
    return [INDENT + line if line else line for line in lines]


class Namer:
    """Every name ends in a number, so none can clash with a keyword, an input or a name in the prelude."""

    def __init__(self) -> None:
        self._used: Counter[str] = Counter()

    def fresh(self, hint: str) -> str:
        self._used[hint] += 1
        return f"{hint}_{self._used[hint]}"
