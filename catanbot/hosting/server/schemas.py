"""The JSON bodies of requests and responses. The OpenAPI document is made from them, so their names are public."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from catanbot.hosting.server.errors import Code
from catanbot.players.agents.forfeit import Forfeit
from catanbot.players.entry import Tier
from catanbot.players.shipped.claims import Claim, Cost
from catanbot_compiler.diagnostics import errors
from catanbot_runtime.abi import MAX_DEPTH
from catanbot_runtime.formats.board import BoardForm
from catanbot_runtime.formats.codec import Dice, Natural, Schema
from catanbot_runtime.formats.view_forms import CardsForm, DevCardsForm, PartialViewForm, ViewForm
from catanbot_runtime.model.events import Event
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS
from catanbot_runtime.model.moves import Offer, Option
from catanbot_runtime.model.ruleset import DEFAULT_RULES, LOWEST_TARGET, Preset
from catanbot_runtime.model.turn_state import DecisionKind, Phase
from catanbot_runtime.search.root import Fallback

API_VERSION = 1

# These bound a game's length, and so its memory.
HIGHEST_TARGET, OFFERS_LIMIT, TURNS_LIMIT = 20, 10, DEFAULT_RULES.max_turns

HIGHEST_DISCARD_LIMIT = 120  # all the cards of the large box
MAX_NAME_LENGTH, MAX_BOARD_LENGTH = 40, 2000

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
Depth = Annotated[int, Meta(ge=1, le=MAX_DEPTH)]
Seed = Natural | Annotated[str, Meta(pattern="^[0-9]{1,40}$")]
Status = Literal["live", "finished", "abandoned"]


class Health(Struct):
    status: Literal["ok"]
    version: str
    api: int
    live_tables: int


class Policy(Struct):
    name: str
    label: str
    tier: Tier
    seats: list[int]
    levels: list[int]
    description: str
    settings: dict[str, Any]
    cost: Cost | None
    claims: list[Claim]


class Policies(Struct):
    default: str
    policies: list[Policy]


class Upload(Schema, frozen=True):
    text: Annotated[str, Meta(examples=["score: 100 * victory_points + cards_per_roll"])]


class _Diagnostic(Struct):
    code: str
    offset: int
    line: int
    column: int
    cause: str
    fix: str | None
    message: str
    edit: errors.Edit | None


class Mistake(_Diagnostic):
    code: errors.Code


class BotWarning(_Diagnostic):
    name: str | None


class Uploaded(Struct):
    hash: str
    max_steps: int
    depth: int
    warnings: list[BotWarning]


class StoredBot(Struct):
    """A bot that an earlier release accepted, and this one refuses, has `errors` and no `max_steps` or `depth`."""

    hash: str
    max_steps: int | None
    text: str
    depth: int | None
    errors: list[Mistake]


class ListedBot(Struct):
    hash: str
    used_at: float  # Unix time of its last upload, game or `choose`


class BotPage(Struct):
    bots: list[ListedBot]
    next: str | None  # the `after` for the next page, if there is one


class ChooseRequest(Schema, frozen=True):
    """A view or a typed position, and the player's settings. One that is left out is the player's own."""

    view: Raw
    seed: Seed = 0
    depth: Depth | None = None
    think_longer: bool | None = None
    guard: bool | None = None
    ranked: bool = False


class Ranked(Struct):
    """A move's `value` is the margin that it leads to, and a trade's the change in margin. Null if not judged."""

    index: int
    option: Option
    text: str
    value: float | None
    is_trade: bool
    wins: bool


class Chosen(Struct):
    """All are null if the view's seat has nothing to decide. Only a formula has `steps` and the fields after it."""

    option: Option | None = None
    index: int | None = None  # also null for an offer that is not among the options
    text: str | None = None
    steps: int | None = None
    depth: int | None = None
    fallback: Fallback | None = None
    ranked: list[Ranked] | None = None  # if asked for: the chosen option, and then the rest, best first


class Seating(Schema, frozen=True, kw_only=True, tag_field="kind"):
    label: Name | None = None  # the player's display name at this table


class OpenSeat(Seating, frozen=True, tag="open"):
    """A seat for a person or a program, who plays it with a token."""


class PolicySeat(Seating, frozen=True, tag="policy"):
    name: Name | None = None
    guard: bool = False


class BotSeat(Seating, frozen=True, tag="bot"):
    hash: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
    depth: Depth | None = None  # admission fills it in from the bot's note
    think_longer: bool = False
    guard: bool = False


Seat = OpenSeat | PolicySeat | BotSeat


