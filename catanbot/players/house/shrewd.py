"""The extra heuristics of `house:shrewd=true`: blocking the leader, harbour plans, award races and trade caution.

They refine the site values and the plan, and replace a few of the plain heuristics.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache

from catanbot.players.house import heuristics
from catanbot.players.house.heuristics import DecisionContext, Heuristic
from catanbot.players.house.plan import TURNS_FOR_ONE_PIP, Plan, shortfall
from catanbot.players.house.sites import HARBOUR_WORTH, SiteValues, pips_on, yields
from catanbot_runtime.model import moves
from catanbot_runtime.model.board import best_ratios
from catanbot_runtime.model.board_state import SHORTEST_LONGEST_ROAD, SMALLEST_LARGEST_ARMY
from catanbot_runtime.model.cards import DEV_CARD_COST, KNIGHT, ROAD_COST
from catanbot_runtime.model.packing import KINDS, TOTAL, count_of, unpack
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.supply import ROADS
from catanbot_runtime.model.turn_state import DecisionKind

_CONTESTED_SITE_WORTH = 30  # of a site that the leader's roads have reached too
_AWARD_APPEAL, _APPEAL_LOST_A_STEP = 42, 6  # as the plan's appeals are; a step is a road or a knight still needed
_POINTS_TO_RACE = 3  # before that, income comes first
_POINTS_FOR_A_HIDDEN_CARD = 3  # in tenths: a victory point, or a knight toward the army
_OWN_PIP_COST = 1000


def standing(position: Position, rival: int) -> int:
    """A rival's points in tenths, with an allowance for its unplayed development cards."""
    return 10 * position.board_state.points[rival] + _POINTS_FOR_A_HIDDEN_CARD * position.rival_dev_cards[rival]


def leader(position: Position) -> int:
    """The rival that is furthest ahead."""
    rivals = (seat for seat in range(position.rules.seats) if seat != position.seat)
    return max(rivals, key=lambda rival: standing(position, rival))


class HarbourSiteValues(SiteValues):
    def harbour_worth(self, corner: int) -> int:
        """Counts the site's own pips too, and only the rates that it improves."""
        board, before = self.board_state.board, self.board_state.ratios[self.seat]
        after, income = best_ratios(before, board.corner_ratios[corner]), self.income.copy()
        for resource, pips in yields(board, corner):
            income[resource] += pips
        rates = zip(unpack(before), unpack(after), income, strict=True)
        return sum((HARBOUR_WORTH[new] - HARBOUR_WORTH[old]) * pips for old, new, pips in rates)


_harbour_site_values = lru_cache(maxsize=64)(HarbourSiteValues)


