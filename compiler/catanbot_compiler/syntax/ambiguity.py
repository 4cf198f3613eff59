"""Finds text in which a person sees one value and the grammar another."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from catanbot_compiler.diagnostics.errors import Diagnostic, Edit
from catanbot_compiler.diagnostics.number_formats import readings
from catanbot_compiler.diagnostics.wording import listing, shorten
from catanbot_compiler.language.builtins import KEYWORDS, PARTS, PRIMITIVES
from catanbot_compiler.language.vocabulary import GIVEN_NAMES
from catanbot_compiler.syntax import ast
from catanbot_compiler.syntax.lexer import is_prose, known_names, names_a_value
from catanbot_compiler.syntax.source import FENCE, INVISIBLE, SOFT_BREAKS, without_blanks

_LINE_WITH_A_NOTE = re.compile(r"#[^\n]*")
_AFTER_A_BREAK = re.compile(f"[{SOFT_BREAKS}]([^{SOFT_BREAKS}]*)")
_BACKTICKS = re.compile(rf"^(?P<fence>`{{3,}}+)(?:[^\S\n]|[{INVISIBLE}])*+(?P<tail>[^\n]*)", re.MULTILINE)
_LANGUAGE_TAG = re.compile(r"([A-Za-z]\w*)\s+(?=[\w(])")
_PADDED = re.compile(r"0[0-9]")


class SplitNumber(NamedTuple):
    """Numbers with only commas between them, which the grammar reads as separate arguments."""

    pieces: tuple[ast.Number, ...]
    written: str

    @property
    def commas(self) -> int:
        return len(self.pieces) - 1

    @property
    def edit(self) -> Edit | None:
        """Makes them one number, if there is just one that they could be."""
        found = readings(self.written)
        return Edit(self.pieces[0].start, self.pieces[-1].end, found[0]) if len(found) == 1 else None


def skipped_code(text: str, code: str) -> Iterator[Diagnostic]:
    """Code that a person sees and the parser would skip: after a soft break in a note, or on the line of a fence."""
    names = known_names(code)

    def is_blank_fence(line: str) -> bool:
        return bool(FENCE.fullmatch(line)) and not names_a_value(line, names)

    for note in _LINE_WITH_A_NOTE.finditer(text):
        for line in _AFTER_A_BREAK.finditer(text, *note.span()):
            if not is_blank_fence(line[1]) and without_blanks(f" {line[1]}").strip():
                yield _after_a_soft_break(line)
    for line in _BACKTICKS.finditer(text):
        if not is_blank_fence(line[0].partition("#")[0]):
            yield _after_a_fence(line, names)


def _after_a_soft_break(line: re.Match[str]) -> Diagnostic:
    return Diagnostic(
        "ambiguous",
        line.start(),
        f"Editors show U+{ord(line[0][0]):04X} as a line break, but the note runs on past it and hides what follows.",
        "If that is code, put an ordinary line break here. If it is more of the note, start it with #.",
        Edit(line.start(), line.start(1), "\n# " if is_prose(line[1]) else "\n"),
    )


def _after_a_fence(line: re.Match[str], names: frozenset[str]) -> Diagnostic:
    offset, tail = line.start("tail"), line["tail"].rstrip()
    cause = "This text is on the line of a ``` fence, and such a line is skipped."
    tag = _LANGUAGE_TAG.match(tail)
    code = tail[tag.end() :] if tag and tag[1] not in (*GIVEN_NAMES, *KEYWORDS, *PARTS) else tail
    is_code = (code in names or not is_prose(code)) and not re.search("[\"'{]", tail)
    if tail.endswith("```"):
        edit = Edit(line.start(), offset + len(tail), code.rstrip("`"))
        fix = "If it is code, delete the backticks. If it is not, delete the line."
    else:
        edit = Edit(line.end("fence"), offset + len(tail) - len(code), "\n")
        fix = "If it is code, move it to a line of its own. If it is not, delete it or start it with #."
    return Diagnostic("ambiguous", offset, cause, fix, edit if is_code else None)


def ambiguous_commas(text: str, bot: ast.Bot) -> Iterator[Diagnostic]:
    """Only a call that takes any number of values can be legal both ways."""
    for statement in bot.statements:
        for call in ast.descendants(statement.body):
            if isinstance(call, ast.Call) and (signature := PRIMITIVES.get(call.name.text)) and signature.or_more:
                yield from _commas_of(text, bot.code, call, spare=len(call.arguments) - len(signature.parameters))


def split_numbers(text: str, call: ast.Call) -> list[SplitNumber]:
    """Each longest run of numbers in a call's arguments that only commas separate."""
    runs: list[list[ast.Number]] = []
    for left, right in pairwise(call.arguments):
        before, after = _edge(left, -1), _edge(right, 0)
        if not (
            before and after and text[after.start].isdigit() and text[left.end : right.start].strip(INVISIBLE) == ","
        ):
            continue
        if isinstance(left, ast.Comparison) and isinstance(right, ast.Comparison):
            continue  # as one number, it would chain them
        if runs and runs[-1][-1] is before:
            runs[-1].append(after)
        else:
            runs.append([before, after])
    return [_split_number(text, tuple(run)) for run in runs]


