"""Values a trade: compares the positions with and without it, each after the purchases that its hand pays for."""

from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from catanbot_runtime.abi import PURCHASES
from catanbot_runtime.model import cards, moves
from catanbot_runtime.model.board_state import BoardState
from catanbot_runtime.model.geometry import indices
from catanbot_runtime.model.moves import Option
from catanbot_runtime.model.packing import covers
from catanbot_runtime.model.position import Position
from catanbot_runtime.search import successors
from catanbot_runtime.search.evaluator import Evaluator
from catanbot_runtime.search.expectimax import expected_value
from catanbot_runtime.search.successors import Outcomes


class _Piece(NamedTuple):
    sites: Callable[[BoardState, int], int]
    place: Callable[[BoardState, int, int], BoardState]


# A purchase is identified by its cost. They are listed in the game's order, which breaks ties.
_PURCHASES = {
    "city": cards.CITY_COST,
    "settlement": cards.SETTLEMENT_COST,
    "dev": cards.DEV_CARD_COST,
    "road": cards.ROAD_COST,
}
_BITS = {_PURCHASES[name]: 1 << bit for bit, name in enumerate(PURCHASES)}
_PIECES = {
    cards.CITY_COST: _Piece(BoardState.city_sites, successors.with_city),
    cards.SETTLEMENT_COST: _Piece(BoardState.settlement_sites, successors.with_settlement),
    cards.ROAD_COST: _Piece(BoardState.road_sites, successors.with_road),
}
_OWN, _MARGIN = itemgetter(0), itemgetter(1)


@lru_cache(maxsize=2048)
def _affordable(hand: int) -> tuple[int, ...]:
    return tuple([cost for cost in _PURCHASES.values() if covers(hand, cost)])


class TradeEvaluator:
    """Values the trades of one decision."""

    def __init__(self, evaluator: Evaluator, position: Position) -> None:
        self._evaluator, self._position = evaluator, position
        self._ranked: dict[int, list[int]] = {}
        self._spent: dict[Position, tuple[float, float]] = {}
        self._bought: dict[Position, Outcomes] = {}
        self._without: tuple[float, float] | None = None
        self._placed: dict[tuple[BoardState, int], BoardState | None] = {}

    def appraise(self, give: int, get: int, partner: int | None) -> tuple[float, float]:
        """How much the trade changes the seat's own score, and its margin."""
        if self._without is None:
            self._without = self._after_purchases(self._position)
        own, margin = self._after_purchases(successors.traded(self._position, give, get, partner))
        return own - self._without[0], margin - self._without[1]

    def pays(self, give: int, get: int) -> int:
        """A bit for each of `PURCHASES` that the trade makes possible."""
        hand, bits = self._position.hand, 0
        for cost in _affordable(hand - give + get):
            if not covers(hand, cost) and self._has_room(cost):
                bits |= _BITS[cost]
        return bits

    def purchase_at(self, position: Position) -> tuple[Option, Outcomes] | None:
        """For an explanation: the purchase that was chosen in a position, and its outcomes."""
        outcomes = self._bought.get(position)
        if outcomes is None:
            return None
        before, after = position.board_state, outcomes[0][1].board_state
        for kind, changed in (
            (moves.City, after.all_cities ^ before.all_cities),
            (moves.Settlement, after.occupied ^ before.occupied),
            (moves.Road, after.empty_edges ^ before.empty_edges),
        ):
            if changed:
                return kind(*indices(changed)), outcomes
        return moves.BuyCard(), outcomes

    def _has_room(self, cost: int) -> bool:
        position = self._position
        return bool(_PIECES[cost].sites(position.board_state, position.seat) if cost in _PIECES else position.deck)

    def _after_purchases(self, position: Position) -> tuple[float, float]:
        """The own score and the margin, after making the best purchase for as long as one raises the own score."""
        own, costs = self._evaluator.own_score(position), _affordable(position.hand)
        if not costs or position.has_winning_points():
            return own, own - self._evaluator.best_rival(position)
        spent = self._spent.get(position)
        if spent is None:
            spent = self._spent[position] = self._after_best_purchase(position, own, costs)
        return spent

    def _after_best_purchase(self, position: Position, own: float, costs: tuple[int, ...]) -> tuple[float, float]:
        own_score, best, bought = self._evaluator.own_score, own, None
        for cost in costs:
            if outcomes := self._purchase(position, cost):
                value = expected_value(own_score, outcomes) if len(outcomes) > 1 else own_score(outcomes[0][1])
                if value > best:
                    best, bought = value, outcomes
        if bought is None:
            return own, own - self._evaluator.best_rival(position)
        self._bought[position] = bought
        if len(bought) == 1:
            return self._after_purchases(bought[0][1])
        ends = [(weight, self._after_purchases(outcome)) for weight, outcome in bought]
        return expected_value(_OWN, ends), expected_value(_MARGIN, ends)

    def _purchase(self, position: Position, cost: int) -> Outcomes:
        if cost not in _PIECES:
            return successors.card_bought(position) if position.deck else []
        key = position.board_state, cost
        if key not in self._placed:
            self._placed[key] = self._with_piece(*key)
        board_state = self._placed[key]
        return [] if board_state is None else [(1, successors.built(position, board_state, cost))]

    def _with_piece(self, board_state: BoardState, cost: int) -> BoardState | None:
        (sites, place), seat = _PIECES[cost], self._position.seat
        left = sites(board_state, seat)
        for site in self._ranked_sites(cost):
            if left >> site & 1:
                return place(board_state, seat, site)
        return None

    def _ranked_sites(self, cost: int) -> list[int]:
        """Ranks the sites once a decision, in the position before the trade. A second piece takes the second best."""
        if cost not in self._ranked:
            position, (sites, place) = self._position, _PIECES[cost]
            price = cost if covers(position.hand, cost) else 0

            def own_score(site: int) -> float:
                board_state = place(position.board_state, position.seat, site)
                return self._evaluator.own_score(successors.built(position, board_state, price))

            ranked = list(indices(sites(position.board_state, position.seat)))
            if len(ranked) > 1:
                ranked.sort(key=own_score, reverse=True)
            self._ranked[cost] = ranked
        return self._ranked[cost]
