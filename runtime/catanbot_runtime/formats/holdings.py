"""Reads the cards in a view's JSON: the hands, the bank and the deck. Each may be left out where the others give it."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import UNSET, UnsetType
from msgspec.structs import astuple

from catanbot_runtime.errors import require
from catanbot_runtime.formats.turn import opening_just_ended, opening_seat
from catanbot_runtime.formats.view_forms import CardsForm, PartialViewForm, for_each_seat, given, packed
from catanbot_runtime.model.board_state import BoardState, with_entry
from catanbot_runtime.model.cards import DEV_CARDS, RESOURCES, Cards
from catanbot_runtime.model.geometry import Layout, indices
from catanbot_runtime.model.packing import TOTAL, count_of, covers, unpack
from catanbot_runtime.model.supply import SUPPLIES
from catanbot_runtime.rules.production import opening_cards
from catanbot_runtime.wording import counted


class ResourceCards(NamedTuple):
    known: tuple[int, ...]  # packed, for each seat; the whole hand of the view's own
    sizes: tuple[int, ...]
    bank: int


def read_resource_cards(form: PartialViewForm, own: int, board_state: BoardState) -> ResourceCards:
    supply = SUPPLIES[board_state.board.layout].bank
    known = list(map(packed, for_each_seat(form.known, (CardsForm(),) * len(form.seats), "known")))
    hands = [_whole_hand(form, seat, board_state) for seat in range(len(form.seats))]
    hands[own] = _own_hand(form, own, hands[own])
    stated = [seat.cards if isinstance(seat.cards, int) else UNSET for seat in form.seats]
    for seat, hand in enumerate(hands):
        if hand is not None:
            require(covers(hand, known[seat]), f"known[{seat}]", f"seat {seat} cannot be holding {Cards(known[seat])}")
            known[seat], stated[seat] = hand, hand & TOTAL
    least = [cards & TOTAL for cards in known]
    if form.bank is UNSET:
        sizes = tuple(map(given, stated, least))
        return ResourceCards(tuple(known), sizes, _bank_left(known, sizes, supply))
    bank = packed(form.bank)
    for resource, name in enumerate(RESOURCES):
        seen, made = sum(count_of(cards or 0, resource) for cards in (bank, *hands)), count_of(supply, resource)
        require(seen <= made, f"bank.{name}", f"with the {name} in hands that makes {seen}, and the game has {made}")
    sizes = _sizes(stated, least, (supply & TOTAL) - (bank & TOTAL), "cards", "bank")
    total, made = (bank & TOTAL) + sum(sizes), supply & TOTAL
    require(total == made, "bank", f"with the seats' cards that makes {total} cards, and the game has {made}")
    return ResourceCards(tuple(known), sizes, bank)


def read_dev_cards(form: PartialViewForm, own: int, layout: Layout) -> tuple[tuple[int, ...], int]:
    """How many unplayed development cards each seat holds, and how many the deck does."""
    supply, held = SUPPLIES[layout].deck, packed(form.dev) & TOTAL
    size = given(form.seats[own].dev_cards, held)
    require(held == size, "dev", f"it holds {counted(held, 'card')}, but seats[{own}].dev_cards is {size}")
    for index, seat in enumerate(form.seats):
        require(not seat.played.victory_point, f"seats[{index}].played.victory_point", "these are never played")
    for name, made in zip(DEV_CARDS, unpack(supply), strict=True):
        seen = getattr(form.dev, name) + sum(getattr(seat.played, name) for seat in form.seats)
        require(seen <= made, f"dev.{name}", f"with the seats' played.{name} that makes {seen} of only {made}")
    played, made = sum(sum(astuple(seat.played)) for seat in form.seats), supply & TOTAL
    stated = with_entry(tuple(seat.dev_cards for seat in form.seats), own, held)
    bought = for_each_seat(form.bought, (0,) * len(form.seats), "bought")
    if form.deck is UNSET:
        sizes = tuple(map(given, stated, bought))
        total = sum(sizes) + played
        require(total <= made, "seats", f"their dev_cards and played make {total}, and the game has {made}")
        return sizes, made - total
    sizes = _sizes(stated, bought, made - played - form.deck, "dev_cards", "deck")
    total = form.deck + sum(sizes) + played
    require(total == made, "deck", f"with the seats' dev_cards and played that makes {total}, and the game has {made}")
    return sizes, form.deck


def _own_hand(form: PartialViewForm, own: int, implied: int | None) -> int:
    cards, field = form.seats[own].cards, f"seats[{own}].cards"
    hand = (implied or 0) if form.hand is UNSET else packed(form.hand)
    if isinstance(cards, CardsForm):
        require(hand == packed(cards), "hand", f"it holds {Cards(hand)}, but {field} is {Cards(packed(cards))}")
    elif cards is not UNSET:
        held = "it is missing" if form.hand is UNSET else f"it holds {counted(hand & TOTAL, 'card')}"
        require(hand & TOTAL == cards, "hand", f"{held}, but {field} is {cards}")
    return hand


def _whole_hand(form: PartialViewForm, seat: int, board_state: BoardState) -> int | None:
    """The seat's packed cards, if its `cards` names them, or is left out of an opening that shows what it collected."""
    seat_form = form.seats[seat]
    if isinstance(seat_form.cards, CardsForm):
        return packed(seat_form.cards)
    if seat_form.cards is not UNSET or (opening_seat(form) is None and not opening_just_ended(form)):
        return None
    if len(seat_form.settlements) != 2:
        return 0
    roadless = indices(board_state.buildings[seat] & ~board_state.road_ends[seat])
    return opening_cards(board_state.board, (roadless or seat_form.settlements)[-1])


def _sizes(
    stated: Sequence[int | UnsetType], least: Sequence[int], held: int, field: str, pile: str
) -> tuple[int, ...]:
    """Each seat's number of cards, where they hold `held` between them. One seat that states none has the rest."""
    sizes, unstated = tuple(map(given, stated, least)), [seat for seat, size in enumerate(stated) if size is UNSET]
    rest = held - sum(sizes)
    if rest <= 0 or not unstated:
        return sizes
    first, *others = unstated
    why = f"the {pile} leaves {counted(rest, 'card')} over, which any of seats {unstated} may hold"
    require(not others, f"seats[{first}].{field}", f"give it, since {why}")
    return with_entry(sizes, first, sizes[first] + rest)


def _bank_left(known: Sequence[int], sizes: Sequence[int], supply: int) -> int:
    for seat, (cards, size) in enumerate(zip(known, sizes, strict=True)):
        require(cards & TOTAL <= size, f"known[{seat}]", f"seat {seat} cannot be holding {Cards(cards)}")
        require(
            cards & TOTAL == size,
            "bank",
            f"it cannot be worked out without knowing what seat {seat} holds; give the bank's cards, "
            f'or give seats[{seat}].cards by name, as in {{"wool": 2, "ore": 1}}',
        )
    for resource, name in enumerate(RESOURCES):
        held, made = sum(count_of(cards, resource) for cards in known), count_of(supply, resource)
        require(held <= made, "seats", f"they hold {held} {name} between them, and the game has {made}")
    return supply - sum(known)
