"""What each move does to the true state. Moves are unchecked here: `Game` takes them from `options`.

Each rule returns its chance outcome, if it has one: the two dice, or the index of the card bought or stolen.
"""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from catanbot_runtime.model import cards, moves
from catanbot_runtime.model.board_state import with_entry
from catanbot_runtime.model.cards import RESOURCE_INDEX
from catanbot_runtime.model.packing import ONE, TOTAL, count_of
from catanbot_runtime.model.turn_state import (
    MOST_CARDS_SAFE_FROM_A_SEVEN,
    SPECIAL_BUILDING_SEATS,
    Flow,
    next_opening_seat,
)
from catanbot_runtime.rules.production import opening_cards, payouts
from catanbot_runtime.rules.state import State

Outcome = tuple[int, int] | int | None


def _pay_bank(state: State, seat: int, paid: int) -> None:
    state.hands[seat] -= paid
    state.bank += paid


def _hand_over(state: State, giver: int, taker: int, given: int) -> None:
    state.hands[giver] -= given
    state.hands[taker] += given


def _end_if_won(state: State) -> None:
    seat = state.clock.current
    points = state.tableau.points[seat] + count_of(state.devs[seat], cards.VICTORY_POINT)
    if points >= state.clock.target and state.flow.phase != "build":
        state.flow = replace(state.flow, phase="over", winner=seat, free_roads=0)


def _begin_turn(state: State, seat: int) -> None:
    flow = state.flow
    if state.clock.turn >= flow.max_turns:
        state.flow = replace(flow, phase="over", to_act=state.clock.current, last_settlement=None)
        return
    none = flow.discards_left
    state.clock = state.clock.next_turn(seat)
    state.flow = Flow("turn", seat, flow.max_offers, flow.max_turns, none, none)
    state.new_devs[:] = none
    _end_if_won(state)


