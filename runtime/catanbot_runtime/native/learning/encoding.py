"""Encodes a view as features, and its options as a mask. Both read a `View`, so neither can hold a secret."""

from collections.abc import Callable
from typing import Annotated, Any

from catanbot_runtime.formats.actions import ACTIONS
from catanbot_runtime.model import moves as python_moves
from catanbot_runtime.model.board_state import NOBODY
from catanbot_runtime.model.cards import NO_RESOURCE
from catanbot_runtime.model.geometry import LARGE, MAX_SEATS
from catanbot_runtime.model.packing import KINDS, TOTAL
from catanbot_runtime.model.turn_state import dice_of
from catanbot_runtime.native.learning.features import CAP, ByKind, Observation
from catanbot_runtime.native.memory import Array, Byte, clear, has, indices, size, store_bytes, tally
from catanbot_runtime.native.model import Board, Position
from catanbot_runtime.native.rules import moves
from catanbot_runtime.native.rules.board_state import settlement_sites
from catanbot_runtime.native.rules.cards import KIND_COUNT, unit
from catanbot_runtime.native.rules.movegen import list_options
from catanbot_runtime.native.rules.state import ANSWER, CONFIRM, OVER, State, View, show_ledger, show_position

MOST_ROWS = 1 << 16  # of a batch

Mask = Annotated[Array[Byte], len(ACTIONS)]
Observations = Annotated[Array[Observation], MOST_ROWS]
Masks = Annotated[Array[Mask], MOST_ROWS]
Integers = Annotated[Array[int], MOST_ROWS]

_MOST_HEXES = len(LARGE.hexes)
_OPERANDS = NO_RESOURCE + 1  # that a move can have for a resource


def _ids(kind: type, cards_of: Callable[[Any], tuple[int, ...]], keys: list[tuple[int, ...]]) -> tuple[int, ...]:
    ids = {cards_of(move): action for action, move in enumerate(ACTIONS) if type(move) is kind}
    return tuple(ids.get(key, 0) for key in keys)


_UNITS = list(map(unit, range(_OPERANDS)))
_PAIRS = [first + second for first in _UNITS for second in _UNITS]
_PLENTY_IDS = _ids(python_moves.YearOfPlenty, lambda move: (move.get.packed,), [(pair,) for pair in _PAIRS])
_OFFER_IDS = _ids(
    python_moves.Offer,
    lambda move: (move.give.packed, move.get.packed),
    [(pair, unit(get)) for pair in _PAIRS for get in KINDS],
)
_FIRST_IDS = tuple(map(list(map(type, ACTIONS)).index, moves.KINDS))


def action_id(move: int, position: Position) -> int:
    kind, first, second = moves.kind_of(move), moves.first(move), moves.second(move)
    match kind:
        case moves.OFFER:
            return _OFFER_IDS[(first * _OPERANDS + second) * KIND_COUNT + moves.third(move)]
        case moves.YEAR_OF_PLENTY:
            return _PLENTY_IDS[first * _OPERANDS + second]
        case moves.BANK_TRADE:
            first = first * (KIND_COUNT - 1) + moves.third(move) - (moves.third(move) > first)
        case moves.ROBBER:
            first = first * MAX_SEATS + (0 if second == NOBODY else _place_of(second, position))
        case moves.CONFIRM:
            first = _place_of(first, position) - 1
    return _FIRST_IDS[kind] + first


def observe(state: State, seat: int, view: View, observation: Observation, mask: Mask) -> None:
    """Fills in `view` for any seat, and encodes it."""
    show_position(state, seat, view)
    view.options.count = 0
    if seat == state.turn_state.to_act:
        list_options(view)
    show_ledger(state, seat, view.ledger)
    encode(view, observation)
    encode_options(view, mask)


def encode_options(view: View, mask: Mask) -> None:
    clear(mask)
    for index in range(view.options.count):
        mask[action_id(view.options.moves[index], view.position)] = 1


def encode(view: View, observation: Observation) -> None:
    position = view.position
    clear(observation)
    _encode_turn(view, observation)
    _spread(position.hand, observation.hand)
    _spread(position.dev, observation.dev)
    _spread(view.new_dev, observation.new_dev)
    _spread(position.bank, observation.bank)
    _spread(view.ledger.pool, observation.unknown)
    observation.deck = position.deck
    for seat in range(position.rules.seats):
        _encode_seat(view, seat, observation)
        _encode_pieces(position, seat, observation)
    _encode_board(position.board_state.board, observation)
    observation.robber[position.robber] = 1


