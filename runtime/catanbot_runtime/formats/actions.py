"""Numbers every move that a decision can list, at any table. A model that was trained on these ids depends on them."""

from itertools import combinations_with_replacement, permutations

from msgspec.structs import replace

from catanbot_runtime.model import moves
from catanbot_runtime.model.cards import RESOURCES, Cards
from catanbot_runtime.model.geometry import LARGE, MAX_SEATS
from catanbot_runtime.model.moves import Option, Options
from catanbot_runtime.model.packing import KINDS, TOTAL, UNIT, count_of, kind_at
from catanbot_runtime.model.position import Position

ENCODING_VERSION = 1  # of these ids, and of the features of an observation

_BANK_RATIO = 4
_RIVALS = range(1, MAX_SEATS)
_PILES = sorted([*((kind,) for kind in KINDS), *combinations_with_replacement(KINDS, 2)])  # of one card or two


def _cards(*kinds: int) -> Cards:
    return Cards(sum(UNIT[kind] for kind in kinds))


# Seats count from the one that decides, and a bank trade stands for itself at any ratio.
ACTIONS: Options = (
    moves.Roll(),
    *map(moves.City, LARGE.corners),
    *map(moves.Settlement, LARGE.corners),
    moves.BuyCard(),
    *map(moves.Road, LARGE.edges),
    moves.EndTurn(),
    moves.Knight(),
    moves.RoadBuilding(),
    *(moves.YearOfPlenty(_cards(*pile)) for pile in _PILES),
    *map(moves.Monopoly, RESOURCES),
    *(moves.BankTrade(_cards(*[give] * _BANK_RATIO), _cards(get)) for give, get in permutations(KINDS, 2)),
    *(moves.Offer(_cards(*pile), _cards(get)) for pile in _PILES for get in KINDS if get not in pile),
    *map(moves.Discard, RESOURCES),
    *(moves.Robber(hex_, victim) for hex_ in LARGE.hexes for victim in (None, *_RIVALS)),
    moves.Accept(),
    moves.Decline(),
    *map(moves.Confirm, _RIVALS),
    moves.Cancel(),
)

_IDS = {move: action for action, move in enumerate(ACTIONS)}


def action_id(move: Option, position: Position) -> int | None:
    """None for a free offer that no decision lists."""
    if isinstance(move, moves.BankTrade):
        move = _at_ratio(move, _BANK_RATIO)
    return _IDS.get(_with_seat_moved(move, -position.seat, position.rules.seats))


def action_move(action: int, position: Position) -> Option | None:
    """None if it names a seat that the table does not have."""
    move = ACTIONS[action]
    if isinstance(move, moves.BankTrade):
        return _at_ratio(move, count_of(position.board_state.ratios[position.seat], kind_at(move.give.packed, 0)))
    move = _with_seat_moved(move, position.seat, position.rules.seats)
    return move if action_id(move, position) == action else None


def _at_ratio(trade: moves.BankTrade, ratio: int) -> Option:
    return replace(trade, give=Cards(trade.give.packed // (trade.give.packed & TOTAL) * ratio))


def _with_seat_moved(move: Option, places: int, seats: int) -> Option:
    if isinstance(move, moves.Confirm):
        return moves.Confirm((move.partner + places) % seats)
    if isinstance(move, moves.Robber) and move.victim is not None:
        return moves.Robber(move.hex, (move.victim + places) % seats)
    return move
