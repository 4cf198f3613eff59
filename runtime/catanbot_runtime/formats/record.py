"""The data of a record, and its JSON. Only a replay can tell whether its moves are legal."""

from typing import Annotated

from msgspec import Meta, Struct

from catanbot_runtime.errors import require
from catanbot_runtime.formats.board import BoardForm, read_board, write_board
from catanbot_runtime.formats.codec import Dice, Natural, Positive, Schema, Target, decode, encode
from catanbot_runtime.model.board import Board
from catanbot_runtime.model.cards import NO_RESOURCE, DevCard, Resource
from catanbot_runtime.model.events import Event
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS
from catanbot_runtime.model.moves import Option
from catanbot_runtime.model.ruleset import Ruleset

RECORD_FORMAT = 1


class Settings(Ruleset, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The rules as a record holds them. Every record gives these four, and the others where they are changed."""

    seats: Annotated[int, Meta(ge=MIN_SEATS, le=MAX_SEATS)]
    target: Target
    max_offers: Natural
    max_turns: Positive
    board: None = None  # a record holds the board itself


class Result(Schema, frozen=True):
    """Where the game stood after its last move. `points` counts victory point cards too."""

    plies: Natural
    over: bool
    winner: Natural | None
    points: tuple[Natural, ...]


class RecordData(Struct, frozen=True):
    settings: Settings
    board: Board
    players: tuple[str, ...] | None
    events: tuple[Event, ...]
    result: Result


class _MoveForm(Schema, frozen=True):
    ply: Natural
    seat: Natural
    move: Option
    outcome: Dice | Resource | DevCard | None


class _RecordForm(Schema, frozen=True):
    format: int
    settings: Settings
    board: BoardForm
    players: tuple[str, ...] | None
    moves: tuple[_MoveForm, ...]
    result: Result


def write_record(record: RecordData) -> str:
    board = write_board(record.board)
    moves = tuple(_MoveForm(event.ply, event.seat, event.move, event.outcome) for event in record.events)
    return encode(_RecordForm(RECORD_FORMAT, record.settings, board, record.players, moves, record.result))


def read_record(data: str | bytes) -> RecordData:
    form = decode(data, _RecordForm, "record", RECORD_FORMAT)
    seats = form.settings.seats
    board = read_board(form.board, seats)
    require(NO_RESOURCE in board.hex_resources, "board.hexes", "there is no desert for the robber to start on")
    require(form.players is None or len(form.players) == seats, "players", f"it needs a name for each of {seats} seats")
    events = tuple(Event(move.ply, move.seat, move.move, move.outcome) for move in form.moves)
    return RecordData(form.settings, board, form.players, events, form.result)
