"""The JSON bodies that the pages send. Each response is defined beside the code that builds it."""

from typing import Annotated

from msgspec import Meta

from catanbot.hosting.server.schemas import HIGHEST_TARGET, Name
from catanbot_runtime.abi import MAX_DEPTH
from catanbot_runtime.formats.codec import Natural, Schema
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS
from catanbot_runtime.model.ruleset import DEFAULT_RULES, LOWEST_TARGET

MAX_MATCH_GAMES = 10_000  # against each opponent


class BotText(Schema, frozen=True):
    text: str


class CompletionRequest(BotText, frozen=True):
    caret: Natural


class DepthRequest(BotText, frozen=True):
    depth: Annotated[int, Meta(ge=1, le=MAX_DEPTH)]


class Draft(Schema, frozen=True):
    """A bot's text, with its name and settings. Without a `depth`, it plays at the depth of its text's note."""

    name: Name
    text: str
    depth: Annotated[int, Meta(ge=1, le=MAX_DEPTH)] | None = None
    think_longer: bool = False


class Listing(Schema, frozen=True):
    name: Name
    listed: bool


class WhyRequest(Schema, frozen=True):
    """Asks `bot` to explain the decision at `ply`. The default is the bot that had the seat."""

    ply: Natural
    bot: Draft | None = None


class MatchRequest(Schema, frozen=True):
    """`bot` takes one seat, and its opponent the rest. Without `against`, each level is the opponent in turn."""

    bot: Draft
    games: Annotated[int, Meta(ge=1, le=MAX_MATCH_GAMES)]
    against: Draft | None = None
    seats: Annotated[int, Meta(ge=MIN_SEATS, le=MAX_SEATS)] = MIN_SEATS
    target: Annotated[int, Meta(ge=LOWEST_TARGET, le=HIGHEST_TARGET)] = DEFAULT_RULES.target


class QrRequest(Schema, frozen=True):
    url: Annotated[str, Meta(max_length=500)]
