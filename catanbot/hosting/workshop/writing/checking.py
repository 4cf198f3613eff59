"""All that the editor shows of a text: its colours, its mistakes, and where its steps go."""

from msgspec import Struct

from catanbot.hosting.workshop.writing.highlight import Span, colours
from catanbot_compiler.check.lints import Lint, lint
from catanbot_compiler.cost.itemise import PartCosts, costs_by_part
from catanbot_compiler.diagnostics.errors import MOST_RENDERED, BotError, Refusal
from catanbot_compiler.diagnostics.excerpt import locate
from catanbot_compiler.language.prices import MAX_STEPS
from catanbot_compiler.pipeline import analyse, analyse_unbounded
from catanbot_compiler.syntax.source import normalise

_LARGEST_EXACT_IN_A_PAGE = 2**53


class Remark(Struct):
    offset: int
    line: int
    column: int
    cause: str
    fix: str | None


class Checked(Struct):
    colours: list[Span]
    mistakes: list[Remark]
    warnings: list[Remark]
    steps: int | None  # None if they cannot be counted
    parts: tuple[PartCosts, ...]
    limit: int = MAX_STEPS


def check(text: str) -> Checked:
    text = normalise(text)
    try:
        analysis = analyse(text)
    except BotError as error:
        mistakes = [_remark(each, text) for each in error.errors[:MOST_RENDERED]]
        parts = _costs_beyond_the_limit(text) if error.code == "too_slow" else ()
        return Checked(colours(text), mistakes, [], parts[0].steps if parts else None, parts)
    warnings = [_remark(each, text) for each in lint(analysis)]
    return Checked(colours(text), [], warnings, analysis.max_steps, costs_by_part(analysis))


def _costs_beyond_the_limit(text: str) -> tuple[PartCosts, ...]:
    """A bot that is too slow is the one whose author most needs them."""
    analysis = analyse_unbounded(text)
    return costs_by_part(analysis) if analysis.max_steps <= _LARGEST_EXACT_IN_A_PAGE else ()


def _remark(found: Refusal | Lint, text: str) -> Remark:
    # The end of a text is easier to find after its last word than on an empty line.
    offset = found.offset if found.offset < len(text) else len(text.rstrip())
    return Remark(offset, *locate(text, offset), found.cause, found.fix)
