"""The JSON that the pages send. Each reply is defined beside the code that makes it."""

from typing import Annotated

from msgspec import Meta

from catanbot.hosting.server.schemas import HIGHEST_TARGET, Name
from catanbot_runtime.formats.codec import Natural, Schema
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS
from catanbot_runtime.model.ruleset import DEFAULT_RULES, LOWEST_TARGET
from catanbot_runtime.search.root import MAX_DEPTH

MOST_MEASURED_GAMES = 10_000  # against each opponent


class Text(Schema, frozen=True):
    text: str


class Caret(Text, frozen=True):
    caret: Natural


class Draft(Schema, frozen=True):
    """A bot with its settings."""

    name: Name
    text: str
    depth: Annotated[int, Meta(ge=1, le=MAX_DEPTH)] = 1
    think_longer: bool = False


class Listing(Schema, frozen=True):
    name: Name
    listed: bool


class Question(Schema, frozen=True):
    """Why, at this ply? Without a `bot`, it is put to the one that had the seat."""

    ply: Natural
    bot: Draft | None = None


class MatchRequest(Schema, frozen=True):
    """`bot` has one seat, and an opponent all the others. Without one `against` it, each level takes a turn."""

    bot: Draft
    games: Annotated[int, Meta(ge=1, le=MOST_MEASURED_GAMES)]
    against: Draft | None = None
    seats: Annotated[int, Meta(ge=MIN_SEATS, le=MAX_SEATS)] = MIN_SEATS
    target: Annotated[int, Meta(ge=LOWEST_TARGET, le=HIGHEST_TARGET)] = DEFAULT_RULES.target


class Link(Schema, frozen=True):
    url: Annotated[str, Meta(max_length=500)]
