"""The house player's heuristics, one function each.

A heuristic returns the indexes of the options that it likes best, or an empty list if it does not apply. The first that
applies decides.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from catanbot.players.house.plan import Plan
from catanbot.players.house.sites import blocking_worth, pips_on
from catanbot_runtime.game.view import View
from catanbot_runtime.model import moves
from catanbot_runtime.model.cards import DEV_CARD_COST, RESOURCE_INDEX, ROAD_COST
from catanbot_runtime.model.packing import TOTAL, UNIT, count_of, covers
from catanbot_runtime.model.turn_state import Decision, DecisionKind

M = TypeVar("M", bound=moves.Move)

_MOST_OFFERS = 2  # a turn, whatever the table allows
_MOST_MISSING_TO_OFFER = 2
_SMALLEST_MONOPOLY = 3
_THREAT = 2  # it does not trade with a rival this few points from winning


class DecisionContext:
    """One decision: its options grouped by kind of move, and the plan to judge them by."""

    def __init__(self, view: View, decision: Decision, plan: Plan) -> None:
        self.position, self.turn_state, self.plan = view.position, view.turn_state, plan
        self.exposed = view.position.hand & TOTAL > view.discard_limit
        self._options: dict[type[moves.Move], dict[int, Any]] = {}
        for index, option in enumerate(decision.options):
            self._options.setdefault(type(option), {})[index] = option

    def listed(self, kind: type[moves.Move]) -> list[int]:
        return list(self._options.get(kind, ()))

    def best(
        self, kind: type[M], worth: Callable[[M], Any], among: Callable[[M], object] = lambda _: True
    ) -> list[int]:
        worths = {index: worth(option) for index, option in self._options.get(kind, {}).items() if among(option)}
        highest = max(worths.values(), default=None)
        return [index for index, each in worths.items() if each == highest]

    def is_threat(self, rival: int) -> bool:
        return self.position.board_state.points[rival] + _THREAT >= self.position.rules.target


Heuristic = Callable[[DecisionContext], list[int]]


def _any_of(kind: type[moves.Move]) -> Heuristic:
    return lambda context: context.listed(kind)


def settle_best_site(context: DecisionContext) -> list[int]:
    return context.best(moves.Settlement, lambda move: context.plan.site_values.site_worth(move.corner))


def _upgrade_best_settlement(context: DecisionContext) -> list[int]:
    return context.best(moves.City, lambda move: context.plan.site_values.city_worth(move.corner))


def _road_toward_a_site(context: DecisionContext) -> list[int]:
    worth = context.plan.site_values.road_worth
    return context.best(moves.Road, lambda move: worth(move.edge), among=lambda move: worth(move.edge))


def _lengthen_road(context: DecisionContext) -> list[int]:
    board_state, seat = context.position.board_state, context.position.seat
    return context.best(
        moves.Road,
        lambda move: (
            board_state.with_road(seat, move.edge).road_lengths[seat],
            context.plan.site_values.road_worth(move.edge),
        ),
    )


def _place_road(context: DecisionContext) -> list[int]:
    """Chooses where a road goes, once the player has decided to build one."""
    if context.plan.races_for_road and not context.plan.needs_room:
        return _lengthen_road(context)
    return _road_toward_a_site(context) or _lengthen_road(context)


def buy_road(context: DecisionContext) -> list[int]:
    plan = context.plan
    if not context.listed(moves.Road):
        return []
    idle_cards = covers(plan.spare, ROAD_COST) and (plan.races_for_road or context.exposed)
    return _place_road(context) if plan.needs_room or plan.goal == ROAD_COST or idle_cards else []


def _buy_card(context: DecisionContext) -> list[int]:
    plan, purchase = context.plan, context.listed(moves.BuyCard)
    return purchase if purchase and (plan.goal == DEV_CARD_COST or covers(plan.spare, DEV_CARD_COST)) else []


def _spend_before_a_seven(context: DecisionContext) -> list[int]:
    """When no trade helps the goal, a card is better than losing half the hand."""
    return context.listed(moves.BuyCard) if context.exposed else []


def _play_knight(context: DecisionContext) -> list[int]:
    """Before the roll only to free a hex of its own: the stolen card might tip its hand over the discard limit."""
    position = context.position
    blocked = pips_on(position.board_state, position.seat, position.robber)
    return context.listed(moves.Knight) if blocked or position.counters.rolled else []


def _play_year_of_plenty(context: DecisionContext) -> list[int]:
    return context.best(moves.YearOfPlenty, lambda move: context.plan.progress(0, move.get.packed))


def _play_monopoly(context: DecisionContext) -> list[int]:
    def haul(move: moves.Monopoly) -> int:
        return count_of(context.position.unseen_cards(), RESOURCE_INDEX[move.resource])

    def worth(move: moves.Monopoly) -> int:
        return haul(move) + context.plan.progress(0, haul(move) * UNIT[RESOURCE_INDEX[move.resource]])

    return context.best(moves.Monopoly, worth, among=lambda move: haul(move) >= _SMALLEST_MONOPOLY)


def _spare_for_missing(context: DecisionContext, kind: type[moves.Offer | moves.BankTrade], supply: int) -> list[int]:
    """The cheapest trade of cards that the goal does not need for one that it does, and that `supply` holds."""
    plan = context.plan

    def helps(trade: moves.Offer | moves.BankTrade) -> bool:
        get = trade.get.packed
        return covers(plan.missing, get) and covers(plan.spare, trade.give.packed) and covers(supply, get)

    def cheapness(trade: moves.Offer | moves.BankTrade) -> tuple[int, int]:
        return -trade.give.total, plan.ease_of_replacing(trade.give.packed)

    return context.best(kind, cheapness, among=helps)


def offer_for_goal(context: DecisionContext) -> list[int]:
    if not context.listed(moves.Offer) or context.position.counters.offers >= _MOST_OFFERS:
        return []
    if context.plan.missing & TOTAL > _MOST_MISSING_TO_OFFER:
        return []
    return _spare_for_missing(context, moves.Offer, context.position.unseen_cards())


def _bank_trade_for_goal(context: DecisionContext) -> list[int]:
    """The bank is dear, so only when it completes the goal or the hand is at risk from a seven."""
    plan = context.plan
    if context.listed(moves.BankTrade) and (context.exposed or plan.bank_trades_in_hand() >= plan.missing & TOTAL):
        return _spare_for_missing(context, moves.BankTrade, context.position.bank)
    return []


def _discard_least_needed(context: DecisionContext) -> list[int]:
    return context.best(moves.Discard, lambda move: context.plan.ease_of_replacing(UNIT[RESOURCE_INDEX[move.resource]]))


def rob_the_leader(context: DecisionContext) -> list[int]:
    position = context.position

    def worth(move: moves.Robber) -> tuple[int, int]:
        if move.victim is None:
            return blocking_worth(position, move.hex), 0
        points = position.board_state.points[move.victim]
        return blocking_worth(position, move.hex) + points * points, position.rival_cards[move.victim]

    return context.best(moves.Robber, worth)


def accept_what_helps(context: DecisionContext) -> list[int]:
    offer, accept = context.turn_state.offer, context.listed(moves.Accept)
    if offer is None or not accept or context.is_threat(context.position.counters.current):
        return []
    progress = context.plan.progress(give=offer.get.packed, get=offer.give.packed)
    extra_cards = offer.give.total - offer.get.total
    return accept if extra_cards >= 0 and (progress, extra_cards) > (0, 0) else []


def _close_with_the_weakest(context: DecisionContext) -> list[int]:
    points = context.position.board_state.points
    return context.best(
        moves.Confirm, lambda move: -points[move.partner], among=lambda move: not context.is_threat(move.partner)
    )


_PURCHASES = (_upgrade_best_settlement, settle_best_site, buy_road, _buy_card)

HEURISTICS: dict[DecisionKind, tuple[Heuristic, ...]] = {
    "settle": (settle_best_site,),
    "road": (_place_road,),
    "turn": (
        _play_knight,
        _any_of(moves.Roll),
        *_PURCHASES,
        _play_monopoly,
        _play_year_of_plenty,
        _any_of(moves.RoadBuilding),
        offer_for_goal,
        _bank_trade_for_goal,
        _spend_before_a_seven,
        _any_of(moves.EndTurn),
    ),
    "build": (*_PURCHASES, _spend_before_a_seven, _any_of(moves.EndTurn)),
    "discard": (_discard_least_needed,),
    "robber": (rob_the_leader,),
    "answer": (accept_what_helps, _any_of(moves.Decline)),
    "confirm": (_close_with_the_weakest, _any_of(moves.Cancel)),
}


def best_options(
    view: View, decision: Decision, plan: Plan, heuristics: Mapping[DecisionKind, tuple[Heuristic, ...]]
) -> list[int]:
    """The indexes of the options that tie for the best. Never empty."""
    context = DecisionContext(view, decision, plan)
    for heuristic in heuristics[decision.kind]:
        if best := heuristic(context):
            return best
    return list(range(len(decision.options)))
