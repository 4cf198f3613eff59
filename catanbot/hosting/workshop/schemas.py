"""The JSON bodies that the pages send. Each response is defined beside the code that builds it."""

from typing import Annotated, Any, Literal, Self, cast

from msgspec import Meta
from msgspec.structs import asdict

from catanbot.hosting.server.schemas import (
    HIGHEST_DISCARD_LIMIT,
    HIGHEST_TARGET,
    MAX_BOARD_LENGTH,
    OFFERS_LIMIT,
    TURNS_LIMIT,
    Name,
)
from catanbot.reviews.limits import DEFAULT_PLAYOUTS, LEAST_PLAYOUTS, MOST_PLAYOUTS
from catanbot_runtime.abi import MAX_DEPTH
from catanbot_runtime.formats.codec import Natural, Schema
from catanbot_runtime.game.rule_options import RuleOptions
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS
from catanbot_runtime.model.ruleset import DEFAULT_RULES, LOWEST_TARGET, Ruleset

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


class Rules(Schema, frozen=True):
    """The rule options, within a table's limits."""

    target: Annotated[int, Meta(ge=LOWEST_TARGET, le=HIGHEST_TARGET)] = DEFAULT_RULES.target
    max_offers: Annotated[int, Meta(ge=0, le=OFFERS_LIMIT)] = DEFAULT_RULES.max_offers
    max_turns: Annotated[int, Meta(ge=1, le=TURNS_LIMIT)] = DEFAULT_RULES.max_turns
    discard_limit: Annotated[int, Meta(ge=1, le=HIGHEST_DISCARD_LIMIT)] = DEFAULT_RULES.discard_limit
    friendly_robber: bool = False
    balanced_dice: bool = False
    board: Annotated[str, Meta(max_length=MAX_BOARD_LENGTH)] | None = None

    @classmethod
    def of(cls, rules: Ruleset) -> Self:
        return cls(*(getattr(rules, name) for name in cls.__struct_fields__))

    @property
    def options(self) -> RuleOptions:
        return cast(RuleOptions, asdict(self))


class VersionName(Schema, frozen=True):
    name: Name
    number: Natural


class Measurement(Schema, frozen=True, kw_only=True, tag_field="kind"):
    seats: Annotated[int, Meta(ge=MIN_SEATS, le=MAX_SEATS)] = MIN_SEATS
    rules: Rules = Rules()


class MatchSettings(Measurement, frozen=True, tag="match"):
    """The bot takes one seat, and its opponent the rest. Without `against`, each level is the opponent in turn."""

    games: Annotated[int, Meta(ge=1, le=MAX_MATCH_GAMES)]
    against: VersionName | None = None


class TuningSettings(Measurement, frozen=True, tag="tuning"):
    minutes: Annotated[float, Meta(gt=0, le=600)]


class TermsSettings(Measurement, frozen=True, tag="terms"):
    games: Annotated[int, Meta(ge=1, le=MAX_MATCH_GAMES)]  # for each term


class ReviewSettings(Schema, frozen=True, tag_field="kind", tag="review"):
    game: Annotated[str, Meta(pattern=r"^[\w-]{1,40}$")]
    player: Literal["general", "champion"] = "general"
    playouts: Annotated[int, Meta(ge=LEAST_PLAYOUTS, le=MOST_PLAYOUTS)] = DEFAULT_PLAYOUTS


Measuring = MatchSettings | TuningSettings | TermsSettings


class MeasureRequest(Schema, frozen=True):
    bot: Draft
    settings: Measuring


class MomentRequest(Schema, frozen=True):
    """The position at `ply` as `seat` knew it, and what happened from there to `until`."""

    ply: Natural
    until: Natural
    seat: Natural
    marked: Annotated[tuple[dict[str, Any], ...], Meta(max_length=2)] = ()  # moves of the seat to act, as JSON


class SeatNumber(Schema, frozen=True):
    seat: Natural


class QrRequest(Schema, frozen=True):
    url: Annotated[str, Meta(max_length=500)]
