"""What the public state of a game reveals about the cards in a seat's hand."""

from collections.abc import Sequence

from catanbot_runtime.errors import require
from catanbot_runtime.model.board_state import AWARD_POINTS, with_entry
from catanbot_runtime.model.cards import VICTORY_POINT, Cards
from catanbot_runtime.model.packing import TOTAL, count_of, covers
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.turn_state import SPECIAL_BUILDING_SEATS, TurnState
from catanbot_runtime.model.view_data import ledger_of


def shown_cards(position: Position, turn_state: TurnState) -> dict[int, int]:
    """For each seat, the packed cards that it must hold because it made or accepted the open offer."""
    if turn_state.offer is None:
        return {}
    return {position.counters.current: turn_state.offer.give.packed} | dict.fromkeys(
        turn_state.accepted, turn_state.offer.get.packed
    )


def completed_counts(position: Position, turn_state: TurnState, known: Sequence[int]) -> tuple[int, ...]:
    """Adds to a view's counted cards what the bank, the sizes of the hands and the open offer give away.

    Raises `FormatError` if they do not fit together.
    """
    ledger = ledger_of(position, (0,) * len(known)).tightened()
    claims = [(f"known[{seat}]", seat, cards) for seat, cards in enumerate(known)]
    for seat, cards in shown_cards(position, turn_state).items():
        claims.append(("offer" if seat == position.counters.current else "accepted", seat, cards))
    for field, seat, cards in claims:
        mine = seat == position.seat
        possible = covers(position.hand, cards) if mine else ledger.could_hold(seat, cards)
        require(possible, field, f"seat {seat} cannot be holding {Cards(cards)}")
        ledger = ledger if mine else ledger.with_shown(seat, cards)
    return with_entry(ledger.known, position.seat, position.hand)


def victory_cards_by_count(position: Position) -> range:
    """How many victory point cards the current seat may hold, judging only by the numbers of cards."""
    current = position.counters.current
    if current == position.seat:
        held = count_of(position.dev, VICTORY_POINT)
        return range(held, held + 1)
    unseen, size = position.unseen_dev_cards(), position.rival_dev_cards[current]
    victory_cards = count_of(unseen, VICTORY_POINT)
    other_cards = (unseen & TOTAL) - victory_cards
    return range(max(0, size - other_cards), min(size, victory_cards) + 1)


def victory_cards_by_result(position: Position, turn_state: TurnState) -> range:
    """Narrows that range by whether the seat has won. It is empty if the position is impossible."""
    board_state, current = position.board_state, position.counters.current
    possible = victory_cards_by_count(position)
    needed = position.rules.target - board_state.points[current]
    if turn_state.winner is not None:
        return range(max(possible.start, needed), possible.stop)
    turn_has_ended = turn_state.phase in ("build", "over") and len(board_state.points) >= SPECIAL_BUILDING_SEATS
    if turn_has_ended and board_state.longest_road == current:
        needed += AWARD_POINTS  # a builder's settlement may have passed it the award, too late to win
    return range(possible.start, min(possible.stop, needed))