class ShrewdPlan(Plan):
    def __init__(self, position: Position) -> None:
        self.position, self.site_values = position, _harbour_site_values(position.board_state, position.seat)

    @cached_property
    def roads_to_award(self) -> int | None:
        """How many more roads would win the award. None if it holds the award, or cannot get there."""
        board_state, seat = self.position.board_state, self.position.seat
        to_lay = max(max(board_state.road_lengths) + 1, SHORTEST_LONGEST_ROAD) - board_state.road_lengths[seat]
        in_reach = board_state.longest_road != seat and to_lay <= ROADS - board_state.roads[seat].bit_count()
        return to_lay if in_reach and self._can_lengthen_road() else None

    @cached_property
    def knights_to_award(self) -> int | None:
        """How many knights it must still buy for the award. None if it has enough, or can buy none."""
        position = self.position
        armies = [count_of(played, KNIGHT) for played in position.board_state.played]
        own = armies.pop(position.seat) + count_of(position.dev, KNIGHT)
        to_buy = max(max(armies) + 1, SMALLEST_LARGEST_ARMY) - own
        return to_buy if to_buy > 0 and position.deck and position.board_state.largest_army != position.seat else None

    def wait_for(self, cost: int) -> int:
        """The wait is shorter than in `Plan`, because spare cards can buy missing ones at the seat's harbours."""
        hand, ratios = self.position.hand, unpack(self.position.board_state.ratios[self.position.seat])
        bought = sum(spare // ratio for spare, ratio in zip(unpack(shortfall(cost, hand)), ratios, strict=True))
        trade_income = 1 + sum(pips // ratio for pips, ratio in zip(self.site_values.income, ratios, strict=True))
        waits = sorted(
            TURNS_FOR_ONE_PIP // (self.site_values.income[resource] + trade_income)
            for resource in KINDS
            for _ in range(count_of(shortfall(hand, cost), resource))
        )
        return sum(waits[: max(len(waits) - bought, 0)])

    def purchases(self) -> Iterator[tuple[int, int]]:
        yield from super().purchases()
        if self.position.board_state.points[self.position.seat] >= _POINTS_TO_RACE:
            for steps, cost in (self.roads_to_award, ROAD_COST), (self.knights_to_award, DEV_CARD_COST):
                if steps is not None:
                    yield _AWARD_APPEAL - _APPEAL_LOST_A_STEP * steps, cost

    def _can_lengthen_road(self) -> bool:
        board_state, seat = self.position.board_state, self.position.seat
        sites = board_state.road_sites(seat)
        edges = (edge for edge in board_state.board.layout.edges if sites >> edge & 1)
        return any(
            board_state.with_road(seat, edge).road_lengths[seat] > board_state.road_lengths[seat] for edge in edges
        )


def _take_longest_road(context: DecisionContext) -> list[int]:
    board_state, seat = context.position.board_state, context.position.seat
    if board_state.longest_road == seat or board_state.road_lengths[seat] + 1 < SHORTEST_LONGEST_ROAD:
        return []
    return context.best(
        moves.Road,
        lambda move: context.plan.site_values.road_worth(move.edge),
        among=lambda move: board_state.with_road(seat, move.edge).longest_road == seat,
    )


def _settle_in_the_leaders_way(context: DecisionContext) -> list[int]:
    if not context.listed(moves.Settlement):
        return []
    reached, worth = (
        context.position.board_state.road_ends[leader(context.position)],
        context.plan.site_values.site_worth,
    )
    return context.best(
        moves.Settlement, lambda move: worth(move.corner) + _CONTESTED_SITE_WORTH * (reached >> move.corner & 1)
    )


def _block_the_leader(context: DecisionContext) -> list[int]:
    """Squaring puts the leader before several who trail. Having a victim is worth as much as a few of its pips."""
    position = context.position
    threats = [
        -_OWN_PIP_COST * position.rules.target**2 if seat == position.seat else standing(position, seat) ** 2
        for seat in range(position.rules.seats)
    ]

    def worth(move: moves.Robber) -> int:
        blocked = sum(threat * pips_on(position.board_state, seat, move.hex) for seat, threat in enumerate(threats))
        return blocked + (0 if move.victim is None else 3 * threats[move.victim])

    return context.best(moves.Robber, worth)


def _accept_with_caution(context: DecisionContext) -> list[int]:
    """Accepts the leader's offer only if that completes its goal and gains it cards."""
    accept, position, offer = heuristics.accept_what_helps(context), context.position, context.turn_state.offer
    if not accept or offer is None or position.counters.current != leader(position):
        return accept
    completes = context.plan.progress(give=offer.get.packed, get=offer.give.packed) == context.plan.missing & TOTAL > 0
    return accept if completes and offer.give.total > offer.get.total else []


def _offer_with_caution(context: DecisionContext) -> list[int]:
    """A trade helps the other side too, so it offers only for the last card that its goal lacks."""
    return heuristics.offer_for_goal(context) if context.plan.missing & TOTAL == 1 else []


_REPLACEMENTS: dict[Heuristic, tuple[Heuristic, ...]] = {
    heuristics.settle_best_site: (_settle_in_the_leaders_way,),
    heuristics.buy_road: (_take_longest_road, heuristics.buy_road),
    heuristics.rob_the_leader: (_block_the_leader,),
    heuristics.offer_for_goal: (_offer_with_caution,),
    heuristics.accept_what_helps: (_accept_with_caution,),
}

SHREWD_HEURISTICS: Mapping[DecisionKind, tuple[Heuristic, ...]] = {
    kind: tuple(each for heuristic in plain for each in _REPLACEMENTS.get(heuristic, (heuristic,)))
    for kind, plain in heuristics.HEURISTICS.items()
}
