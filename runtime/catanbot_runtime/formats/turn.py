"""Reads from a view's JSON whose turn it is and how far it has come, and works out the fields that are left out."""

from msgspec import UNSET
from msgspec.structs import replace

from catanbot_runtime.errors import FormatError, require
from catanbot_runtime.formats.view_forms import PartialSeatForm, PartialViewForm, for_each_seat, given, packed
from catanbot_runtime.model import moves
from catanbot_runtime.model.board import DICE_TOTALS
from catanbot_runtime.model.board_state import with_entry
from catanbot_runtime.model.geometry import MAX_SEATS
from catanbot_runtime.model.packing import TOTAL
from catanbot_runtime.model.position import Position, TurnCounters, hand_size
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.model.turn_state import Phase, TurnState, dice_bit, first_to_discard, next_opening_seat
from catanbot_runtime.rules.hidden_cards import victory_cards_by_result
from catanbot_runtime.rules.validate import in_opening, roadless_settlements

# A formula tells the opening by `dice` being 0, so a later position needs some total. This is the likeliest.
_ASSUMED_DICE = 7
_AFTER_THE_ROLL: tuple[Phase, ...] = ("discard", "answer", "confirm", "build")
_ON_A_RIVALS_TURN: tuple[Phase, ...] = ("answer", "build")
_PHASES_OF_MOVES: dict[type[moves.Move], Phase] = {
    moves.Discard: "discard",
    moves.Robber: "robber",
    moves.Accept: "answer",
    moves.Decline: "answer",
    moves.Confirm: "confirm",
    moves.Cancel: "confirm",
}


def opening_seat(form: PartialViewForm) -> int | None:
    """The seat that places next, if the opening's roads are not all there and nothing says that play has begun."""
    if given(form.turn, 0) or given(form.rolled, False) or given(form.dice, 0):
        return None
    return next_opening_seat(min(_roads(form), 2 * len(form.seats)), len(form.seats))


def opening_just_ended(form: PartialViewForm) -> bool:
    """Whether the seats have only the opening's pieces, all of them, and nothing else says how far play has come."""
    progress = form.turn, form.current, form.rolled, form.dice, form.phase, form.hand, form.bank, form.known
    return (
        all(field is UNSET for field in progress)
        and _named_phase(form) is None
        and _phase_shown(form) == "turn"
        and all(len(seat.settlements) == len(seat.roads) == 2 for seat in form.seats)
        and all(seat == PartialSeatForm(settlements=seat.settlements, roads=seat.roads) for seat in form.seats)
    )


def read_seat(form: PartialViewForm) -> int:
    first = 0 if opening_just_ended(form) else opening_seat(form)
    seat = given(form.seat, given(form.to_act, given(form.current, first)))
    if seat is None:
        raise FormatError("seat: give the seat whose position this is, counting from 0")
    return seat


def read_counters(form: PartialViewForm, seat: int) -> TurnCounters:
    seats, placing = len(form.seats), opening_seat(form)
    phase = _named_phase(form) or _phase_shown(form)
    card_played = given(form.card_played, bool(form.free_roads) or (phase == "robber" and _cannot_be_a_seven(form)))
    if opening_just_ended(form):
        turn, current, rolled = 1, 0, False
    elif placing is None:
        current, rolled = _read_current(form, seat, phase), _read_rolled(form, phase, card_played=card_played)
        # The earliest turn that it can be.
        turn = given(form.turn, current + 1 + seats * (_roads(form) > 2 * seats))
    else:
        turn, current, rolled = 0, given(form.current, placing), False
    dice = given(form.dice, _ASSUMED_DICE if rolled or turn > 1 else 0)
    require(dice == 0 or dice in DICE_TOTALS, "dice", "a total runs from 2 to 12, or is 0 before any roll")
    rolls = given(form.rolls, tuple([int(total == form.dice) for total in DICE_TOTALS]))
    offers = given(form.offers, len(_offers_made(form)))
    bought = for_each_seat(form.bought, with_entry((0,) * seats, seat, packed(form.new_dev) & TOTAL), "bought")
    return TurnCounters(turn, current, rolled, dice, rolls, offers, card_played, bought + (0,) * (MAX_SEATS - seats))


