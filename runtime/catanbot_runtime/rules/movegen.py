"""Move generation: the legal options of a decision, in the game's fixed order.

It reads only the deciding seat's position, so the options cannot reveal a secret. Stored games hold options' indexes,
so the order may never change. Lists of moves are cached under the few bits that determine them.
"""

from functools import cache, lru_cache
from itertools import combinations_with_replacement

from catanbot_runtime.model import cards, moves
from catanbot_runtime.model.cards import ONE_OF_EACH, RESOURCES, Cards
from catanbot_runtime.model.geometry import LARGE, MAX_SEATS, indices
from catanbot_runtime.model.moves import Offer, Option, Options
from catanbot_runtime.model.packing import KINDS, TOTAL, UNIT, at_least, count_of, covers, kinds_in
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.ruleset import FRIENDLY_ROBBER_POINTS
from catanbot_runtime.model.turn_state import TurnState

ROLL, BUY_CARD, END_TURN = (moves.Roll(),), (moves.BuyCard(),), (moves.EndTurn(),)
_KNIGHT, _ROAD_BUILDING = (moves.Knight(),), (moves.RoadBuilding(),)
_MONOPOLIES = tuple(map(moves.Monopoly, RESOURCES))
_ACCEPT, _DECLINE, _CANCEL = moves.Accept(), moves.Decline(), moves.Cancel()
_ROBBER_ALONE = tuple(moves.Robber(hex_, None) for hex_ in LARGE.hexes)
_ROBBERIES = tuple(tuple(moves.Robber(hex_, victim) for victim in range(MAX_SEATS)) for hex_ in LARGE.hexes)
_TWO_OF_EACH = 2 * ONE_OF_EACH
_CHEAPEST_PURCHASE = cards.ROAD_COST & TOTAL


def legal_options(position: Position, turn_state: TurnState, new_dev: int) -> Options:
    """The options of the seat to act. `position` is that seat's."""
    match turn_state.phase:
        case "turn":
            options = turn_options(position, 0 if position.counters.card_played else position.dev - new_dev)
            if position.counters.offers < position.rules.max_offers and position.counters.rolled:
                return options + _offer_options(position.hand, turn_state.offers_made)
            return options
        case "answer":
            assert turn_state.offer is not None
            return (_ACCEPT, _DECLINE) if covers(position.hand, turn_state.offer.get.packed) else (_DECLINE,)
        case "discard":
            return _discards(at_least(position.hand, ONE_OF_EACH))
        case "robber":
            return robber_options(position)
        case "build":
            return build_options(position)
        case "confirm":
            return (*map(moves.Confirm, turn_state.accepted), _CANCEL)
        case "settle":
            return settle_options(position)
        case "road":
            return road_options(position, turn_state.last_settlement)
        case "over":
            return ()


def settle_options(position: Position) -> Options:
    return _placements(moves.Settlement, position.board_state.open_corners)


def road_options(position: Position, opening_settlement: int | None) -> Options:
    sites = position.board_state.road_sites(position.seat)
    if opening_settlement is not None:
        sites &= position.board_state.board.layout.corner_edges_mask[opening_settlement]
    return _placements(moves.Road, sites)


def turn_options(position: Position, playable: int) -> Options:
    """A turn's options without the offers. `playable` holds the development cards that may be played now."""
    plays = _plays(position, playable) if playable else ()
    if not position.counters.rolled:
        return ROLL + plays
    ratios = position.board_state.ratios[position.seat]
    plentiful = at_least(position.hand, ratios)
    trades = _bank_trades(plentiful, ratios, at_least(position.bank, ONE_OF_EACH)) if plentiful else ()
    return build_options(position) + plays + trades


def build_options(position: Position) -> Options:
    hand, board_state, seat = position.hand, position.board_state, position.seat
    if hand & TOTAL < _CHEAPEST_PURCHASE:
        return END_TURN
    options: Options = ()
    if covers(hand, cards.CITY_COST):
        options += _placements(moves.City, board_state.city_sites(seat))
    if covers(hand, cards.SETTLEMENT_COST):
        options += _placements(moves.Settlement, board_state.settlement_sites(seat))
    if position.deck and covers(hand, cards.DEV_CARD_COST):
        options += BUY_CARD
    if covers(hand, cards.ROAD_COST):
        options += _placements(moves.Road, board_state.road_sites(seat))
    return options + END_TURN


def robber_options(position: Position) -> Options:
    layout, buildings = position.board_state.board.layout, position.board_state.buildings
    victims = [victim for victim, size in enumerate(position.rival_cards) if size]
    friendly_hexes = _friendly_hexes(position) if position.rules.friendly_robber else None
    options: list[Option] = []
    for hex_ in friendly_hexes or layout.hexes:
        if hex_ != position.robber:
            corners, robberies = layout.hex_corners_mask[hex_], _ROBBERIES[hex_]
            options += [robberies[each] for each in victims if buildings[each] & corners] or [_ROBBER_ALONE[hex_]]
    return tuple(options)


