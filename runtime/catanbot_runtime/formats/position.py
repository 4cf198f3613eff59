"""The position's fields in a view's JSON.

They must obey the placement rules and the card counts. They need not come from a real game.
"""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta
from msgspec.structs import astuple

from catanbot_runtime.errors import FormatError, require
from catanbot_runtime.formats.board import BoardForm, read_board, write_board
from catanbot_runtime.formats.codec import Natural, Schema, Target
from catanbot_runtime.model.board import DICE_TOTALS, Board
from catanbot_runtime.model.board_state import (
    SHORTEST_LONGEST_ROAD,
    SMALLEST_LARGEST_ARMY,
    BoardState,
    award_holder,
    with_entry,
)
from catanbot_runtime.model.cards import DEV_CARDS, KNIGHT, MOST_OF_A_KIND, RESOURCES
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS, Layout, indices
from catanbot_runtime.model.packing import TOTAL, count_of, pack, unpack
from catanbot_runtime.model.position import Position, TurnCounters, dev_size, hand_size
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.model.supply import CITIES, ROADS, SETTLEMENTS, SUPPLIES

VIEW_FORMAT = 1

_Count = Annotated[int, Meta(ge=0, le=MOST_OF_A_KIND)]  # so that it packs


class CardsForm(Schema, frozen=True):
    lumber: _Count = 0
    brick: _Count = 0
    wool: _Count = 0
    grain: _Count = 0
    ore: _Count = 0


class DevCardsForm(Schema, frozen=True):
    knight: _Count = 0
    victory_point: _Count = 0
    road_building: _Count = 0
    year_of_plenty: _Count = 0
    monopoly: _Count = 0


class SeatForm(Schema, frozen=True):
    settlements: Annotated[tuple[Natural, ...], Meta(max_length=SETTLEMENTS)]
    cities: Annotated[tuple[Natural, ...], Meta(max_length=CITIES)]
    roads: Annotated[tuple[Natural, ...], Meta(max_length=ROADS)]
    cards: Natural
    dev_cards: Natural
    played: DevCardsForm


class PositionForm(Schema, frozen=True):
    format: int
    seat: Natural
    board: BoardForm
    robber: Natural
    turn: Natural
    current: Natural
    rolled: bool
    dice: Natural
    rolls: Annotated[tuple[Natural, ...], Meta(min_length=len(DICE_TOTALS), max_length=len(DICE_TOTALS))]
    offers: Natural
    target: Target
    bank: CardsForm
    deck: Natural
    longest_road: Natural | None
    largest_army: Natural | None
    seats: Annotated[tuple[SeatForm, ...], Meta(min_length=MIN_SEATS, max_length=MAX_SEATS)]
    hand: CardsForm
    dev: DevCardsForm


def packed(form: CardsForm | DevCardsForm) -> int:
    return pack(astuple(form))


def require_seat(seat: int | None, seats: int, field: str) -> None:
    require(seat is None or seat < seats, field, f"there is no seat {seat}: seats run from 0 to {seats - 1}")


def write_position(position: Position) -> PositionForm:
    board_state, counters = position.board_state, position.counters
    return PositionForm(
        format=VIEW_FORMAT,
        seat=position.seat,
        board=write_board(board_state.board),
        robber=position.robber,
        turn=counters.turn,
        current=counters.current,
        rolled=counters.rolled,
        dice=counters.dice,
        rolls=counters.rolls,
        offers=counters.offers,
        target=position.rules.target,
        bank=CardsForm(*unpack(position.bank)),
        deck=position.deck,
        longest_road=board_state.longest_road,
        largest_army=board_state.largest_army,
        seats=tuple(_write_seat(position, seat) for seat in range(len(board_state.points))),
        hand=CardsForm(*unpack(position.hand)),
        dev=DevCardsForm(*unpack(position.dev)),
    )


def _write_seat(position: Position, seat: int) -> SeatForm:
    board_state = position.board_state
    return SeatForm(
        settlements=indices(board_state.buildings[seat] ^ board_state.cities[seat]),
        cities=indices(board_state.cities[seat]),
        roads=indices(board_state.roads[seat]),
        cards=hand_size(position, seat),
        dev_cards=dev_size(position, seat),
        played=DevCardsForm(*unpack(board_state.played[seat])),
    )


def read_position(form: PositionForm, rules: Ruleset) -> Position:
    seats = len(form.seats)
    board = read_board(form.board, seats)
    for field in ("seat", "current", "longest_road", "largest_army"):
        require_seat(getattr(form, field), seats, field)
    require(form.robber in board.layout.hexes, "robber", f"there is no hex {form.robber} on this board")
    require(form.dice == 0 or form.dice in DICE_TOTALS, "dice", "a total runs from 2 to 12, or is 0 before any roll")
    _check_resource_cards(form, SUPPLIES[board.layout].bank)
    _check_dev_cards(form, SUPPLIES[board.layout].deck)
    board_state = _with_roads(_with_buildings(board, form.seats), form.seats)
    _check_connections(board_state, opening=form.turn == 0)
    return Position(
        rules,
        form.seat,
        _with_awards(_with_played(board_state, form.seats), form),
        form.robber,
        TurnCounters(form.turn, form.current, form.rolled, form.dice, form.rolls, form.offers),
        packed(form.hand),
        packed(form.dev),
        with_entry(tuple(seat.cards for seat in form.seats), form.seat, 0),
        with_entry(tuple(seat.dev_cards for seat in form.seats), form.seat, 0),
        packed(form.bank),
        form.deck,
    )


