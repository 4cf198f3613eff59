"""A deal: a view with every secret filled in. A game can start from one, and its record then holds it."""

from collections.abc import Sequence
from operator import sub

from msgspec import Struct

from catanbot_runtime.errors import require
from catanbot_runtime.model.cards import DEV_CARDS, RESOURCES, VICTORY_POINT, Cards, DevCards
from catanbot_runtime.model.packing import TOTAL, count_of, covers
from catanbot_runtime.model.position import Position, dev_size, hand_size
from catanbot_runtime.model.turn_state import TurnState
from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.rules import counting
from catanbot_runtime.rules.chance import ChanceSource
from catanbot_runtime.rules.hidden_cards import shown_cards, victory_cards_by_result
from catanbot_runtime.rules.state import State


class Deal(Struct, frozen=True, gc=False):
    """Cards are packed, with an entry for each seat. The deck holds the development cards that are left."""

    view: ViewData
    hands: tuple[int, ...]
    devs: tuple[int, ...]
    new_devs: tuple[int, ...]
    sealed_acceptances: tuple[int, ...]

    @property
    def deck(self) -> int:
        position = self.view.position
        return position.unseen_dev_cards() + position.dev - sum(self.devs)


def dealt_state(deal: Deal, chance: ChanceSource) -> State:
    """The game that the deal starts. Only the view's seat has counted the cards."""
    view, hands = deal.view, deal.hands
    position, turn_state = view.position, view.turn_state
    unknown = [counting.uncounted(hands, viewer) for viewer in range(len(hands))]
    unknown[position.seat] = tuple(map(sub, hands, view.packed_known))
    state = State(
        position.rules,
        chance,
        position.board_state,
        position.robber,
        position.counters,
        turn_state,
        list(hands),
        list(deal.devs),
        list(deal.new_devs),
        unknown,
        position.bank,
        deal.deck,
        view.ply,
        sealed_acceptances=deal.sealed_acceptances,
    )
    for seat, cards in shown_cards(position, turn_state).items():
        counting.show(state, seat, cards)
    return state


def may_have_accepted(position: Position, turn_state: TurnState, hands: Sequence[int]) -> list[int]:
    """The seats that have answered the open offer in secret, and hold what it asks, in the order that they answered."""
    if turn_state.phase != "answer":
        return []
    assert turn_state.offer is not None
    offerer, seats, asked = position.counters.current, len(hands), turn_state.offer.get.packed
    answered = [(offerer + place) % seats for place in range(1, (turn_state.to_act - offerer) % seats)]
    return [seat for seat in answered if covers(hands[seat], asked)]


def check_deal(deal: Deal) -> None:
    """Raises `FormatError`, naming a field of a record's `start`, unless the view could have been dealt so."""
    position, turn_state = deal.view.position, deal.view.turn_state
    for seat in range(position.rules.seats):
        _check_seat(deal, seat)
    for kind, name in enumerate(RESOURCES):
        dealt, outside = _count(deal.hands, kind), count_of(position.unseen_cards() + position.hand, kind)
        require(dealt == outside, "start.seats", f"they hold {dealt} {name}, but the bank leaves them {outside}")
    for kind, card in enumerate(DEV_CARDS):
        dealt, unplayed = _count(deal.devs, kind), count_of(position.unseen_dev_cards() + position.dev, kind)
        require(dealt <= unplayed, "start.seats", f"they hold {dealt} of {card}, and only {unplayed} are unplayed")
    current = position.counters.current
    fits = count_of(deal.devs[current], VICTORY_POINT) in victory_cards_by_result(position, turn_state)
    require(fits, f"start.seats[{current}].dev", "its victory point cards do not fit the view's winner")
    possible = may_have_accepted(position, turn_state, deal.hands)
    require(
        [seat for seat in possible if seat in deal.sealed_acceptances] == list(deal.sealed_acceptances),
        "start.accepting",
        f"it may list only {possible}, in that order: the seats that have answered and hold what the offer asks",
    )


def _check_seat(deal: Deal, seat: int) -> None:
    view, position = deal.view, deal.view.position
    own = seat == position.seat
    for name, cards, size, seen in (
        ("hand", deal.hands[seat], hand_size(position, seat), Cards(view.packed_known[seat])),
        ("dev", deal.devs[seat], dev_size(position, seat), DevCards(position.dev * own)),
        ("new_dev", deal.new_devs[seat], position.counters.bought[seat], DevCards(view.packed_new_dev * own)),
    ):
        field = f"start.seats[{seat}].{name}"
        require(cards & TOTAL == size, field, f"it holds {cards & TOTAL}, but the view shows {size}")
        require(covers(cards, seen.packed), field, f"the view shows that it holds {seen}")
    new_dev = f"start.seats[{seat}].new_dev"
    require(covers(deal.devs[seat], deal.new_devs[seat]), new_dev, "it holds cards that dev does not")


def _count(hands: tuple[int, ...], kind: int) -> int:
    """By kind, because a file's hands may add up to more than packs."""
    return sum(count_of(hand, kind) for hand in hands)
