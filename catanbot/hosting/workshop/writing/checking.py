"""Checks a bot for the editor: syntax highlighting, errors, warnings and step costs."""

from msgspec import Struct

from catanbot.hosting.workshop.depth import depth_in
from catanbot.hosting.workshop.writing.highlight import Span, highlights
from catanbot_compiler.check.lints import Lint, lint
from catanbot_compiler.cost.itemise import PartCosts, costs_by_part
from catanbot_compiler.diagnostics.errors import MOST_RENDERED, BotError, Edit, Refusal
from catanbot_compiler.diagnostics.excerpt import locate
from catanbot_compiler.language.prices import MAX_STEPS
from catanbot_compiler.pipeline import analyse, analyse_unbounded
from catanbot_compiler.syntax.source import normalise

_MAX_EXACT_JS_INTEGER = 2**53


class Diagnostic(Struct):
    offset: int
    line: int
    column: int
    cause: str
    fix: str | None
    edit: Edit | None  # that carries the fix out


class CheckResult(Struct):
    highlights: list[Span]
    errors: list[Diagnostic]
    warnings: list[Diagnostic]
    steps: int | None  # None if they cannot be counted
    parts: tuple[PartCosts, ...]
    depth: int | None  # None if the settings note has a mistake
    limit: int = MAX_STEPS


def check(text: str) -> CheckResult:
    text = normalise(text)
    try:
        analysis = analyse(text)
    except BotError as error:
        errors = [_diagnostic(each, text) for each in error.errors[:MOST_RENDERED]]
        parts = _costs_beyond_the_limit(text) if error.code == "too_slow" else ()
        return CheckResult(highlights(text), errors, [], parts[0].steps if parts else None, parts, depth_in(text))
    warnings = [_diagnostic(each, text) for each in lint(analysis)]
    return CheckResult(highlights(text), [], warnings, analysis.max_steps, costs_by_part(analysis), depth_in(text))


def _costs_beyond_the_limit(text: str) -> tuple[PartCosts, ...]:
    """Itemises a bot that was refused as too slow, since its author needs the costs most."""
    analysis = analyse_unbounded(text)
    return costs_by_part(analysis) if analysis.max_steps <= _MAX_EXACT_JS_INTEGER else ()


def _diagnostic(found: Refusal | Lint, text: str) -> Diagnostic:
    # An error at the end of the text is easier to see after the last word than on an empty line.
    offset = found.offset if found.offset < len(text) else len(text.rstrip())
    return Diagnostic(offset, *locate(text, offset), found.cause, found.fix, found.edit)