def _encode_turn(view: View, observation: Observation) -> None:
    rules, counters, turn_state = view.position.rules, view.position.counters, view.turn_state
    observation.phase[turn_state.phase], observation.seat = 1, view.position.seat
    observation.round = min((counters.turn + rules.seats - 1) // rules.seats, CAP)
    observation.rolled, observation.card_played = counters.rolled, counters.card_played
    observation.offers_left = min(rules.max_offers - counters.offers, CAP)
    observation.target, observation.discard_limit = min(rules.target, CAP), min(rules.discard_limit, CAP)
    observation.friendly_robber, observation.balanced_dice = rules.friendly_robber, rules.balanced_dice
    for outcome in indices(turn_state.dice_drawn):
        first, second = dice_of(outcome)
        observation.dice_drawn[first + second - 2] += 1
    # The kernel leaves old values in these fields, outside the phases that read them.
    if turn_state.phase != OVER:
        observation.free_roads = turn_state.free_roads
    if turn_state.phase in (ANSWER, CONFIRM):
        _spread(turn_state.offer_give, observation.offer_give)
        _spread(turn_state.offer_get, observation.offer_get)


def _encode_seat(view: View, seat: int, observation: Observation) -> None:
    position, turn_state, pieces = view.position, view.turn_state, view.position.board_state
    features, is_own = observation.seats[_place_of(seat, position)], seat == position.seat
    features.present, features.current = 1, seat == position.counters.current
    features.to_act = seat == turn_state.to_act and turn_state.phase != OVER
    features.accepted = turn_state.phase == CONFIRM and has(turn_state.accepted, seat)
    features.points, features.road_length = pieces.points[seat], pieces.road_lengths[seat]
    features.settlements = size(pieces.buildings[seat] ^ pieces.cities[seat])
    features.cities, features.roads = size(pieces.cities[seat]), size(pieces.roads[seat])
    features.longest_road, features.largest_army = seat == pieces.longest_road, seat == pieces.largest_army
    features.sites = size(settlement_sites(pieces, seat))
    features.nearby_sites = size(pieces.vicinity[seat] & ~pieces.road_ends[seat] & pieces.open_corners)
    features.cards = position.hand & TOTAL if is_own else position.rival_cards[seat]
    features.dev_cards = position.dev & TOTAL if is_own else position.rival_dev_cards[seat]
    features.new_dev_cards, features.discards_left = position.counters.bought[seat], turn_state.discards_left[seat]
    _spread(position.hand if is_own else view.ledger.known[seat], features.known)
    _spread(pieces.played[seat], features.played)
    _spread(pieces.incomes[seat], features.pips)
    _spread(pieces.ratios[seat], features.ratios)
    board, robber = pieces.board, position.robber
    if board.hex_resources[robber] != NO_RESOURCE:
        around = board.layout.hex_corners_mask[robber]
        cards = size(pieces.buildings[seat] & around) + size(pieces.cities[seat] & around)
        features.blocked_pips[board.hex_resources[robber]] = cards * int(board.hex_pips[robber])


def _encode_pieces(position: Position, seat: int, observation: Observation) -> None:
    pieces, place = position.board_state, _place_of(seat, position)
    tally(pieces.buildings[seat], observation.buildings[place])
    tally(pieces.cities[seat], observation.buildings[place])
    tally(pieces.roads[seat], observation.roads[place])


def _encode_board(board: Board, observation: Observation) -> None:
    for resource in range(KIND_COUNT):
        tally(board.resource_hexes_mask[resource], observation.tiles[resource])
    observation.numbers = board.hex_numbers
    for hex_ in range(_MOST_HEXES):
        observation.pips[hex_] = int(board.hex_pips[hex_])
    for harbour in indices(board.harbours_mask):
        for corner in indices(board.harbour_corners_mask[harbour]):
            observation.harbours[board.harbour_resources[harbour]][corner] = 1


def _spread(cards: int, counts: ByKind[Byte]) -> None:
    store_bytes(cards >> 8, counts)  # past the total


def _place_of(seat: int, position: Position) -> int:
    return seat - position.seat + (position.rules.seats if seat < position.seat else 0)
