"""Judges an opening settlement by where it leaves the seat once every seat has placed its own."""

from catanbot_runtime.native.memory import copy, has, size
from catanbot_runtime.native.model import Position
from catanbot_runtime.native.rules import moves
from catanbot_runtime.native.rules.state import Options, next_opening_seat
from catanbot_runtime.native.search.evaluator import current_score, margin
from catanbot_runtime.native.search.expectimax import Expectimax
from catanbot_runtime.native.search.ranks import Ranks
from catanbot_runtime.native.search.tree import settle_in_opening
from catanbot_runtime.search.opening import OWN_CHOICES, RIVAL_CHOICES


def has_settlements_to_come(position: Position) -> bool:
    return size(position.board_state.occupied) + 1 < 2 * position.rules.seats


def final_margin(search: Expectimax, start: Position, corner: int, ranked: Ranks, options: Options) -> float:
    position, seats = copy(start), start.rules.seats
    settle_in_opening(search.tree, position, start.seat, corner)
    for placed in range(size(start.board_state.occupied) + 1, 2 * seats):
        seat = next_opening_seat(placed, seats)
        site = _best_site(search, position, seat, ranked, options)
        if site >= 0:
            settle_in_opening(search.tree, position, seat, site)
    return margin(search.evaluator, position)


def _best_site(search: Expectimax, position: Position, seat: int, ranked: Ranks, options: Options) -> int:
    """Negative if none is open."""
    left, best, best_score = OWN_CHOICES if seat == position.seat else RIVAL_CHOICES, -1, 0.0
    for place in range(ranked.count):
        site = moves.first(options.moves[ranked.items[place].option])
        if left and has(position.board_state.open_corners, site):
            left -= 1
            after = copy(position)
            settle_in_opening(search.tree, after, seat, site)
            score = current_score(search.evaluator, after)
            if best < 0 or score > best_score:
                best, best_score = site, score
    return best
