"""Compiles a score or part again, so that explanations can show each let and top-level term separately."""

from collections.abc import Callable
from typing import NamedTuple

from catanbot_compiler.backend.python.emit.module import emit
from catanbot_compiler.backend.python.link import closures_of
from catanbot_compiler.check import typed_ast
from catanbot_compiler.check.typed_ast import Analysis
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.lower.program import lower_pieces
from catanbot_compiler.syntax.source import without_blanks
from catanbot_runtime.abi import Position


class Piece(NamedTuple):
    text: str  # as the author wrote it: a let's name, or a term with its sign and without its notes
    start: int
    end: int
    is_let: bool


class Breakdown:
    """Evaluates the number lets that a part uses, and then the terms of its sum. A subtracted term is negated."""

    def __init__(self, analysis: Analysis, name: str) -> None:
        part, code = analysis.program.parts[name], without_blanks(analysis.text)
        pieces: list[tuple[Piece, typed_ast.Expression]] = []
        for let in part.lets:
            if let.variable.kind is Kind.NUMBER:
                start, end = let.offset, let.offset + len(let.variable.name)
                value = typed_ast.Local(Kind.NUMBER, start, end, let.variable)
                pieces.append((Piece(let.variable.name, start, end, True), value))
        for sign, term in _terms(part.body):
            written = " ".join(code[term.start : term.end].split())
            signed = typed_ast.Negation(term.kind, term.start, term.end, term, 1) if sign == "-" else term
            pieces.append((Piece(f"- {written}" if sign == "-" else written, term.start, term.end, False), signed))
        self.pieces = tuple(piece for piece, _ in pieces)
        entry = lower_pieces(analysis, part, [expression for _, expression in pieces])
        self._entry: Callable[..., tuple[float, ...]] = closures_of(emit([entry]))[0][name]

    def values(self, position: Position, seat: int, *part_values: float) -> tuple[float, ...]:
        return self._entry(position, seat, *part_values)[: len(self.pieces)]


def _terms(body: typed_ast.Expression) -> list[tuple[str, typed_ast.Expression]]:
    if isinstance(body, typed_ast.Arithmetic) and body.operators[0] in "+-":
        return list(zip(("+", *body.operators), body.operands, strict=True))
    return [("+", body)]
