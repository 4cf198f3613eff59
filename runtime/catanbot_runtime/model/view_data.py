"""The data of a view, with its read-only attributes. The public `View` adds JSON, pictures and dealing."""

from msgspec import Struct
from msgspec.structs import replace

from catanbot_runtime.arguments import checked_count, checked_seat
from catanbot_runtime.model import view_items
from catanbot_runtime.model.board import DICE_TOTALS
from catanbot_runtime.model.board_state import with_entry
from catanbot_runtime.model.cards import Cards, DevCards
from catanbot_runtime.model.ledger import Ledger
from catanbot_runtime.model.moves import Offer
from catanbot_runtime.model.packing import TOTAL
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.roads import road_distances
from catanbot_runtime.model.turn_state import Decision, TurnState


def ledger_of(position: Position, known: tuple[int, ...]) -> Ledger:
    known = with_entry(known, position.seat, 0)
    shares = tuple([size - (cards & TOTAL) for size, cards in zip(position.rival_cards, known, strict=True)])
    return Ledger(known, shares, position.unseen_cards() - sum(known))


def counted_position(view: "ViewData") -> Position:
    """The position with its ledger, for a formula that reads counted cards."""
    return replace(view.position, ledger=ledger_of(view.position, view.packed_known))


class ViewData(Struct, frozen=True, gc=False):
    position: Position
    turn_state: TurnState
    packed_new_dev: int
    packed_known: tuple[int, ...]  # the cards that each seat certainly holds
    ply: int
    decision: Decision | None

    @property
    def seat(self) -> int:
        """Whose view this is."""
        return self.position.seat

    @property
    def hand(self) -> Cards:
        """This seat's resource cards."""
        return Cards(self.position.hand)

    @property
    def dev(self) -> DevCards:
        """This seat's unplayed development cards."""
        return DevCards(self.position.dev)

    @property
    def new_dev(self) -> DevCards:
        """Those of `dev` that were bought this turn."""
        return DevCards(self.packed_new_dev)

    @property
    def bank(self) -> Cards:
        return Cards(self.position.bank)

    @property
    def deck(self) -> int:
        """How many development cards are left to buy."""
        return self.position.deck

    @property
    def robber(self) -> int:
        """The robber's hex."""
        return self.position.robber

    @property
    def turn(self) -> int:
        """0 in the opening; after it, each seat's turn counts one."""
        return self.position.counters.turn

    @property
    def current(self) -> int:
        """The seat whose turn it is."""
        return self.position.counters.current

    @property
    def to_act(self) -> int:
        """The seat that decides next."""
        return self.turn_state.to_act

    @property
    def rolled(self) -> bool:
        """Whether this turn's dice have been rolled."""
        return self.position.counters.rolled

    @property
    def dice(self) -> int:
        """The latest total, or 0 before the first roll of the game."""
        return self.position.counters.dice

    @property
    def rolls(self) -> dict[int, int]:
        """How often each total from 2 to 12 has come up."""
        return dict(zip(DICE_TOTALS, self.position.counters.rolls, strict=True))

    @property
    def card_played(self) -> bool:
        """Whether a development card has been played this turn."""
        return self.position.counters.card_played

    @property
    def free_roads(self) -> int:
        """How many roads are still to be placed for road building."""
        return self.turn_state.free_roads

    @property
    def discards_left(self) -> tuple[int, ...]:
        """How many cards each seat has still to throw away."""
        return self.turn_state.discards_left

    @property
    def offer(self) -> Offer | None:
        """The offer on the table, as `current` made it."""
        return self.turn_state.offer

    @property
    def accepted(self) -> tuple[int, ...]:
        """The seats that accepted it. Empty until every rival has answered."""
        return self.turn_state.accepted

    @property
    def offers_made(self) -> tuple[Offer, ...]:
        """This turn's offers so far."""
        return self.turn_state.offers_made

    @property
    def target(self) -> int:
        """The points that win."""
        return self.position.rules.target

    @property
    def max_offers(self) -> int:
        return self.position.rules.max_offers

    @property
    def max_turns(self) -> int:
        return self.position.rules.max_turns

    @property
    def discard_limit(self) -> int:
        """The most cards that a hand keeps on a seven."""
        return self.position.rules.discard_limit

    @property
    def friendly_robber(self) -> bool:
        return self.position.rules.friendly_robber

    @property
    def balanced_dice(self) -> bool:
        return self.position.rules.balanced_dice

    @property
    def over(self) -> bool:
        return self.turn_state.phase == "over"

    @property
    def winner(self) -> int | None:
        return self.turn_state.winner

    @property
    def seats(self) -> tuple[view_items.Seat, ...]:
        return view_items.seats_of(counted_position(self))

    @property
    def me(self) -> view_items.Seat:
        return self.seats[self.seat]

    @property
    def hexes(self) -> tuple[view_items.Hex, ...]:
        return view_items.hexes_of(self.position.board_state.board, self.robber)

    @property
    def corners(self) -> tuple[view_items.Corner, ...]:
        return view_items.corners_of(self.position.board_state, self.seat)

    @property
    def edges(self) -> tuple[view_items.Edge, ...]:
        return view_items.edges_of(self.position.board_state, self.seat)

    @property
    def harbours(self) -> tuple[view_items.Harbour, ...]:
        return view_items.harbours_of(self.position.board_state.board)

    def roads_to(self, seat: int, corner: int) -> int:
        """The fewest roads that a seat must add to reach a corner, or 99 if it has no route there."""
        state = self.position.board_state
        by_seat = road_distances(state.board.layout, state.buildings, state.road_ends, state.empty_edges)
        distances = by_seat[checked_seat(seat, len(by_seat))]
        return distances[checked_count("corner", corner, 0, len(distances) - 1)]