def _commas_of(text: str, code: str, call: ast.Call, spare: int) -> Iterator[Diagnostic]:
    runs = split_numbers(text, call) if spare > 0 else []
    inside = {piece.end for run in runs for piece in run.pieces[:-1]}
    others = [code.index(",", argument.end) for argument in call.arguments[:-1] if argument.end not in inside]
    stands_out = bool(others) and all(text[comma + 1].isspace() for comma in others)
    constants = {each for each in call.arguments if isinstance(each, ast.Number)}
    products = (each for each in call.arguments if isinstance(each, ast.Arithmetic) and each.operators[0] == "*")
    weights = {first for product in products if isinstance(first := product.operands[0], ast.Number)}
    for run in runs:
        pairs = (_split_number(text, pair) for pair in pairwise(run.pieces))
        padded = [pair for pair in pairs if _PADDED.match(text, pair.pieces[1].start)]
        if readings(run.written) and run.commas <= spare and (stands_out or padded):
            yield _comma(text, run, run.edit if padded or _is_plainly_one(run, constants, weights) else None)
        elif pair := next((pair for pair in padded if readings(pair.written)), None):
            yield _comma(text, pair, None)


def _is_plainly_one(number: SplitNumber, constants: set[ast.Number], weights: set[ast.Number]) -> bool:
    """As in `max(0,5, x)` and `max(0,25 * x, 1)`, where separate values would make one of two constants pointless."""
    whole, fraction = number.pieces[0], number.pieces[-1]
    is_weight = whole.value == 0 and fraction in weights
    return whole in constants and len(constants) > 1 and (fraction in constants or is_weight)


def _comma(text: str, number: SplitNumber, edit: Edit | None) -> Diagnostic:
    one, several = listing(map(shorten, readings(number.written)), "or"), shorten(number.written.replace(",", ", "))
    return Diagnostic(
        "ambiguous",
        text.index(",", number.pieces[0].end),
        f"{shorten(number.written)} looks like one number, but a comma separates values.",
        f"Write {one} for one number, or {several} with a space for separate values.",
        edit,
    )


def _split_number(text: str, pieces: tuple[ast.Number, ...]) -> SplitNumber:
    return SplitNumber(pieces, ",".join(text[piece.start : piece.end] for piece in pieces))


def _edge(node: ast.Expression, side: int) -> ast.Number | None:
    """The number with which an expression starts (side 0) or ends (side -1), if it does."""
    while isinstance(node, ast.Arithmetic | ast.Comparison) or (side and isinstance(node, ast.Negation)):
        node = ast.children(node)[side]
    return node if isinstance(node, ast.Number) else None
