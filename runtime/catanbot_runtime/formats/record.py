"""The data of a record, and its JSON. Only a replay can tell whether its moves are legal."""

from collections.abc import Mapping
from typing import Annotated, Generic, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict

from catanbot_runtime.errors import require
from catanbot_runtime.formats.board import BoardForm, read_board, write_board
from catanbot_runtime.formats.codec import Dice, Json, Natural, Positive, Schema, Target, decode, encode
from catanbot_runtime.formats.start import StartForm, V, read_start, write_start
from catanbot_runtime.formats.view_forms import PartialViewForm
from catanbot_runtime.model.board import Board
from catanbot_runtime.model.cards import NO_RESOURCE, DevCard, Resource
from catanbot_runtime.model.events import Event
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS
from catanbot_runtime.model.moves import Option
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.rules.deal import Deal

RECORD_FORMAT = 1

Reason = Literal["resignation", "timeout", "abandoned"]
EARLY_ENDINGS: Mapping[Reason, str] = {
    "resignation": "the game ended by resignation",
    "timeout": "a player ran out of time",
    "abandoned": "the game was abandoned",
}


class Settings(Ruleset, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The rules as a record holds them. Every record gives these four, and the others where they are changed."""

    seats: Annotated[int, Meta(ge=MIN_SEATS, le=MAX_SEATS)]
    target: Target
    max_offers: Natural
    max_turns: Positive
    board: None = None  # a record holds the board itself


class Result(Schema, frozen=True, omit_defaults=True):
    """Where the game stood after its last move. `points` counts victory point cards too."""

    plies: Natural
    over: bool
    winner: Natural | None
    points: tuple[Natural, ...]
    reason: Reason | None = None  # why it is over, where the rules did not end it


class Seating(Schema, frozen=True):
    """What had a seat, closely enough to repeat its choices. A formula's text is not here, since it may be private."""

    player: str | None  # a registered name; None for a bot's file, an upload or a class
    hash: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")] | None  # of a formula
    settings: str  # as they are written after a name, such as "depth=2,guard=true"
    seed: Annotated[str, Meta(pattern="^[0-9]{1,40}$")]  # that broke its ties


class RecordData(Struct, frozen=True):
    settings: Settings
    board: Board
    players: tuple[str, ...] | None
    events: tuple[Event, ...]
    result: Result
    start: Deal | None = None  # None for a game from the opening
    seating: tuple[Seating | None, ...] | None = None  # by seat, with None for a person


class _MoveForm(Schema, frozen=True):
    ply: Natural
    seat: Natural
    move: Option
    outcome: Dice | Resource | DevCard | None


class _RecordForm(Schema, Generic[V], frozen=True, omit_defaults=True, kw_only=True):
    format: int
    settings: Settings
    board: BoardForm
    players: tuple[str, ...] | None
    seating: tuple[Seating | None, ...] | None = None
    start: StartForm[V] | None = None
    moves: tuple[_MoveForm, ...]
    result: Result


def write_record(record: RecordData) -> str:
    form = _RecordForm(
        format=RECORD_FORMAT,
        settings=record.settings,
        board=write_board(record.board),
        players=record.players,
        seating=record.seating,
        start=None if record.start is None else write_start(record.start),
        moves=tuple(_MoveForm(event.ply, event.seat, event.move, event.outcome) for event in record.events),
        result=record.result,
    )
    return encode(form)


def read_record(data: Json) -> RecordData:
    form = decode(data, _RecordForm[PartialViewForm], "record", RECORD_FORMAT)
    seats = form.settings.seats
    board = read_board(form.board, seats)
    start = None if form.start is None else read_start(form.start)
    if start is None:
        require(NO_RESOURCE in board.hex_resources, "board.hexes", "there is no desert for the robber to start on")
    else:
        _check_same_table(start.view.position, form.settings, board)
    require(form.players is None or len(form.players) == seats, "players", f"it needs a name for each of {seats} seats")
    require(
        form.seating is None or len(form.seating) == seats, "seating", f"it needs an entry for each of {seats} seats"
    )
    events = tuple(Event(move.ply, move.seat, move.move, move.outcome) for move in form.moves)
    return RecordData(form.settings, board, form.players, events, form.result, start, form.seating)


def _check_same_table(position: Position, settings: Settings, board: Board) -> None:
    for name, value in asdict(position.rules).items():
        require(getattr(settings, name) == value, f"settings.{name}", f"start.view has {encode(value)}")
    require(position.board_state.board == board, "board", "start.view has another")
