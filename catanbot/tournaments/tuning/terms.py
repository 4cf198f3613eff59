"""The terms of a bot's sums, and the same bot without each."""

from collections.abc import Iterator
from textwrap import shorten

from msgspec import Struct

from catanbot.players.spec import ShortNames
from catanbot_compiler.cost.bound import Bounds
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.diagnostics.excerpt import locate
from catanbot_compiler.language.builtins import SCORE
from catanbot_compiler.pipeline import analyse
from catanbot_compiler.syntax import ast
from catanbot_compiler.syntax.parser import parse
from catanbot_compiler.syntax.source import scan

_TEXT_WIDTH = 60


class Term(Struct, frozen=True):
    """The place counts from 1, and `start` and `end` are offsets in the bot's text."""

    within: str  # the name of its part, let or function
    text: str  # shortened, with any minus before it
    line: int
    column: int
    start: int
    end: int
    steps: int  # how much it adds to the bound of its part, or else of the score


def find_terms(text: str, short_names: ShortNames | None, *, everywhere: bool) -> list[Term]:
    """Those of the score and the parts, or of the lets and functions too. The text is a legal bot's, normalised."""
    bot, bounds, terms = parse(scan(text)), _bounds(text, short_names), []
    for statement in bot.statements:
        name, is_part = statement.name.text, isinstance(statement, ast.Part)
        found = list(_terms(statement.body)) if is_part or everywhere else []
        for sign, node in found or [("+", statement.body)] * (is_part and name != SCORE):
            written = shorten("- " * (sign == "-") + bot.code[node.start : node.end], _TEXT_WIDTH, placeholder=" ...")
            try:
                cheaper = _bounds(_without(text, node.start, node.end), short_names)
            except BotError:  # only where a 0 joins the word before it, or reads as part of a number with a comma
                continue
            part = name if is_part else SCORE
            steps = bounds[part] - cheaper[part]
            if found:  # deleting the term would also save the 0 and its operator, each time that they are reached
                steps += _bounds(f"{text[: node.start]}(0 + 0){text[node.end :]}", short_names)[part] - cheaper[part]
            terms.append(Term(name, written, *locate(text, node.start), node.start, node.end, steps))
    return terms


def without(text: str, term: Term) -> str:
    return _without(text, term.start, term.end)


def _without(text: str, start: int, end: int) -> str:
    """Any settings note inside the term goes with it, so give the result its depth."""
    return f"{text[:start]}0{text[end:]}"


def _bounds(text: str, short_names: ShortNames | None) -> dict[str, int]:
    program = analyse(text, None if short_names is None else dict(short_names)).program
    bounds = Bounds(program)
    return {name: bounds.of_part(part) for name, part in program.parts.items()}


def _terms(node: ast.Expression) -> Iterator[tuple[str, ast.Expression]]:
    """The operands of the outermost sums, which may be the branches of an `if`, or a factor."""
    match node := ast.unbracketed(node):
        case ast.Arithmetic(operators=("+" | "-", *_)):
            yield from zip(("+", *node.operators), node.operands, strict=True)
        case ast.Arithmetic(operands=inners) | ast.Call(name=ast.Name(text="if"), arguments=(_, *inners)):
            for inner in inners:
                yield from _terms(inner)