def _roll(state: State, seat: int, move: moves.Roll) -> Outcome:
    dice = state.luck.roll(state.clock.turn)
    total = dice[0] + dice[1]
    state.clock = state.clock.after_roll(total)
    if total == 7:
        sizes = [hand & TOTAL for hand in state.hands]
        _ask_for_discards(state, tuple([size // 2 if size > MOST_CARDS_SAFE_FROM_A_SEVEN else 0 for size in sizes]))
    else:
        for collector, collected in enumerate(payouts(state.tableau, state.robber, total, state.bank)):
            if collected:
                _pay_bank(state, collector, -collected)
    return dice


def _ask_for_discards(state: State, owed: tuple[int, ...]) -> None:
    roller, seats = state.clock.current, len(owed)
    for place in range(roller, roller + seats):
        if owed[place % seats]:
            state.flow = replace(state.flow, phase="discard", to_act=place % seats, discards_left=owed)
            return
    state.flow = replace(state.flow, phase="robber", to_act=roller, discards_left=owed)


def _discard(state: State, seat: int, move: moves.Discard) -> None:
    _pay_bank(state, seat, ONE[RESOURCE_INDEX[move.resource]])
    owed = state.flow.discards_left
    _ask_for_discards(state, with_entry(owed, seat, owed[seat] - 1))


def _move_robber(state: State, seat: int, move: moves.Robber) -> Outcome:
    stolen = None
    if move.victim is not None:
        stolen = state.luck.steal(state.hands[move.victim], state.steals)
        state.steals += 1
        _hand_over(state, move.victim, seat, ONE[stolen])
    state.robber = move.hex
    state.flow = replace(state.flow, phase="turn")
    return stolen


def _build_settlement(state: State, seat: int, move: moves.Settlement) -> None:
    if state.flow.phase == "settle":
        if state.tableau.buildings[seat]:
            _pay_bank(state, seat, -opening_cards(state.tableau.board, move.corner))
        state.flow = replace(state.flow, phase="road", last_settlement=move.corner)
    else:
        _pay_bank(state, seat, cards.SETTLEMENT_COST)
    state.tableau = state.tableau.with_settlement(seat, move.corner)
    _end_if_won(state)


def _build_city(state: State, seat: int, move: moves.City) -> None:
    _pay_bank(state, seat, cards.CITY_COST)
    state.tableau = state.tableau.with_city(seat, move.corner)
    _end_if_won(state)


def _build_road(state: State, seat: int, move: moves.Road) -> None:
    flow = state.flow
    state.tableau = state.tableau.with_road(seat, move.edge)
    if flow.last_settlement is not None:
        _pass_opening_on(state)
        return
    if not flow.free_roads:
        _pay_bank(state, seat, cards.ROAD_COST)
    elif flow.free_roads > 1 and state.tableau.road_sites(seat):
        state.flow = replace(flow, free_roads=flow.free_roads - 1)
    else:
        state.flow = replace(flow, phase="turn", free_roads=0)
    _end_if_won(state)


def _pass_opening_on(state: State) -> None:
    seat = next_opening_seat(state.tableau.occupied.bit_count(), len(state.hands))
    if seat is None:
        _begin_turn(state, 0)
    else:
        state.clock = replace(state.clock, current=seat)
        state.flow = replace(state.flow, phase="settle", to_act=seat, last_settlement=None)


def _buy_card(state: State, seat: int, move: moves.BuyCard) -> Outcome:
    card = state.luck.draw(state.deck)
    _pay_bank(state, seat, cards.DEV_CARD_COST)
    state.deck -= ONE[card]
    state.devs[seat] += ONE[card]
    state.new_devs[seat] += ONE[card]
    state.flow = replace(state.flow, bought=with_entry(state.flow.bought, seat, state.new_devs[seat] & TOTAL))
    _end_if_won(state)
    return card


def _end_turn(state: State, seat: int, move: moves.EndTurn) -> None:
    seats, current = len(state.hands), state.clock.current
    following = (seat + 1) % seats
    if seats >= SPECIAL_BUILDING_SEATS and following != current:
        state.flow = replace(state.flow, phase="build", to_act=following)
    else:
        _begin_turn(state, (current + 1) % seats)


def _play_card(state: State, seat: int, card: int) -> None:
    state.devs[seat] -= ONE[card]
    state.tableau = state.tableau.with_played(seat, card)
    state.flow = replace(state.flow, card_played=True)


def _play_knight(state: State, seat: int, move: moves.Knight) -> None:
    _play_card(state, seat, cards.KNIGHT)
    state.flow = replace(state.flow, phase="robber")
    _end_if_won(state)


def _play_road_building(state: State, seat: int, move: moves.RoadBuilding) -> None:
    _play_card(state, seat, cards.ROAD_BUILDING)
    state.flow = replace(state.flow, phase="road", free_roads=cards.FREE_ROADS)


def _play_year_of_plenty(state: State, seat: int, move: moves.YearOfPlenty) -> None:
    _play_card(state, seat, cards.YEAR_OF_PLENTY)
    _pay_bank(state, seat, -move.get.packed)


def _play_monopoly(state: State, seat: int, move: moves.Monopoly) -> None:
    _play_card(state, seat, cards.MONOPOLY)
    resource = RESOURCE_INDEX[move.resource]
    for loser, hand in enumerate(state.hands):
        _hand_over(state, loser, seat, count_of(hand, resource) * ONE[resource])


def _trade_with_bank(state: State, seat: int, move: moves.BankTrade) -> None:
    _pay_bank(state, seat, move.give.packed - move.get.packed)


def _offer(state: State, seat: int, move: moves.Offer) -> None:
    flow, first = state.flow, (seat + 1) % len(state.hands)
    state.clock = replace(state.clock, offers=state.clock.offers + 1)
    state.flow = replace(flow, phase="answer", to_act=first, offer=move, offers_made=(*flow.offers_made, move))


def _answer(state: State, seat: int, move: moves.Accept | moves.Decline) -> None:
    if isinstance(move, moves.Accept):
        state.sealed_acceptances += (seat,)
    following, offerer = (seat + 1) % len(state.hands), state.clock.current
    if following != offerer:
        state.flow = replace(state.flow, to_act=following)
    elif state.sealed_acceptances:
        accepted = tuple(sorted(state.sealed_acceptances))
        state.flow = replace(state.flow, phase="confirm", to_act=offerer, accepted=accepted)
        state.sealed_acceptances = ()
    else:
        state.flow = replace(state.flow, phase="turn", to_act=offerer, offer=None)


def _close_offer(state: State, seat: int, move: moves.Confirm | moves.Cancel) -> None:
    offer = state.flow.offer
    assert offer is not None
    if isinstance(move, moves.Confirm):
        _hand_over(state, seat, move.partner, offer.give.packed - offer.get.packed)
    state.flow = replace(state.flow, phase="turn", offer=None, accepted=())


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
