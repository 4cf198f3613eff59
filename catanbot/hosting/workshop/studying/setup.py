"""A position as the page edits it. It may break the rules, as it does between two clicks."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import asdict

from catanbot.explain.move_text import corner_words
from catanbot.hosting.workshop.schemas import Rules
from catanbot_runtime.errors import FormatError, require
from catanbot_runtime.formats.board import BoardForm, read_board, write_board
from catanbot_runtime.formats.board_line import read_board_line
from catanbot_runtime.formats.codec import Natural, Schema, holds_record
from catanbot_runtime.formats.json_text import json_text
from catanbot_runtime.formats.view_forms import CardsForm, DevCardsForm
from catanbot_runtime.game.view import View
from catanbot_runtime.model.board import Board
from catanbot_runtime.model.cards import NO_RESOURCE, Cards
from catanbot_runtime.model.geometry import LARGE, MAX_SEATS, MIN_SEATS
from catanbot_runtime.model.supply import CITIES, ROADS, SETTLEMENTS
from catanbot_runtime.render.island import Piece
from catanbot_runtime.rules.production import opening_cards

SEAT_NAMES = ("Red", "Blue", "White", "Orange", "Purple", "Teal")

_Places = Annotated[tuple[Natural, ...], Meta(max_length=len(LARGE.edges))]
_STAGES: dict[str, dict[str, object]] = {
    "before_roll": {"rolled": False},
    "after_roll": {"rolled": True},
    "robber": {"rolled": True, "dice": 7, "phase": "robber"},
}
_OPENING = (
    "In the opening, seats place in turn: a settlement, and then its road. For other pieces, choose a later turn."
)


class SeatSetup(Schema, frozen=True):
    settlements: _Places = ()
    cities: _Places = ()
    roads: _Places = ()
    cards: CardsForm = CardsForm()
    dev_cards: Natural = 0  # unless it is to move
    played: DevCardsForm = DevCardsForm()


class Setup(Schema, frozen=True, kw_only=True):
    """Links hold this, so it is a stored format. In the opening, the pieces give the cards and the seat to move."""

    format: Literal[1] = 1
    board: BoardForm
    seats: Annotated[tuple[SeatSetup, ...], Meta(min_length=MIN_SEATS, max_length=MAX_SEATS)]
    robber: Natural
    stage: Literal["opening", "before_roll", "after_roll", "robber"] = "opening"
    seat: Natural = 0  # to move
    dev: DevCardsForm = DevCardsForm()  # that seat's
    longest_road: Natural | None = None  # who holds it in a tie
    largest_army: Natural | None = None
    rules: Rules = Rules()
    view: dict[str, Any] | None = None  # of a file, which can say more than the fields above. An edit drops it.


def empty_setup(board: Board, seats: int) -> Setup:
    return Setup(board=write_board(board), seats=(SeatSetup(),) * seats, robber=board.hex_resources.index(NO_RESOURCE))


def read_setup(contents: bytes, seats: int) -> Setup:
    """From a view, a typed position or a board's line, which gets these seats if it suits them."""
    text = json_text(contents)
    if not text.lstrip().startswith("{"):
        board = read_board_line(text)
        return empty_setup(board, max(seats, 5) if board.layout is LARGE else min(seats, 4))
    if holds_record(contents):
        raise FormatError("it is the record of a game; open it under Games")
    return setup_of(View.from_json(contents))


def setup_of(view: View) -> Setup:
    """The cards that the view does not know are dealt, for the owner to correct."""
    dealt, pieces = view.deal(0), view.position.board_state
    seats = (
        SeatSetup(
            # The second settlement of the opening comes last, since it gives the cards.
            tuple(sorted(seat.settlements, key=lambda corner: _collects(view, corner) == seat.known)),
            seat.cities,
            seat.roads,
            CardsForm(**dealt.view(seat.index).hand),
            seat.dev.total,
            DevCardsForm(**seat.played),
        )
        for seat in view.seats
    )
    is_robbing = view.turn_state.phase == "robber"
    try:
        rules = msgspec.convert(asdict(Rules.of(view.position.rules)), Rules)
    except msgspec.ValidationError as error:
        raise FormatError(f"its rules are beyond those of the workshop's tables: {error}") from None
    return Setup(
        board=write_board(pieces.board),
        seats=tuple(seats),
        robber=view.robber,
        stage="opening"
        if not view.turn
        else "robber"
        if is_robbing
        else "after_roll"
        if view.rolled
        else "before_roll",
        seat=view.seat,
        dev=DevCardsForm(**view.dev),
        longest_road=pieces.longest_road,
        largest_army=pieces.largest_army,
        rules=rules,
        view=msgspec.json.decode(view.to_json()),
    )


