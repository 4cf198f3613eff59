"""Applies a legal move to a game's state."""

from catanbot_runtime.model import cards
from catanbot_runtime.model.board_state import NOBODY
from catanbot_runtime.model.packing import TOTAL
from catanbot_runtime.model.turn_state import DICE_DECK, DICE_LEFT_AT_SHUFFLE, SPECIAL_BUILDING_SEATS, dice_of
from catanbot_runtime.native.memory import clear, indices, size, uninitialised
from catanbot_runtime.native.model import NONE
from catanbot_runtime.native.rules import chance, counting, moves
from catanbot_runtime.native.rules.board_state import add_city, add_played, add_road, add_settlement, road_sites
from catanbot_runtime.native.rules.cards import all_of, unit
from catanbot_runtime.native.rules.production import Hands, opening_cards, payouts
from catanbot_runtime.native.rules.state import (
    ANSWER,
    BUILD,
    CONFIRM,
    DISCARD,
    OVER,
    ROAD,
    ROBBER,
    SETTLE,
    TURN,
    State,
    count_roll,
    next_opening_seat,
    next_turn,
    points_of,
)


def apply(state: State, move: int) -> None:
    seat, operand = state.turn_state.to_act, moves.first(move)
    match moves.kind_of(move):
        case moves.ROLL:
            _roll(state)
        case moves.CITY:
            _build_city(state, seat, operand)
        case moves.SETTLEMENT:
            _build_settlement(state, seat, operand)
        case moves.BUY_CARD:
            _buy_card(state, seat)
        case moves.ROAD:
            _build_road(state, seat, operand)
        case moves.END_TURN:
            _end_turn(state, seat)
        case moves.KNIGHT:
            _play_card(state, seat, cards.KNIGHT, ROBBER)
            _end_if_won(state)
        case moves.ROAD_BUILDING:
            _play_card(state, seat, cards.ROAD_BUILDING, ROAD)
            state.turn_state.free_roads = cards.FREE_ROADS
        case moves.YEAR_OF_PLENTY:
            _play_card(state, seat, cards.YEAR_OF_PLENTY, TURN)
            _collect(state, seat, moves.taken(move))
        case moves.MONOPOLY:
            _play_monopoly(state, seat, operand)
        case moves.BANK_TRADE:
            _pay_bank(state, seat, moves.given(move))
            _collect(state, seat, moves.taken(move))
        case moves.OFFER:
            _offer(state, seat, move)
        case moves.DISCARD:
            _discard(state, seat, operand)
        case moves.ROBBER:
            _move_robber(state, seat, operand, moves.second(move))
        case moves.ACCEPT:
            state.sealed_acceptances |= 1 << seat
            _pass_offer_on(state, seat)
        case moves.DECLINE:
            _pass_offer_on(state, seat)
        case moves.CONFIRM:
            _hand_over(state, seat, operand, state.turn_state.offer_give - state.turn_state.offer_get)
            _ask(state, TURN, seat)
        case moves.CANCEL:
            _ask(state, TURN, seat)
    state.ply += 1


def _ask(state: State, phase: int, seat: int) -> None:
    state.turn_state.phase, state.turn_state.to_act = phase, seat


def _after(state: State, seat: int) -> int:
    return seat + 1 if seat + 1 < state.rules.seats else 0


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
    if points_of(state, seat) >= state.rules.target and state.turn_state.phase != BUILD:
        state.turn_state.phase, state.turn_state.winner = OVER, seat


def _begin_turn(state: State, seat: int) -> None:
    if state.counters.turn >= state.rules.max_turns:
        _ask(state, OVER, state.counters.current)
        return
    next_turn(state.counters, seat)
    clear(state.turn_state.offers_made)
    clear(state.new_devs)
    _ask(state, TURN, seat)
    _end_if_won(state)


def _end_turn(state: State, seat: int) -> None:
    if state.rules.seats >= SPECIAL_BUILDING_SEATS and _after(state, seat) != state.counters.current:
        _ask(state, BUILD, _after(state, seat))
    else:
        _begin_turn(state, _after(state, state.counters.current))


def _roll(state: State) -> None:
    turn_state = state.turn_state
    outcome = chance.roll(state.chance.dice, state.counters.turn, turn_state.dice_drawn)
    if state.rules.balanced_dice:
        drawn = turn_state.dice_drawn | 1 << outcome
        turn_state.dice_drawn = 0 if DICE_DECK - size(drawn) == DICE_LEFT_AT_SHUFFLE else drawn
    first, second = dice_of(outcome)
    count_roll(state.counters, first + second)
    if first + second == 7:
        for seat in range(state.rules.seats):
            held = state.hands[seat] & TOTAL
            turn_state.discards_left[seat] = held // 2 if held > state.rules.discard_limit else 0
        _ask_for_discards(state)
    else:
        claims = uninitialised(Hands).cards
        payouts(state.board_state, state.robber, first + second, state.bank, claims)
        for seat in range(state.rules.seats):
            _collect(state, seat, claims[seat])


