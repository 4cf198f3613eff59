"""Applies a move to the game's state. Nothing is checked here: `Game` takes its moves from `movegen`.

A function returns the move's chance outcome, if it has one.
"""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from catanbot_runtime.model import cards, moves
from catanbot_runtime.model.board_state import with_entry
from catanbot_runtime.model.cards import RESOURCE_INDEX
from catanbot_runtime.model.events import Outcome
from catanbot_runtime.model.packing import TOTAL, UNIT, count_of
from catanbot_runtime.model.turn_state import (
    DICE_DECK,
    DICE_LEFT_AT_SHUFFLE,
    SPECIAL_BUILDING_SEATS,
    TurnState,
    dice_bit,
    first_to_discard,
    next_opening_seat,
)
from catanbot_runtime.rules import counting
from catanbot_runtime.rules.production import opening_cards, payouts
from catanbot_runtime.rules.state import State


def _pay_bank(state: State, seat: int, paid: int) -> None:
    counting.show(state, seat, paid)
    state.hands[seat] -= paid
    state.bank += paid


def _collect(state: State, seat: int, collected: int) -> None:
    state.hands[seat] += collected
    state.bank -= collected


def _hand_over(state: State, giver: int, taker: int, given: int) -> None:
    state.hands[giver] -= given
    state.hands[taker] += given


def _end_if_won(state: State) -> None:
    seat = state.counters.current
    if state.points(seat) >= state.rules.target and state.turn_state.phase != "build":
        state.turn_state = replace(state.turn_state, phase="over", winner=seat, free_roads=0)


def _begin_turn(state: State, seat: int) -> None:
    turn_state = state.turn_state
    if state.counters.turn >= state.rules.max_turns:
        state.turn_state = replace(turn_state, phase="over", to_act=state.counters.current, last_settlement=None)
        return
    none = turn_state.discards_left
    state.counters = state.counters.next_turn(seat)
    state.turn_state = TurnState("turn", seat, none, turn_state.dice_drawn)
    state.new_devs[:] = none
    _end_if_won(state)