def read_turn_state(form: PartialViewForm, position: Position) -> TurnState:
    opening, roadless = in_opening(position), roadless_settlements(position)
    phase = _named_phase(form) or (("road" if roadless else "settle") if opening else _phase_shown(form))
    discards_left = for_each_seat(form.discards_left, _implied_discards(form, position, phase), "discards_left")
    turn_state = TurnState(
        phase,
        given(form.to_act, _implied_to_act(form, position, phase, discards_left)),
        discards_left=discards_left,
        winner=form.winner,
        dice_drawn=_read_dice_drawn(form, position.rules),
        free_roads=form.free_roads,
        last_settlement=roadless[0] if opening and roadless else None,
        offer=form.offer,
        accepted=form.accepted,
        offers_made=_offers_made(form),
    )
    is_assumed = phase == "turn" and form.phase is UNSET and not form.decision
    if is_assumed and not victory_cards_by_result(position, turn_state):
        return replace(turn_state, phase="over", winner=position.counters.current)
    return turn_state


def _roads(form: PartialViewForm) -> int:
    return sum(len(seat.roads) for seat in form.seats)


def _offers_made(form: PartialViewForm) -> tuple[moves.Offer, ...]:
    return given(form.offers_made, () if form.offer is None else (form.offer,))


def _named_phase(form: PartialViewForm) -> Phase | None:
    """The phase that `phase` or `decision` gives."""
    if form.phase is not UNSET:
        return form.phase
    if not form.decision:
        return None
    if form.decision.kind is not UNSET:
        return form.decision.kind
    options = given(form.decision.options, ())
    return _PHASES_OF_MOVES.get(type(options[0])) if options else None


def _phase_shown(form: PartialViewForm) -> Phase:
    """The phase that the other fields imply, after the opening."""
    if form.winner is not None:
        return "over"
    if form.offer is not None:
        return "confirm" if form.accepted else "answer"
    if any(given(form.discards_left, ())):
        return "discard"
    return "road" if form.free_roads else "turn"


def _cannot_be_a_seven(form: PartialViewForm) -> bool:
    return not given(form.rolled, True) or given(form.dice, 7) != 7


def _read_current(form: PartialViewForm, seat: int, phase: Phase) -> int:
    if form.current is not UNSET:
        return form.current
    if phase not in _ON_A_RIVALS_TURN:
        return seat
    require(len(form.seats) == 2, "current", f"give the seat whose turn it is, which phase {phase!r} does not tell")
    return 1 - given(form.to_act, seat)


def _read_rolled(form: PartialViewForm, phase: Phase, *, card_played: bool) -> bool:
    if form.rolled is not UNSET:
        return form.rolled
    if phase in _AFTER_THE_ROLL or (phase == "robber" and not card_played):
        return True
    require(form.dice is not UNSET, "rolled", "give this turn's total as dice, or rolled as false before the roll")
    return form.dice != 0


def _implied_discards(form: PartialViewForm, position: Position, phase: Phase) -> tuple[int, ...]:
    """The seat to act has thrown nothing yet, and the seats before it have finished."""
    seats, roller = range(position.rules.seats), position.counters.current
    if phase != "discard":
        return (0,) * len(seats)
    first, limit = given(form.to_act, position.seat), position.rules.discard_limit
    waiting = [seat for seat in seats if (seat - roller) % len(seats) >= (first - roller) % len(seats)]
    sizes = [hand_size(position, seat) for seat in seats]
    if form.discards_left is UNSET:
        reason = f"seat {first} holds no more than the discard_limit of {limit}"
        require(sizes[first] > limit, "discards_left", f"give what each seat has still to throw, since {reason}")
    return tuple([size // 2 if size > limit and seat in waiting else 0 for seat, size in enumerate(sizes)])


def _implied_to_act(form: PartialViewForm, position: Position, phase: Phase, discards_left: tuple[int, ...]) -> int:
    seat, current = position.seat, position.counters.current
    if form.decision:
        return seat
    if phase == "discard":
        return first_to_discard(current, discards_left)
    if phase not in _ON_A_RIVALS_TURN:
        return current
    return seat if form.decision is UNSET and seat != current else (current + 1) % position.rules.seats


def _read_dice_drawn(form: PartialViewForm, rules: Ruleset) -> int:
    require(rules.balanced_dice or not form.dice_drawn, "dice_drawn", "only balanced_dice come from a deck")
    require(len(set(form.dice_drawn)) == len(form.dice_drawn), "dice_drawn", "the deck holds each outcome once")
    return sum(dice_bit(*dice) for dice in form.dice_drawn)
