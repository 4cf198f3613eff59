"""Moves as a player at the table would say them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import fmean

from catanbot_runtime.game.game import Game
from catanbot_runtime.model import moves
from catanbot_runtime.model.board import Board
from catanbot_runtime.model.cards import NO_RESOURCE, RESOURCES, Cards, DevCards
from catanbot_runtime.model.events import Event
from catanbot_runtime.model.geometry import Layout
from catanbot_runtime.model.moves import Option
from catanbot_runtime.model.position import Position
from catanbot_runtime.search.principal_variation import Step


def words_for(move: Option, position: Position) -> str:
    board = position.board_state.board
    match move:
        case moves.Settlement(corner) | moves.City(corner):
            return f"{move.move} on {corner_words(board, corner)}"
        case moves.Road(edge):
            reached = position.board_state.road_ends[position.seat] | position.board_state.buildings[position.seat]
            ends = board.layout.edge_ends[edge]
            far = [end for end in ends if not reached >> end & 1]
            if far:
                return f"road to {corner_words(board, far[0])}"
            return f"road joining {corner_words(board, ends[0])} and {corner_words(board, ends[1])}"
        case moves.Robber(hex_, victim):
            return f"robber to {_hex(board, hex_)}" + ("" if victim is None else f", robbing seat {victim}")
    return str(move)


def words_among(move: Option, options: Sequence[Option], position: Position) -> str:
    """Words that tell the move from the other options, even where two places have the same hexes."""
    words = words_for(move, position)
    if not isinstance(move, moves.Settlement | moves.City | moves.Road | moves.Robber):
        return words
    twins = [each for each in options if type(each) is type(move) and words_for(each, position) == words]
    if len(twins) < 2:
        return words
    layout = position.board_state.board.layout
    (x, y), others = _point(move, layout), [_point(each, layout) for each in twins if each != move]
    for side, fits in (
        ("left", all(x < other for other, _ in others)),
        ("right", all(x > other for other, _ in others)),
        ("upper", all(y < other for _, other in others)),
        ("lower", all(y > other for _, other in others)),
    ):
        if fits:
            return f"{words} (the {side} one)"
    return f"{words} ({move})"


def _point(move: Option, layout: Layout) -> tuple[float, float]:
    """Where it is in a picture of the board."""
    if isinstance(move, moves.Robber):
        return layout.hex_centres[move.hex]
    assert isinstance(move, moves.Settlement | moves.City | moves.Road)
    corners = layout.edge_ends[move.edge] if isinstance(move, moves.Road) else (move.corner,)
    across, down = zip(*(layout.corner_points[corner] for corner in corners), strict=True)
    return fmean(across), fmean(down)


def words_for_line(line: list[Step]) -> tuple[str, ...]:
    """The moves after the first. A move that follows a draw says which draw it assumes."""
    return tuple(
        _supposing(previous) + _whose(step) + words_for(step.move, step.before) for previous, step in pairwise(line)
    )


def cards_gained(event: Event, before: Game, after: Game) -> Iterator[str]:
    """The cards that a move hands out without naming them."""
    if isinstance(event.move, moves.Roll | moves.Monopoly | moves.Settlement):
        for seat in range(before.seats):
            old, new = before.view(seat).hand, after.view(seat).hand
            if new.total > old.total:
                yield f"seat {seat} gets {Cards(new.packed - old.packed)}"


def _whose(step: Step) -> str:
    """Only the opening's line has other seats' moves."""
    seat = step.after.counters.current
    is_a_rivals = isinstance(step.move, moves.Settlement) and not step.after.counters.turn and seat != step.after.seat
    return f"seat {seat}'s " if is_a_rivals else ""


def _supposing(step: Step) -> str:
    if not step.by_chance:
        return ""
    if isinstance(step.move, moves.BuyCard):
        (card,) = DevCards(step.after.dev - step.before.dev)
        return f"if it draws {card.replace('_', ' ')}, "
    (resource,) = Cards(step.after.hand - step.before.hand)
    return f"if it steals {resource}, "


def _hex(board: Board, hex_: int) -> str:
    resource = board.hex_resources[hex_]
    return "the desert" if resource == NO_RESOURCE else f"{board.hex_numbers[hex_]} {RESOURCES[resource]}"


@lru_cache(maxsize=256)
def corner_words(board: Board, corner: int) -> str:
    hexes = sorted(board.layout.corner_hexes[corner], key=lambda hex_: -board.hex_pips[hex_])
    harbours = (
        "3:1 harbour" if resource == NO_RESOURCE else f"{RESOURCES[resource]} harbour"
        for corners, resource in zip(board.harbour_corners, board.harbour_resources, strict=True)
        if corner in corners
    )
    return " / ".join([*(_hex(board, hex_) for hex_ in hexes), *harbours])
