"""Who decides next, and about what. Every seat may know all of it, but a formula cannot read it."""

from typing import Literal

from msgspec import Struct

from catanbot_runtime.model.moves import Offer, Options

DecisionKind = Literal["settle", "road", "turn", "build", "discard", "robber", "answer", "confirm"]
Phase = DecisionKind | Literal["over"]

SPECIAL_BUILDING_SEATS = 5  # and more
DICE_DECK, DICE_LEFT_AT_SHUFFLE = 36, 12  # for balanced dice


class Decision(Struct, frozen=True, gc=False):
    """The question that a seat has to answer, with an index into `options`. There is always at least one."""

    kind: DecisionKind
    options: Options
    sorted_options: Options | None = None  # in the game's order, where a host has listed them in another


class TurnState(Struct, frozen=True, gc=False):
    phase: Phase
    to_act: int  # once the game is over, the last seat to have had a turn
    discards_left: tuple[int, ...]
    dice_drawn: int = 0  # with balanced dice, a bit for each outcome that is out of the deck
    winner: int | None = None
    free_roads: int = 0
    last_settlement: int | None = None  # while its opening road is placed
    offer: Offer | None = None
    accepted: tuple[int, ...] = ()  # empty until every rival has answered
    offers_made: tuple[Offer, ...] = ()


def dice_bit(first: int, second: int) -> int:
    return 1 << 6 * (first - 1) + second - 1


def dice_of(outcome: int) -> tuple[int, int]:
    """The dice that a bit of `dice_drawn` stands for."""
    return outcome // 6 + 1, outcome % 6 + 1


def next_opening_seat(placed: int, seats: int) -> int | None:
    """The seat that places next, once `placed` settlements have their roads; None when the opening is over."""
    if placed == 2 * seats:
        return None
    return placed if placed < seats else 2 * seats - 1 - placed


def status_text(turn_state: TurnState) -> str:
    if turn_state.phase != "over":
        return f"seat {turn_state.to_act} to act"
    return "ended unfinished" if turn_state.winner is None else f"won by seat {turn_state.winner}"


def first_to_discard(roller: int, owed: tuple[int, ...]) -> int:
    """The first seat from the roller on that owes cards, or the roller if none does."""
    return min(range(len(owed)), key=lambda seat: (not owed[seat], (seat - roller) % len(owed)))
