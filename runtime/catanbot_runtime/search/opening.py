"""Judges an opening settlement by where it leaves the seat once every seat has placed its own. It lays no roads."""

from collections.abc import Sequence
from itertools import islice

from catanbot_runtime.model.position import Position
from catanbot_runtime.model.turn_state import next_opening_seat
from catanbot_runtime.search import successors
from catanbot_runtime.search.evaluator import Evaluator

FOLLOWED_SITES = 8  # the best of the first look
OWN_CHOICES, RIVAL_CHOICES = 12, 6  # a later settlement chooses among so many of the best sites that are still open


def settlements_to_come(position: Position) -> range:
    """For each opening settlement after the next, how many are on the board when it is placed."""
    return range(position.board_state.occupied.bit_count() + 1, 2 * position.rules.seats)


def placements(evaluator: Evaluator, start: Position, corner: int, ranked: Sequence[int]) -> list[Position]:
    """The position after each settlement, from the seat's own at `corner`. Each seat goes by its own score."""
    line = [successors.opening_settled(start, start.seat, corner)]
    for placed in settlements_to_come(start):
        position, seat = line[-1], next_opening_seat(placed, start.rules.seats)
        assert seat is not None
        sites = (site for site in ranked if position.board_state.open_corners >> site & 1)
        choices = islice(sites, OWN_CHOICES if seat == start.seat else RIVAL_CHOICES)
        if after := [successors.opening_settled(position, seat, site) for site in choices]:
            line.append(max(after, key=evaluator.current_score))
    return line
