"""The pieces Python source is put together from."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from typing import NamedTuple

INDENT = "    "


class Binding(IntEnum):
    """How tightly an expression holds together."""

    LOOSE = 0
    SUM = 1
    PRODUCT = 2
    PRIMARY = 3
    ATOM = 4  # free to repeat


class Code(NamedTuple):
    text: str
    binding: Binding

    def within(self, context: Binding) -> str:
        return self.text if self.binding >= context else f"({self.text})"


class Template(NamedTuple):
    """What an operator's text asks of its operands."""

    binding: Binding
    contexts: tuple[Binding, ...]


@cache
def read_template(template: str) -> Template:
    contexts: list[Binding] = []
    while (slot := f"{{{len(contexts)}}}") in template:
        if template.count(slot) > 1:
            contexts.append(Binding.ATOM)
        elif re.search(rf"[(\[]{re.escape(slot)}[)\]]", template):
            contexts.append(Binding.LOOSE)
        elif re.fullmatch(r"\{0\} [<>=!]=? \S+", template):
            contexts.append(Binding.SUM)
        else:
            contexts.append(Binding.PRIMARY)
    outside_brackets = re.sub(r"\(.*?\)|\[.*?\]", "", template)
    return Template(Binding.LOOSE if re.search("[ ~-]", outside_brackets) else Binding.PRIMARY, tuple(contexts))


@dataclass
class Block:
    """Statements that always run together, so that their fixed steps are one addition at the top."""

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
    """Every name ends in a number, so none can be a keyword, an input or a support name."""

    def __init__(self) -> None:
        self._used: Counter[str] = Counter()

    def fresh(self, hint: str) -> str:
        self._used[hint] += 1
        return f"{hint}_{self._used[hint]}"
