"""What the house player is saving for, and so which of its cards it needs and which it can spare."""

from collections.abc import Iterator
from functools import cached_property

from catanbot.players.house.sites import site_values
from catanbot_runtime.model.board_state import SHORTEST_LONGEST_ROAD
from catanbot_runtime.model.cards import CITY_COST, DEV_CARD_COST, ROAD_COST, SETTLEMENT_COST
from catanbot_runtime.model.geometry import indices
from catanbot_runtime.model.packing import KINDS, TOTAL, count_of, pack, unpack
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.supply import ROADS, SETTLEMENTS

# How much it wants each purchase, in the turns it would wait for it.
_CITY_APPEAL, _SETTLEMENT_APPEAL, _EXPANSION_APPEAL, _CARD_APPEAL, _RACE_APPEAL = 24, 24, 20, 4, 2
TURNS_FOR_ONE_PIP = 36
_TRADE_INCOME = 3  # in pips: any card can be traded for in the end
_RACE_GAP = 2  # it contests the longest road when within this many pieces of it


def shortfall(hand: int, cost: int) -> int:
    """The cards of `cost` that `hand` lacks."""
    return pack(max(wanted - held, 0) for held, wanted in zip(unpack(hand), unpack(cost), strict=True))


class Plan:
    """Picks as its goal the purchase with the most appeal for the wait. Cards are packed."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self.site_values = site_values(position.board_state, position.seat)

    @cached_property
    def goal(self) -> int:
        """The goal's cost, or 0 if there is nothing left to buy."""
        return max(self.purchases(), key=lambda purchase: purchase[0] - self.wait_for(purchase[1]), default=(0, 0))[1]

    @cached_property
    def missing(self) -> int:
        return shortfall(self.position.hand, self.goal)

    @cached_property
    def spare(self) -> int:
        return shortfall(self.goal, self.position.hand)

    @cached_property
    def needs_room(self) -> bool:
        """Whether it has a settlement to place, nowhere to put it, and a site that roads could reach."""
        board_state, seat = self.position.board_state, self.position.seat
        settlements = (board_state.buildings[seat] ^ board_state.cities[seat]).bit_count()
        if settlements == SETTLEMENTS or board_state.settlement_sites(seat):
            return False
        return any(map(self.site_values.road_worth, indices(board_state.road_sites(seat))))

    @cached_property
    def races_for_road(self) -> bool:
        """Whether a few more roads would take the award, or a rival is about to take it away."""
        board_state, seat = self.position.board_state, self.position.seat
        rival = max(length for other, length in enumerate(board_state.road_lengths) if other != seat)
        if board_state.longest_road == seat:
            return board_state.road_lengths[seat] <= rival + 1
        to_lay = max(rival + 1, SHORTEST_LONGEST_ROAD) - board_state.road_lengths[seat]
        return to_lay <= min(_RACE_GAP, ROADS - board_state.roads[seat].bit_count())

    def progress(self, give: int, get: int) -> int:
        """How many cards nearer to the goal an exchange would leave it."""
        return (self.missing & TOTAL) - (shortfall(self.position.hand - give + get, self.goal) & TOTAL)

    def bank_trades_in_hand(self) -> int:
        ratios = self.position.board_state.ratios[self.position.seat]
        return sum(count_of(self.spare, resource) // count_of(ratios, resource) for resource in KINDS)

    def ease_of_replacing(self, cards: int) -> int:
        """Higher for cards that it has to spare, and then for those that it collects often."""
        counts = zip(unpack(cards), unpack(self.spare), self.site_values.income, strict=True)
        return sum(count * (TURNS_FOR_ONE_PIP * spare + income) for count, spare, income in counts)

    def wait_for(self, cost: int) -> int:
        lacking = zip(unpack(shortfall(self.position.hand, cost)), self.site_values.income, strict=True)
        return sum(count * TURNS_FOR_ONE_PIP // (income + _TRADE_INCOME) for count, income in lacking)

    def purchases(self) -> Iterator[tuple[int, int]]:
        """The appeal and the cost of each purchase that the player has a use for."""
        board_state, seat = self.position.board_state, self.position.seat
        if board_state.city_sites(seat):
            yield _CITY_APPEAL, CITY_COST
        if board_state.settlement_sites(seat):
            yield _SETTLEMENT_APPEAL, SETTLEMENT_COST
        elif self.needs_room:
            yield _EXPANSION_APPEAL, ROAD_COST + SETTLEMENT_COST
        if self.position.deck:
            yield _CARD_APPEAL, DEV_CARD_COST
        if board_state.road_sites(seat) and (self.races_for_road or not self.position.deck):
            yield _RACE_APPEAL, ROAD_COST