class NewGame(Schema, frozen=True):
    """A rule that is left out comes from the preset, `rules`."""

    seats: Annotated[list[Seat], Meta(min_length=MIN_SEATS, max_length=MAX_SEATS)]
    seed: Seed | None = None
    rules: Preset = "standard"
    target: Annotated[int, Meta(ge=LOWEST_TARGET, le=HIGHEST_TARGET)] | UnsetType = UNSET
    max_offers: Annotated[int, Meta(ge=0, le=OFFERS_LIMIT)] | UnsetType = UNSET
    max_turns: Annotated[int, Meta(ge=1, le=TURNS_LIMIT)] | UnsetType = UNSET
    discard_limit: Annotated[int, Meta(ge=1, le=HIGHEST_DISCARD_LIMIT)] | UnsetType = UNSET
    friendly_robber: bool | UnsetType = UNSET
    balanced_dice: bool | UnsetType = UNSET
    board: Annotated[str, Meta(max_length=MAX_BOARD_LENGTH, description="The board in one line.")] | None = None
    seat_timeout: Annotated[float, Meta(ge=0.01, le=86_400)] | None = None
    beat: Annotated[float, Meta(ge=0, le=5)] = 0


class Outcome(Struct):
    """`winner` is null if nobody reached the target, or if the seat that did had forfeited."""

    winner: int | None
    points: tuple[int, ...]
    forfeits: list[Forfeit]
    seed: str  # many JSON parsers would round a 128-bit number


class GameSummary(Struct):
    id: str
    status: Status
    ply: int
    to_act: int | None
    seats: list[Seat]
    away: list[int]
    target: int
    max_offers: int
    max_turns: int
    discard_limit: int
    friendly_robber: bool
    balanced_dice: bool
    board: str | None  # its line, if the table was given one
    seat_timeout: float | None
    beat: float
    seed_chosen: bool
    result: Outcome | None
    forfeited: list[int]  # the seats that `house` has taken over
    invited: list[int]  # the seats whose invitations are still unused


class OpenedGame(GameSummary):
    """Both lists are by seat. The first open seat has a token, and each other an invitation. Neither is shown again."""

    tokens: list[str | None]
    invitations: list[str | None]


class JoinRequest(Schema, frozen=True):
    invitation: str


class Joined(Struct):
    seat: int
    token: str


class ListedGame(Struct):
    """The times are Unix times. A game whose setup is damaged has no `seats` or `opened_at`."""

    number: int
    id: str
    status: Status
    seats: list[Seat]
    client: str | None  # the address that opened it, while it is live
    opened_at: float | None
    ended_at: float | None
    forfeits: list[Forfeit]


class GamePage(Struct):
    games: list[ListedGame]
    next: int | None  # the `after` for the next page, if there is one


class PublicSeat(Struct):
    settlements: tuple[int, ...]
    cities: tuple[int, ...]
    roads: tuple[int, ...]
    cards: int
    dev_cards: int
    played: DevCardsForm
    points: int
    road_length: int
    hand: CardsForm | None  # once the game has ended
    dev: DevCardsForm | None


class PublicState(Struct):
    """The fields of a view that are the same for every seat. A spectator is shown no others."""

    board: BoardForm
    seats: list[PublicSeat]
    ply: int
    phase: Phase
    to_act: int
    winner: int | None
    robber: int
    turn: int
    current: int
    rolled: bool
    dice: int
    rolls: tuple[int, ...]
    bank: CardsForm
    deck: int
    longest_road: int | None
    largest_army: int | None
    bought: tuple[int, ...]
    card_played: bool
    free_roads: int
    discards_left: tuple[int, ...]
    offers: int
    offer: Offer | None
    accepted: tuple[int, ...]
    offers_made: tuple[Offer, ...]
    target: int
    max_offers: int
    max_turns: int
    discard_limit: int
    friendly_robber: bool
    balanced_dice: bool
    dice_drawn: tuple[Dice, ...]


class Decision(Schema, frozen=True):
    """The question that a seat has to answer, with an index into `options`. There is always at least one."""

    kind: DecisionKind
    options: tuple[Option, ...]


class Pending(Struct):
    status: Status
    seat: int
    ply: int
    to_act: int | None
    decision: Decision | None
    seconds_left: float | None  # until `house` moves for the seat
    view: ViewForm | None  # if asked for


class FreeOffer(Schema, frozen=True):
    give: CardsForm
    get: CardsForm


class Intent(Schema, frozen=True):
    """Either `index` or `offer`, and the `ply` of the decision that it answers."""

    ply: Natural
    index: int | None = None
    offer: FreeOffer | None = None

    def __post_init__(self) -> None:
        if (self.index is None) == (self.offer is None):
            raise ValueError("An intent has either an `index` or an `offer`")


class Accepted(Struct):
    status: Status
    ply: int  # where the game stands after the move


class Hint(Struct):
    ply: int
    index: int
    option: Option
    text: str


class Log(Struct):
    status: Status
    events: list[Event]
    next: int  # the `since` for the next request


class Refused(Struct, omit_defaults=True):
    code: Code
    message: str
    errors: list[Mistake] | None = None


BODIES = (
    *(Upload, ChooseRequest, NewGame, JoinRequest, Intent),
    *(Chosen, Joined, BotPage, GamePage, PartialViewForm),
    *(Health, Policies, Uploaded, StoredBot, GameSummary, OpenedGame, PublicState, Log),
    *(ViewForm, Pending, Accepted, Hint, Refused),
)
