"""Why the parser stopped. The grammar knows only where; the tokens around that place usually show what was meant."""

from collections.abc import Callable

from catanbot_compiler.errors import Fault
from catanbot_compiler.refusals import characters, habits, punctuation
from catanbot_compiler.refusals.stop import Stop

# The first that recognises the place explains it, so the more specific come first.
_RECOGNISERS: tuple[Callable[[Stop], Fault | None], ...] = (
    characters.endless_number,
    characters.foreign_character,
    characters.quotation,
    characters.foreign_number,
    punctuation.unclosed_bracket,
    punctuation.stray_bracket,
    habits.foreign_statement,
    punctuation.missing_semicolon,
    habits.prose,
    habits.foreign_note,
    habits.infix_logic,
    habits.prefix_not,
    habits.ternary,
    habits.worded_conditional,
    habits.chained_comparison,
    habits.assignment,
    habits.foreign_operator,
    habits.comprehension,
    punctuation.malformed_declaration,
    punctuation.malformed_walk,
    punctuation.misplaced_walk,
    punctuation.missing_value,
    punctuation.missing_operator,
)


def diagnose(code: str, offset: int) -> Fault:
    """The refusal for code that cannot continue at `offset`."""
    stop = Stop(code, offset)
    return next((fault for recognise in _RECOGNISERS if (fault := recognise(stop))), None) or punctuation.unexpected(
        stop
    )