def offer_error(offer: Offer, position: Position, turn_state: TurnState) -> str | None:
    """Why the seat to act may not make this offer, or None if it may."""
    if turn_state.phase != "turn" or not position.counters.rolled:
        return "offers are made on your own turn, after the roll"
    if not position.rules.max_offers:
        return "trading between players is off at this table"
    if position.counters.offers >= position.rules.max_offers:
        return f"this table allows {position.rules.max_offers} offers a turn, and they have been made"
    if error := offer_terms_error(offer):
        return error
    if not covers(position.hand, offer.give.packed):
        return f"your hand does not hold {offer.give}"
    if offer in turn_state.offers_made:
        return "that offer has already been made this turn"
    return None


def offer_terms_error(offer: Offer) -> str | None:
    """Why no seat may ever make this offer, or None if its terms are allowed."""
    if not (offer.give.total and offer.get.total):
        return "an offer gives and gets at least one card"
    shared = at_least(offer.give.packed, ONE_OF_EACH) & at_least(offer.get.packed, ONE_OF_EACH)
    return "an offer cannot have the same resource on both sides" if shared else None


def _friendly_hexes(position: Position) -> list[int]:
    board_state, spared = position.board_state, 0
    for seat, points in enumerate(board_state.points):
        if seat != position.seat and points <= FRIENDLY_ROBBER_POINTS:
            spared |= board_state.buildings[seat]
    hexes = enumerate(board_state.board.layout.hex_corners_mask)
    return [hex_ for hex_, corners in hexes if not corners & spared and hex_ != position.robber]


def _plays(position: Position, playable: int) -> Options:
    options: Options = ()
    if count_of(playable, cards.KNIGHT):
        options += _KNIGHT
    if count_of(playable, cards.ROAD_BUILDING) and position.board_state.road_sites(position.seat):
        options += _ROAD_BUILDING
    if count_of(playable, cards.YEAR_OF_PLENTY):
        options += _plenties(at_least(position.bank, ONE_OF_EACH), at_least(position.bank, _TWO_OF_EACH))
    if count_of(playable, cards.MONOPOLY):
        options += _MONOPOLIES
    return options


def _offer_options(hand: int, made: tuple[Offer, ...]) -> Options:
    offers = _listed_offers(at_least(hand, ONE_OF_EACH), at_least(hand, _TWO_OF_EACH))
    for offer in made:
        give, get = offer.give.packed, offer.get.packed
        offers = tuple([other for other in offers if other.get.packed != get or other.give.packed != give])
    return offers


def _placements(kind: type[moves.Road | moves.Settlement | moves.City], sites: int) -> Options:
    return tuple(map(kind, indices(sites)))


@cache
def _discards(held: int) -> Options:
    return tuple(moves.Discard(RESOURCES[resource]) for resource in kinds_in(held))


@cache
def _bank_trade(give: int, ratio: int, get: int) -> Option:
    return moves.BankTrade(Cards(ratio * UNIT[give]), Cards(UNIT[get]))


@lru_cache(maxsize=1024)
def _bank_trades(plentiful: int, ratios: int, stocked: int) -> Options:
    pairs = ((give, get) for give in kinds_in(plentiful) for get in kinds_in(stocked) if get != give)
    return tuple(_bank_trade(give, count_of(ratios, give), get) for give, get in pairs)


def _pairs(singles: int, doubles: int) -> list[tuple[int, int]]:
    pairs = combinations_with_replacement(kinds_in(singles), 2)
    return [(first, second) for first, second in pairs if first != second or count_of(doubles, first)]


@cache
def _plenties(singles: int, doubles: int) -> Options:
    takings = [UNIT[first] + UNIT[second] for first, second in _pairs(singles, doubles)]
    return tuple(moves.YearOfPlenty(Cards(taken)) for taken in takings or [UNIT[last] for last in kinds_in(singles)])


@cache
def _offers_giving(give: tuple[int, ...]) -> tuple[Offer, ...]:
    given = Cards(sum(UNIT[resource] for resource in give))
    return tuple(Offer(given, Cards(UNIT[get])) for get in KINDS if get not in give)


@cache
def _listed_offers(singles: int, doubles: int) -> tuple[Offer, ...]:
    gives: list[tuple[int, ...]] = [*((resource,) for resource in kinds_in(singles)), *_pairs(singles, doubles)]
    return tuple(offer for give in sorted(gives) for offer in _offers_giving(give))
