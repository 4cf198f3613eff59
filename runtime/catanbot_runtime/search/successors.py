"""The positions that a move can lead to, as the seat that makes it would see them.

These functions mirror `rules.apply`, but work on a `Position`, so a search cannot find a secret. They leave a rolled
seven unresolved. Where chance decides, they return (weight, position) pairs.
"""

from functools import lru_cache
from operator import add

from msgspec.structs import replace

from catanbot_runtime.model.board import DICE_TOTALS, PIPS
from catanbot_runtime.model.board_state import BoardState, with_entry
from catanbot_runtime.model.cards import DEV_CARD_COST
from catanbot_runtime.model.ledger import Ledger
from catanbot_runtime.model.packing import TOTAL, UNIT, count_of, unpack
from catanbot_runtime.model.position import Position, TurnCounters
from catanbot_runtime.model.turn_state import SPECIAL_BUILDING_SEATS, next_opening_seat
from catanbot_runtime.rules.determinise import sample_hands
from catanbot_runtime.rules.production import opening_cards, payouts

Outcomes = list[tuple[int, Position]]

# Successive decisions try the same pieces, and a reused `BoardState` need not be hashed again.
with_road = lru_cache(maxsize=512)(BoardState.with_road)
with_settlement = lru_cache(maxsize=128)(BoardState.with_settlement)
with_city = lru_cache(maxsize=128)(BoardState.with_city)
_with_played = lru_cache(maxsize=32)(BoardState.with_played)
_after_purchase = lru_cache(maxsize=8)(TurnCounters.after_purchase)
_sampled_hands = lru_cache(maxsize=8)(sample_hands)  # the five monopolies share one sample


@lru_cache(maxsize=32)
def _draws(pile: int) -> tuple[tuple[int, int], ...]:
    """Each card that could be drawn from a packed pile, with its weight."""
    return tuple((count, card) for count, card in zip(unpack(pile), UNIT, strict=True) if count)


@lru_cache(maxsize=8)
def _steals(ledger: Ledger, victim: int) -> tuple[tuple[int, int], ...]:
    return tuple((weight, card) for weight, card in zip(ledger.odds(victim), UNIT, strict=True) if weight)


def paid(position: Position, cost: int) -> Position:
    return replace(position, hand=position.hand - cost, bank=position.bank + cost)


def built(position: Position, board_state: BoardState, cost: int) -> Position:
    return replace(position, board_state=board_state, hand=position.hand - cost, bank=position.bank + cost)


def card_bought(position: Position) -> Outcomes:
    hand, bank, deck = position.hand - DEV_CARD_COST, position.bank + DEV_CARD_COST, position.deck - 1
    counters = _after_purchase(position.counters, position.seat)
    return [
        (weight, replace(position, counters=counters, hand=hand, bank=bank, deck=deck, dev=position.dev + card))
        for weight, card in _draws(position.unseen_dev_cards())
    ]


def card_played(position: Position, card: int) -> Position:
    return replace(
        position,
        board_state=_with_played(position.board_state, position.seat, card),
        counters=replace(position.counters, card_played=True),
        dev=position.dev - UNIT[card],
    )


def robbed(position: Position, hex_: int, victim: int, ledger: Ledger) -> Outcomes:
    cards = with_entry(position.rival_cards, victim, position.rival_cards[victim] - 1)
    outcomes = []
    for weight, card in _steals(ledger, victim):
        counted = position.ledger and position.ledger.with_shown(victim, card).with_gained(victim, -card)
        after = replace(position, robber=hex_, hand=position.hand + card, rival_cards=cards, ledger=counted)
        outcomes.append((weight, after))
    return outcomes


def monopolised(position: Position, resource: int, ledger: Ledger, random_bits: int) -> Position:
    losses = tuple([count_of(hand, resource) * UNIT[resource] for hand in _sampled_hands(ledger, random_bits)])
    cards = tuple(held - (lost & TOTAL) for held, lost in zip(position.rival_cards, losses, strict=True))
    counted = position.ledger and position.ledger.with_emptied(losses)
    return replace(position, hand=position.hand + sum(losses), rival_cards=cards, ledger=counted)


def rolled(position: Position) -> Outcomes:
    outcomes = []
    for total in DICE_TOTALS:
        paid_out = payouts(position.board_state, position.robber, total, position.bank)
        bank, hand = position.bank - sum(paid_out), position.hand + paid_out[position.seat]
        paid_out[position.seat] = 0
        cards = tuple([held + (gained & TOTAL) for held, gained in zip(position.rival_cards, paid_out, strict=True)])
        after = replace(position, counters=position.counters.after_roll(total), hand=hand, bank=bank, rival_cards=cards)
        if position.ledger:
            known = tuple(map(add, position.ledger.known, paid_out))
            after = replace(after, ledger=replace(position.ledger, known=known))
        outcomes.append((PIPS[total], after))
    return outcomes


def turn_ended(position: Position) -> Position:
    seats, current = position.rules.seats, position.counters.current
    if seats >= SPECIAL_BUILDING_SEATS and (position.seat + 1) % seats != current:
        return position
    return replace(position, counters=position.counters.next_turn((current + 1) % seats))


def opening_settled(position: Position, seat: int, corner: int) -> Position:
    """Any seat's opening settlement. Its second collects cards."""
    before = position.board_state
    cards = opening_cards(before.board, corner) if before.buildings[seat] else 0
    position = replace(
        position,
        board_state=with_settlement(before, seat, corner),
        counters=replace(position.counters, current=seat),
        bank=position.bank - cards,
    )
    if seat == position.seat:
        return replace(position, hand=position.hand + cards)
    rival_cards = with_entry(position.rival_cards, seat, position.rival_cards[seat] + (cards & TOTAL))
    return replace(
        position, rival_cards=rival_cards, ledger=position.ledger and position.ledger.with_gained(seat, cards)
    )


def opening_passed_on(position: Position) -> Position:
    seat = next_opening_seat(position.board_state.occupied.bit_count(), position.rules.seats)
    counters = position.counters.next_turn(0) if seat is None else replace(position.counters, current=seat)
    return replace(position, counters=counters)


def traded(position: Position, give: int, get: int, partner: int | None) -> Position:
    """An offer has no partner yet, and then the rivals' cards stay as they are. A partner has shown its cards."""
    hand, surplus = position.hand - give + get, (give & TOTAL) - (get & TOTAL)
    if partner is not None and position.ledger:
        position = replace(position, ledger=position.ledger.with_gained(partner, give - get))
    if partner is None or not surplus:
        return replace(position, hand=hand)
    cards = with_entry(position.rival_cards, partner, position.rival_cards[partner] + surplus)
    return replace(position, hand=hand, rival_cards=cards)
