"""Explains a parse failure. The grammar gives only its offset, so the tokens around it must show the mistake."""

from collections.abc import Callable

from catanbot_compiler.diagnostics.errors import Diagnostic
from catanbot_compiler.syntax.errors import characters, foreign_syntax, numbers, punctuation
from catanbot_compiler.syntax.errors.parse_failure import ParseFailure

# The first recogniser that matches wins, so the more specific ones come first.
_RECOGNISERS: tuple[Callable[[ParseFailure], Diagnostic | None], ...] = (
    numbers.overflowing_number,
    numbers.punctuated_number,
    characters.foreign_character,
    characters.quotation,
    numbers.foreign_number,
    foreign_syntax.setting,
    punctuation.split_name,
    punctuation.unclosed_bracket,
    punctuation.stray_bracket,
    foreign_syntax.foreign_statement,
    punctuation.missing_semicolon,
    foreign_syntax.prose,
    foreign_syntax.foreign_note,
    foreign_syntax.infix_logic,
    foreign_syntax.prefix_not,
    foreign_syntax.ternary,
    foreign_syntax.worded_conditional,
    foreign_syntax.chained_comparison,
    foreign_syntax.assignment,
    foreign_syntax.foreign_operator,
    foreign_syntax.comprehension,
    punctuation.malformed_declaration,
    punctuation.malformed_walk,
    punctuation.misplaced_walk,
    punctuation.missing_value,
    punctuation.missing_operator,
)


def diagnose(code: str, offset: int) -> Diagnostic:
    """The error for code that the parser cannot continue at `offset`."""
    here = ParseFailure(code, offset)
    errors = (recognise(here) for recognise in _RECOGNISERS)
    return next(filter(None, errors), None) or punctuation.unexpected(here)
