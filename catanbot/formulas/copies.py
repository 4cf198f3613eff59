"""Finds the bots that are the same but for notes and spacing."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from catanbot_compiler.syntax.lexer import tokenise
from catanbot_compiler.syntax.source import normalise, without_blanks


def code_of(text: str) -> str:
    return " ".join(token.text for token in tokenise(without_blanks(normalise(text))))


def copies_among(bots: Iterable[tuple[str, str, Hashable]]) -> tuple[tuple[str, ...], ...]:
    """Takes each bot's name, text and settings, and gives the groups of names."""
    groups = defaultdict[tuple[str, Hashable], list[str]](list)
    for name, text, settings in bots:
        groups[code_of(text), settings].append(name)
    return tuple(tuple(names) for names in groups.values() if len(names) > 1)


def copies_note(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]} are the same bot, but for notes and spacing."