def _collects(view: View, corner: int) -> Cards:
    return Cards(opening_cards(view.position.board_state.board, corner))


def empty_view(setup: Setup) -> View:
    """Raises `FormatError` for a board that is malformed."""
    return View.from_json({"board": setup.board, "seats": [{}] * len(setup.seats), "robber": setup.robber})


def pieces_of(setup: Setup) -> Iterator[Piece]:
    layout = read_board(setup.board, len(setup.seats)).layout
    yield Piece(0, "robber", setup.robber)
    for seat, held in enumerate(setup.seats):
        is_on_board = {*held.roads} <= {*layout.edges} and {*held.settlements, *held.cities} <= {*layout.corners}
        require(is_on_board, f"seats[{seat}]", "it has a piece off the board")
        yield from (Piece(1, "road", edge, seat) for edge in held.roads)
        yield from (Piece(2, "settlement", corner, seat) for corner in held.settlements)
        yield from (Piece(2, "city", corner, seat) for corner in held.cities)


def view_of(setup: Setup) -> View:
    """Raises `FormatError`, in a player's words, unless the rules allow the position."""
    for name, held in zip(SEAT_NAMES, setup.seats, strict=False):
        for kind, most in ("settlements", SETTLEMENTS), ("cities", CITIES), ("roads", ROADS):
            if len(getattr(held, kind)) > most:
                raise FormatError(f"{name} has more than the {most} {kind} in the box.")
    try:
        return View.from_json(setup.view) if setup.view else _with_ties_settled(_typed_position(setup), setup)
    except FormatError as error:
        raise FormatError(str(error) if setup.view else _in_plain_words(str(error), setup)) from None


def _with_ties_settled(position: dict[str, Any], setup: Setup) -> View:
    """The setup names an award's holder only where the pieces do not."""
    try:
        return View.from_json(position)
    except FormatError as error:
        award = str(error).partition(":")[0]
        if award not in ("longest_road", "largest_army") or award in position:
            raise
    if (holder := getattr(setup, award)) is None:
        raise FormatError(f"{award}: it is a tie, so choose who holds it")
    return _with_ties_settled(position | {award: holder}, setup)


def _typed_position(setup: Setup) -> dict[str, Any]:
    rules = {name: value for name, value in asdict(setup.rules).items() if name != "board"}
    position = {"board": setup.board, "robber": setup.robber, **rules}
    pieces: list[dict[str, object]] = [
        {"settlements": each.settlements, "cities": each.cities, "roads": each.roads} for each in setup.seats
    ]
    if setup.stage == "opening":
        return position | {"seats": pieces}
    for seat, (fields, held) in enumerate(zip(pieces, setup.seats, strict=True)):
        fields |= {"cards": held.cards, "played": held.played} | (
            {} if seat == setup.seat else {"dev_cards": held.dev_cards}
        )
    turn = setup.seat + 1 + len(setup.seats)  # that seat's in the second round
    return position | {"seats": pieces, "seat": setup.seat, "dev": setup.dev, "turn": turn, **_STAGES[setup.stage]}


def _in_plain_words(message: str, setup: Setup) -> str:
    if setup.stage == "opening" and ("if the opening is over" in message or message.startswith(("seat:", "rolled:"))):
        return _OPENING
    board = read_board(setup.board, len(setup.seats))
    message = re.sub(
        r"seats\[([0-5])\]\.?(\w*)", lambda found: f"{SEAT_NAMES[int(found[1])]}'s {found[2] or 'pieces'}", message
    )
    message = re.sub(r"\bseat ([0-5])\b", lambda found: SEAT_NAMES[int(found[1])], message)
    message = re.sub(
        r"\bedge (\d+)", lambda found: f"the road from corner {board.layout.edge_ends[int(found[1])][0]}", message
    )
    message = re.sub(r"\bcorner (\d+)", lambda found: corner_words(board, int(found[1])), message)
    return f"{message[0].upper()}{message[1:].replace('_', ' ')}."
