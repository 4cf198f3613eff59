"""Everything generated code can read of a position, cut as finely as is useful, since memo keys are made of these."""

from __future__ import annotations

from enum import Enum, auto

from catanbot_compiler.ir.nodes import Var


class Changes(Enum):
    NEVER = auto()  # within a game
    WITH_THE_BOARD = auto()  # when something is built or played, or the robber moves
    OFTEN = auto()


class Input(Var):
    """`source` is Python that reads it from `position`, `board_state` and `me`.

    `sight` is Python over `position` alone that determines it for every rival. Where the input has an entry for each
    seat, `mine` is the entry for `me`.
    """

    __slots__ = ("changes", "mine", "sight", "source")

    def __init__(self, name: str, source: str, changes: Changes, sight: str = "", mine: Input | None = None) -> None:
        super().__init__(name)
        self.source, self.changes, self.sight, self.mine = source, changes, sight, mine


def _fixed(name: str, source: str) -> Input:
    return Input(name, source, Changes.NEVER)


def _on_board(name: str, source: str = "", mine: Input | None = None) -> Input:
    return Input(name, source or f"board_state.{name}", Changes.WITH_THE_BOARD, "position.board_state", mine)


def _by_seat(name: str) -> Input:
    return _on_board(name, mine=_on_board(f"my_{name}", f"board_state.{name}[me]"))


def _passing(name: str, source: str = "", mine: Input | None = None) -> Input:
    source = source or f"position.{name}"
    return Input(name, source, Changes.OFTEN, source, mine)


def _my_cards(own: str, counts: str) -> Input:
    source = f"position.{own} if me == position.seat else position.{counts}[me]"
    return Input(f"my_{own}", source, Changes.OFTEN, f"position.{counts}")


BOARD_STATE = _on_board("board_state", "position.board_state")
BOARD = _fixed("board", "board_state.board")
LAYOUT = _fixed("layout", "board_state.board.layout")
SEAT_COUNT = _fixed("seat_count", "len(board_state.points)")
TARGET = _fixed("target", "position.rules.target")

ME = Input("me", "", Changes.WITH_THE_BOARD)
ROBBER = Input("robber", "position.robber", Changes.WITH_THE_BOARD, "position.robber")
OCCUPIED = _on_board("occupied")
ALL_CITIES = _on_board("all_cities")
OPEN_CORNERS = _on_board("open_corners")
EMPTY_EDGES = _on_board("empty_edges")
CORNER_OWNERS = _on_board("corner_owners")
EDGE_OWNERS = _on_board("edge_owners")
LONGEST_ROAD = _on_board("longest_road")
LARGEST_ARMY = _on_board("largest_army")
BUILDABLE_CORNERS = _on_board("buildable_corners", "board_state.road_ends[me] & board_state.open_corners")
OPEN_NEARBY = _on_board("open_nearby", "board_state.vicinity[me] & board_state.open_corners")
BUILDABLE_EDGES = _on_board("buildable_edges", "board_state.reach[me] & board_state.empty_edges")

BUILDINGS = _by_seat("buildings")
CITIES = _by_seat("cities")
ROADS = _by_seat("roads")
POINTS = _by_seat("points")
PLAYED = _by_seat("played")
RATIOS = _by_seat("ratios")
ROAD_LENGTHS = _by_seat("road_lengths")

DECIDER = _passing("decider", "position.seat")
RIVAL_CARDS = _passing("rival_cards", mine=_my_cards("hand", "rival_cards"))
RIVAL_DEV_CARDS = _passing("rival_dev_cards", mine=_my_cards("dev", "rival_dev_cards"))
DECIDER_HAND = _passing("decider_hand", "position.hand")
DECIDER_DEV = _passing("decider_dev", "position.dev")
DECIDER_TOTALS: dict[Var, Input] = {
    DECIDER_HAND: _passing("decider_cards", "position.hand & 255"),
    DECIDER_DEV: _passing("decider_dev_cards", "position.dev & 255"),
}
BANK = _passing("bank")
DECK = _passing("deck")
TURN, CURRENT, ROLLED, DICE, ROLLS, OFFERS = (
    _passing(name, f"position.counters.{name}") for name in ("turn", "current", "rolled", "dice", "rolls", "offers")
)


def mine(by_seat: Var) -> Input:
    assert isinstance(by_seat, Input)
    assert by_seat.mine is not None
    return by_seat.mine


def is_on_board(variable: Var) -> bool:
    return changes(variable) in (Changes.NEVER, Changes.WITH_THE_BOARD)


def changes(variable: Var) -> Changes | None:
    return variable.changes if isinstance(variable, Input) else None
