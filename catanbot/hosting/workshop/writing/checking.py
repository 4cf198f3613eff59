"""All that the editor shows of a text: its colours, its mistakes, and where its steps go."""

from msgspec import Struct

from catanbot.hosting.workshop.writing.words import Span, colours
from catanbot_compiler.analysis import analyse
from catanbot_compiler.costs import PartCosts, costs_by_part
from catanbot_compiler.errors import MOST_RENDERED, BotError, Refusal
from catanbot_compiler.excerpt import locate
from catanbot_compiler.prices import MAX_STEPS
from catanbot_compiler.text import normalise
from catanbot_compiler.usage import Unused, unused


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
    steps: int | None  # None if it is refused
    parts: tuple[PartCosts, ...]
    limit: int = MAX_STEPS


def check(text: str) -> Checked:
    text = normalise(text)
    try:
        analysis = analyse(text)
    except BotError as error:
        return Checked(colours(text), [_remark(each, text) for each in error.errors[:MOST_RENDERED]], [], None, ())
    warnings = [_remark(each, text) for each in unused(analysis)]
    return Checked(colours(text), [], warnings, analysis.max_steps, costs_by_part(analysis))


def _remark(found: Refusal | Unused, text: str) -> Remark:
    # The end of a text is easier to find after its last word than on an empty line.
    offset = found.offset if found.offset < len(text) else len(text.rstrip())
    return Remark(offset, *locate(text, offset), found.cause, found.fix)