def _ask_for_discards(state: State) -> None:
    seat = state.counters.current
    for _ in range(state.rules.seats):
        if state.turn_state.discards_left[seat]:
            _ask(state, DISCARD, seat)
            return
        seat = _after(state, seat)
    _ask(state, ROBBER, seat)


def _discard(state: State, seat: int, resource: int) -> None:
    _pay_bank(state, seat, unit(resource))
    state.turn_state.discards_left[seat] -= 1
    _ask_for_discards(state)


def _move_robber(state: State, seat: int, hex_: int, victim: int) -> None:
    if victim != NOBODY:
        stolen = unit(chance.draw(state.chance.steal, state.steals, state.hands[victim]))
        state.steals += 1
        counting.before_steal(state, seat, victim, stolen)
        _hand_over(state, victim, seat, stolen)
    state.robber, state.turn_state.phase = hex_, TURN


def _build_settlement(state: State, seat: int, corner: int) -> None:
    if state.turn_state.phase == SETTLE:
        if state.board_state.buildings[seat]:
            _collect(state, seat, opening_cards(state.board_state.board, corner))
        state.turn_state.phase, state.turn_state.last_settlement = ROAD, corner
    else:
        _pay_bank(state, seat, cards.SETTLEMENT_COST)
    add_settlement(state.board_state, seat, corner)
    _end_if_won(state)


def _build_city(state: State, seat: int, corner: int) -> None:
    _pay_bank(state, seat, cards.CITY_COST)
    add_city(state.board_state, seat, corner)
    _end_if_won(state)


def _build_road(state: State, seat: int, edge: int) -> None:
    turn_state = state.turn_state
    add_road(state.board_state, seat, edge)
    if turn_state.last_settlement != NONE:
        _pass_opening_on(state)
        return
    if not turn_state.free_roads:
        _pay_bank(state, seat, cards.ROAD_COST)
    elif turn_state.free_roads > 1 and road_sites(state.board_state, seat):
        turn_state.free_roads -= 1
    else:
        turn_state.phase, turn_state.free_roads = TURN, 0
    _end_if_won(state)


def _pass_opening_on(state: State) -> None:
    state.turn_state.last_settlement = NONE
    seat = next_opening_seat(size(state.board_state.occupied), state.rules.seats)
    if seat < 0:
        _begin_turn(state, 0)
    else:
        state.counters.current = seat
        _ask(state, SETTLE, seat)


def _buy_card(state: State, seat: int) -> None:
    card = unit(chance.draw(state.chance.deck, state.deck & TOTAL, state.deck))
    _pay_bank(state, seat, cards.DEV_CARD_COST)
    state.deck -= card
    state.devs[seat] += card
    state.new_devs[seat] += card
    state.counters.bought[seat] += 1
    _end_if_won(state)


def _play_card(state: State, seat: int, card: int, next_phase: int) -> None:
    state.devs[seat] -= unit(card)
    add_played(state.board_state, seat, card)
    state.counters.card_played, state.turn_state.phase = True, next_phase


def _play_monopoly(state: State, seat: int, resource: int) -> None:
    _play_card(state, seat, cards.MONOPOLY, TURN)
    counting.show_all(state, resource)
    for loser in range(state.rules.seats):
        _hand_over(state, loser, seat, all_of(state.hands[loser], resource))


def _offer(state: State, seat: int, move: int) -> None:
    turn_state = state.turn_state
    turn_state.offer_give, turn_state.offer_get = moves.given(move), moves.taken(move)
    turn_state.offers_made[moves.first(move)][moves.second(move)] |= 1 << moves.third(move)
    state.counters.offers += 1
    counting.show(state, seat, turn_state.offer_give)
    _ask(state, ANSWER, _after(state, seat))


def _pass_offer_on(state: State, seat: int) -> None:
    offerer = state.counters.current
    if _after(state, seat) != offerer:
        _ask(state, ANSWER, _after(state, seat))
        return
    for partner in indices(state.sealed_acceptances):
        counting.show(state, partner, state.turn_state.offer_get)
    _ask(state, CONFIRM if state.sealed_acceptances else TURN, offerer)
    state.turn_state.accepted, state.sealed_acceptances = state.sealed_acceptances, 0
