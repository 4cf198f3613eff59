"""Move generation. Each function appends to a list of options, in the game's fixed order."""

from catanbot_runtime.model import cards
from catanbot_runtime.model.board_state import NOBODY
from catanbot_runtime.model.cards import NO_RESOURCE
from catanbot_runtime.model.packing import covers
from catanbot_runtime.model.ruleset import FRIENDLY_ROBBER_POINTS
from catanbot_runtime.native.memory import Bits, has, indices
from catanbot_runtime.native.model import NONE, Position
from catanbot_runtime.native.rules import moves, state
from catanbot_runtime.native.rules.board_state import city_sites, road_sites, settlement_sites
from catanbot_runtime.native.rules.cards import KIND_COUNT, count_of, kinds_with
from catanbot_runtime.native.rules.state import Options, TurnState, View

_ALL_KINDS = (1 << KIND_COUNT) - 1


def list_options(view: View) -> int:
    """Lists the view's legal options, and returns how many there are."""
    position, turn_state, options = view.position, view.turn_state, view.options
    options.count = 0
    match turn_state.phase:
        case state.TURN:
            turn_options(position, playable_cards(view), options)
            if position.counters.offers < position.rules.max_offers and position.counters.rolled:
                _offers(position.hand, turn_state, options)
        case state.ANSWER:
            if covers(position.hand, turn_state.offer_get):
                _add(options, moves.ACCEPT)
            _add(options, moves.DECLINE)
        case state.DISCARD:
            _add_each(options, moves.DISCARD, kinds_with(position.hand, 1))
        case state.ROBBER:
            robber_options(position, options)
        case state.BUILD:
            build_options(position, options)
        case state.CONFIRM:
            _add_each(options, moves.CONFIRM, turn_state.accepted)
            _add(options, moves.CANCEL)
        case state.SETTLE:
            settle_options(position, options)
        case state.ROAD:
            road_options(position, turn_state.last_settlement, options)
    return options.count


def playable_cards(view: View) -> int:
    return 0 if view.position.counters.card_played else view.position.dev - view.new_dev


def settle_options(position: Position, options: Options) -> None:
    _add_each(options, moves.SETTLEMENT, position.board_state.open_corners)


def road_options(position: Position, opening_settlement: int, options: Options) -> None:
    sites = road_sites(position.board_state, position.seat)
    if opening_settlement != NONE:
        sites &= position.board_state.board.layout.corner_edges_mask[opening_settlement]
    _add_each(options, moves.ROAD, sites)


def turn_options(position: Position, playable: int, options: Options) -> None:
    if position.counters.rolled:
        build_options(position, options)
    else:
        _add(options, moves.ROLL)
    if playable:
        _plays(position, playable, options)
    if position.counters.rolled:
        _bank_trades(position, options)


def build_options(position: Position, options: Options) -> None:
    hand, board_state, seat = position.hand, position.board_state, position.seat
    if covers(hand, cards.CITY_COST):
        _add_each(options, moves.CITY, city_sites(board_state, seat))
    if covers(hand, cards.SETTLEMENT_COST):
        _add_each(options, moves.SETTLEMENT, settlement_sites(board_state, seat))
    if position.deck and covers(hand, cards.DEV_CARD_COST):
        _add(options, moves.BUY_CARD)
    if covers(hand, cards.ROAD_COST):
        _add_each(options, moves.ROAD, road_sites(board_state, seat))
    _add(options, moves.END_TURN)


def robber_options(position: Position, options: Options) -> None:
    board_state = position.board_state
    layout = board_state.board.layout
    hexes = layout.hexes_mask & ~(1 << position.robber)
    if position.rules.friendly_robber:
        hexes = hexes & ~_spared_hexes(position) or hexes
    for hex_ in indices(hexes):
        victims = 0
        for corner in indices(layout.hex_corners_mask[hex_] & board_state.occupied):
            owner = board_state.corner_owners[corner]
            victims |= (position.rival_cards[owner] > 0) << owner
        for victim in indices(victims or 1 << NOBODY):
            _add(options, moves.make(moves.ROBBER, hex_, victim))


def _spared_hexes(position: Position) -> int:
    board_state, hexes = position.board_state, 0
    for seat in range(position.rules.seats):
        if seat != position.seat and board_state.points[seat] <= FRIENDLY_ROBBER_POINTS:
            for corner in indices(board_state.buildings[seat]):
                hexes |= board_state.board.layout.corner_hexes_mask[corner]
    return hexes


def _plays(position: Position, playable: int, options: Options) -> None:
    if count_of(playable, cards.KNIGHT):
        _add(options, moves.KNIGHT)
    if count_of(playable, cards.ROAD_BUILDING) and road_sites(position.board_state, position.seat):
        _add(options, moves.ROAD_BUILDING)
    if count_of(playable, cards.YEAR_OF_PLENTY):
        before, stocked = options.count, kinds_with(position.bank, 1)
        for first in indices(stocked):
            for second in indices(_seconds(position.bank, first)):
                _add(options, moves.make(moves.YEAR_OF_PLENTY, first, second))
        if options.count == before:  # the bank has one card at most
            for last in indices(stocked):
                _add(options, moves.make(moves.YEAR_OF_PLENTY, last, NO_RESOURCE))
    if count_of(playable, cards.MONOPOLY):
        _add_each(options, moves.MONOPOLY, _ALL_KINDS)


def _bank_trades(position: Position, options: Options) -> None:
    for give in range(KIND_COUNT):
        ratio = count_of(position.board_state.ratios[position.seat], give)
        if count_of(position.hand, give) >= ratio:
            for get in indices(kinds_with(position.bank, 1) & ~(1 << give)):
                _add(options, moves.make(moves.BANK_TRADE, give, ratio, get))


def _offers(hand: int, turn_state: TurnState, options: Options) -> None:
    for first in indices(kinds_with(hand, 1)):
        _offers_giving(first, NO_RESOURCE, turn_state, options)
        for second in indices(_seconds(hand, first)):
            _offers_giving(first, second, turn_state, options)


def _offers_giving(first: int, second: int, turn_state: TurnState, options: Options) -> None:
    for get in range(KIND_COUNT):
        if not has(1 << first | 1 << second | turn_state.offers_made[first][second], get):
            _add(options, moves.make(moves.OFFER, first, second, get))


def _seconds(pile: int, first: int) -> int:
    """The kinds that make an ascending pair with `first`, from a pile."""
    return kinds_with(pile, 1) & -2 << first | (count_of(pile, first) >= 2) << first


def _add(options: Options, move: int) -> None:
    options.moves[options.count] = move
    options.count += 1


def _add_each(options: Options, kind: int, operands: Bits) -> None:
    for operand in indices(operands):
        _add(options, moves.make(kind, operand))