def _check_resource_cards(form: PositionForm, supply: int) -> None:
    held, counted = sum(astuple(form.hand)), form.seats[form.seat].cards
    require(held == counted, "hand", f"it holds {held} cards, but seats[{form.seat}].cards is {counted}")
    for name, made in zip(RESOURCES, unpack(supply), strict=True):
        seen = getattr(form.bank, name) + getattr(form.hand, name)
        require(seen <= made, f"bank.{name}", f"with hand.{name} that makes {seen}, and the game has {made}")
    total, made = sum(astuple(form.bank)) + sum(seat.cards for seat in form.seats), supply & TOTAL
    require(total == made, "bank", f"with the seats' cards that makes {total} cards, and the game has {made}")


def _check_dev_cards(form: PositionForm, supply: int) -> None:
    held, counted = sum(astuple(form.dev)), form.seats[form.seat].dev_cards
    require(held == counted, "dev", f"it holds {held} cards, but seats[{form.seat}].dev_cards is {counted}")
    for index, seat in enumerate(form.seats):
        require(not seat.played.victory_point, f"seats[{index}].played.victory_point", "these are never played")
    for name, made in zip(DEV_CARDS, unpack(supply), strict=True):
        seen = getattr(form.dev, name) + sum(getattr(seat.played, name) for seat in form.seats)
        require(seen <= made, f"dev.{name}", f"with the seats' played.{name} that makes {seen} of only {made}")
    total, made = form.deck + sum(seat.dev_cards + sum(astuple(seat.played)) for seat in form.seats), supply & TOTAL
    require(total == made, "deck", f"with the seats' dev_cards and played that makes {total}, and the game has {made}")


def _with_buildings(board: Board, seats: Sequence[SeatForm]) -> BoardState:
    board_state = BoardState.empty(board, len(seats))
    for seat, form in enumerate(seats):
        for kind, corners in (("settlements", form.settlements), ("cities", form.cities)):
            field = f"seats[{seat}].{kind}"
            for corner in corners:
                require(corner in board.layout.corners, field, f"there is no corner {corner} on this board")
                if near := indices(board_state.occupied & (1 << corner | board.layout.corner_neighbours_mask[corner])):
                    other = _field_of_building(board_state, near[0])
                    where = "is also" if near[0] == corner else f"is next to corner {near[0]}"
                    raise FormatError(f"{field}: corner {corner} {where} in {other}")
                board_state = board_state.with_settlement(seat, corner)
                if kind == "cities":
                    board_state = board_state.with_city(seat, corner)
    return board_state


def _field_of_building(board_state: BoardState, corner: int) -> str:
    kind = "cities" if board_state.all_cities >> corner & 1 else "settlements"
    return f"seats[{board_state.corner_owners[corner]}].{kind}"


def _with_roads(board_state: BoardState, seats: Sequence[SeatForm]) -> BoardState:
    for seat, form in enumerate(seats):
        field = f"seats[{seat}].roads"
        for edge in form.roads:
            require(edge in board_state.board.layout.edges, field, f"there is no edge {edge} on this board")
            owner = board_state.edge_owners[edge]
            require(board_state.empty_edges >> edge & 1, field, f"edge {edge} is also in seats[{owner}].roads")
            board_state = board_state.with_road(seat, edge)
    return board_state


def _check_connections(board_state: BoardState, *, opening: bool) -> None:
    for seat, (buildings, roads) in enumerate(zip(board_state.buildings, board_state.roads, strict=True)):
        if stranded := indices(_stranded(board_state.board.layout, buildings, roads)):
            raise FormatError(f"seats[{seat}].roads: edge {stranded[0]} is not joined to any of the seat's buildings")
        for corner in indices(buildings & ~board_state.road_ends[seat]):
            require(
                opening, _field_of_building(board_state, corner), f"none of the seat's roads ends at corner {corner}"
            )


def _stranded(layout: Layout, buildings: int, roads: int) -> int:
    """The roads that connect to none of `buildings`. A rival's building is no obstacle: it may have come later."""
    reached = list(indices(buildings))
    while reached:
        for edge, far in layout.exits[reached.pop()]:
            if edge & roads:
                roads ^= edge
                reached.append(far)
    return roads


def _with_played(board_state: BoardState, seats: Sequence[SeatForm]) -> BoardState:
    for seat, form in enumerate(seats):
        for card, count in enumerate(astuple(form.played)):
            for _ in range(count):
                board_state = board_state.with_played(seat, card)
    return board_state


def _with_awards(board_state: BoardState, form: PositionForm) -> BoardState:
    armies = tuple(count_of(played, KNIGHT) for played in board_state.played)
    for field, holder, what, measures, least in (
        ("longest_road", form.longest_road, "longest chains", board_state.road_lengths, SHORTEST_LONGEST_ROAD),
        ("largest_army", form.largest_army, "played knights", armies, SMALLEST_LARGEST_ARMY),
    ):
        named = "nobody" if holder is None else f"seat {holder}"
        require(
            award_holder(holder, measures, least) == holder,
            field,
            f"it cannot be {named}'s when the seats' {what} are {list(measures)} and it needs {least}",
        )
    return board_state.with_awards(form.longest_road, form.largest_army)