def _roll(state: State, seat: int, move: moves.Roll) -> Outcome:
    dice = state.chance.roll(state.counters.turn, state.turn_state.dice_drawn)
    if state.rules.balanced_dice:
        drawn = state.turn_state.dice_drawn | dice_bit(*dice)
        shuffled = DICE_DECK - drawn.bit_count() == DICE_LEFT_AT_SHUFFLE
        state.turn_state = replace(state.turn_state, dice_drawn=0 if shuffled else drawn)
    total = dice[0] + dice[1]
    state.counters = state.counters.after_roll(total)
    if total == 7:
        sizes = [hand & TOTAL for hand in state.hands]
        _ask_for_discards(state, tuple([size // 2 if size > state.rules.discard_limit else 0 for size in sizes]))
    else:
        for collector, collected in enumerate(payouts(state.board_state, state.robber, total, state.bank)):
            if collected:
                _collect(state, collector, collected)
    return dice


def _ask_for_discards(state: State, owed: tuple[int, ...]) -> None:
    to_act = first_to_discard(state.counters.current, owed)
    state.turn_state = replace(
        state.turn_state, phase="discard" if any(owed) else "robber", to_act=to_act, discards_left=owed
    )


def _discard(state: State, seat: int, move: moves.Discard) -> None:
    _pay_bank(state, seat, UNIT[RESOURCE_INDEX[move.resource]])
    owed = state.turn_state.discards_left
    _ask_for_discards(state, with_entry(owed, seat, owed[seat] - 1))


def _move_robber(state: State, seat: int, move: moves.Robber) -> Outcome:
    stolen = None
    if move.victim is not None:
        stolen = state.chance.steal(state.hands[move.victim], state.steals)
        state.steals += 1
        counting.before_steal(state, seat, move.victim, UNIT[stolen])
        _hand_over(state, move.victim, seat, UNIT[stolen])
    state.robber = move.hex
    state.turn_state = replace(state.turn_state, phase="turn")
    return stolen


def _build_settlement(state: State, seat: int, move: moves.Settlement) -> None:
    if state.turn_state.phase == "settle":
        if state.board_state.buildings[seat]:
            _collect(state, seat, opening_cards(state.board_state.board, move.corner))
        state.turn_state = replace(state.turn_state, phase="road", last_settlement=move.corner)
    else:
        _pay_bank(state, seat, cards.SETTLEMENT_COST)
    state.board_state = state.board_state.with_settlement(seat, move.corner)
    _end_if_won(state)


def _build_city(state: State, seat: int, move: moves.City) -> None:
    _pay_bank(state, seat, cards.CITY_COST)
    state.board_state = state.board_state.with_city(seat, move.corner)
    _end_if_won(state)


def _build_road(state: State, seat: int, move: moves.Road) -> None:
    turn_state = state.turn_state
    state.board_state = state.board_state.with_road(seat, move.edge)
    if turn_state.last_settlement is not None:
        _pass_opening_on(state)
        return
    if not turn_state.free_roads:
        _pay_bank(state, seat, cards.ROAD_COST)
    elif turn_state.free_roads > 1 and state.board_state.road_sites(seat):
        state.turn_state = replace(turn_state, free_roads=turn_state.free_roads - 1)
    else:
        state.turn_state = replace(turn_state, phase="turn", free_roads=0)
    _end_if_won(state)


def _pass_opening_on(state: State) -> None:
    seat = next_opening_seat(state.board_state.occupied.bit_count(), state.rules.seats)
    if seat is None:
        _begin_turn(state, 0)
    else:
        state.counters = replace(state.counters, current=seat)
        state.turn_state = replace(state.turn_state, phase="settle", to_act=seat, last_settlement=None)


def _buy_card(state: State, seat: int, move: moves.BuyCard) -> Outcome:
    card = state.chance.draw(state.deck)
    _pay_bank(state, seat, cards.DEV_CARD_COST)
    state.deck -= UNIT[card]
    state.devs[seat] += UNIT[card]
    state.new_devs[seat] += UNIT[card]
    state.counters = state.counters.after_purchase(seat)
    _end_if_won(state)
    return card


def _end_turn(state: State, seat: int, move: moves.EndTurn) -> None:
    seats, current = state.rules.seats, state.counters.current
    following = (seat + 1) % seats
    if seats >= SPECIAL_BUILDING_SEATS and following != current:
        state.turn_state = replace(state.turn_state, phase="build", to_act=following)
    else:
        _begin_turn(state, (current + 1) % seats)


def _play_card(state: State, seat: int, card: int) -> None:
    state.devs[seat] -= UNIT[card]
    state.board_state = state.board_state.with_played(seat, card)
    state.counters = replace(state.counters, card_played=True)


def _play_knight(state: State, seat: int, move: moves.Knight) -> None:
    _play_card(state, seat, cards.KNIGHT)
    state.turn_state = replace(state.turn_state, phase="robber")
    _end_if_won(state)


def _play_road_building(state: State, seat: int, move: moves.RoadBuilding) -> None:
    _play_card(state, seat, cards.ROAD_BUILDING)
    state.turn_state = replace(state.turn_state, phase="road", free_roads=cards.FREE_ROADS)


def _play_year_of_plenty(state: State, seat: int, move: moves.YearOfPlenty) -> None:
    _play_card(state, seat, cards.YEAR_OF_PLENTY)
    _collect(state, seat, move.get.packed)


def _play_monopoly(state: State, seat: int, move: moves.Monopoly) -> None:
    _play_card(state, seat, cards.MONOPOLY)
    resource = RESOURCE_INDEX[move.resource]
    counting.show_all(state, resource)
    for loser, hand in enumerate(state.hands):
        _hand_over(state, loser, seat, count_of(hand, resource) * UNIT[resource])


def _trade_with_bank(state: State, seat: int, move: moves.BankTrade) -> None:
    _pay_bank(state, seat, move.give.packed)
    _collect(state, seat, move.get.packed)


def _offer(state: State, seat: int, move: moves.Offer) -> None:
    turn_state, first = state.turn_state, (seat + 1) % state.rules.seats
    counting.show(state, seat, move.give.packed)
    state.counters = replace(state.counters, offers=state.counters.offers + 1)
    state.turn_state = replace(
        turn_state, phase="answer", to_act=first, offer=move, offers_made=(*turn_state.offers_made, move)
    )


def _answer(state: State, seat: int, move: moves.Accept | moves.Decline) -> None:
    if isinstance(move, moves.Accept):
        state.sealed_acceptances += (seat,)
    following, offerer = (seat + 1) % state.rules.seats, state.counters.current
    if following != offerer:
        state.turn_state = replace(state.turn_state, to_act=following)
    elif state.sealed_acceptances:
        accepted, offer = tuple(sorted(state.sealed_acceptances)), state.turn_state.offer
        assert offer is not None
        for partner in accepted:
            counting.show(state, partner, offer.get.packed)
        state.turn_state = replace(state.turn_state, phase="confirm", to_act=offerer, accepted=accepted)
        state.sealed_acceptances = ()
    else:
        state.turn_state = replace(state.turn_state, phase="turn", to_act=offerer, offer=None)


def _close_offer(state: State, seat: int, move: moves.Confirm | moves.Cancel) -> None:
    offer = state.turn_state.offer
    assert offer is not None
    if isinstance(move, moves.Confirm):
        _hand_over(state, seat, move.partner, offer.give.packed - offer.get.packed)
    state.turn_state = replace(state.turn_state, phase="turn", offer=None, accepted=())


RULES: dict[type[moves.Move], Callable[[State, int, Any], Outcome]] = {
    moves.Roll: _roll,
    moves.City: _build_city,
    moves.Settlement: _build_settlement,
    moves.BuyCard: _buy_card,
    moves.Road: _build_road,
    moves.EndTurn: _end_turn,
    moves.Knight: _play_knight,
    moves.RoadBuilding: _play_road_building,
    moves.YearOfPlenty: _play_year_of_plenty,
    moves.Monopoly: _play_monopoly,
    moves.BankTrade: _trade_with_bank,
    moves.Offer: _offer,
    moves.Discard: _discard,
    moves.Robber: _move_robber,
    moves.Accept: _answer,
    moves.Decline: _answer,
    moves.Confirm: _close_offer,
    moves.Cancel: _close_offer,
}
