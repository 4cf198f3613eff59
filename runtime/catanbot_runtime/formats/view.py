"""A view's JSON: the position's fields, then the turn state's.

The reader infers any field of the turn state that a file leaves out, so a bare position is a view too.
"""

from typing import Annotated, TypeVar

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import asdict, replace

from catanbot_runtime.errors import require
from catanbot_runtime.formats.codec import Dice, Natural, Positive, Schema, decode, encode
from catanbot_runtime.formats.position import (
    VIEW_FORMAT,
    CardsForm,
    DevCardsForm,
    PositionForm,
    packed,
    read_position,
    require_seat,
    write_position,
)
from catanbot_runtime.model.board_state import with_entry
from catanbot_runtime.model.cards import FREE_ROADS
from catanbot_runtime.model.geometry import MAX_SEATS, indices
from catanbot_runtime.model.moves import Offer, Options
from catanbot_runtime.model.packing import TOTAL, unpack
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.ruleset import DEFAULT_RULES, Ruleset
from catanbot_runtime.model.turn_state import (
    DICE_DECK,
    DICE_LEFT_AT_SHUFFLE,
    Decision,
    DecisionKind,
    Phase,
    TurnState,
    dice_bit,
    dice_of,
    first_to_discard,
)
from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.rules.hidden_cards import completed_counts, victory_cards_by_result
from catanbot_runtime.rules.movegen import legal_options
from catanbot_runtime.rules.validate import check_turn_state, in_opening, roadless_settlements

T = TypeVar("T")


class DecisionForm(Schema, frozen=True):
    kind: DecisionKind
    options: Annotated[Options, Meta(min_length=1)]


class ViewForm(PositionForm, frozen=True):
    ply: Natural = 0
    phase: Phase | UnsetType = UNSET
    to_act: Natural | UnsetType = UNSET
    winner: Natural | None = None
    new_dev: DevCardsForm = DevCardsForm()
    bought: tuple[Natural, ...] | UnsetType = UNSET
    card_played: bool = False
    free_roads: Annotated[int, Meta(ge=0, le=FREE_ROADS)] = 0
    discards_left: tuple[Natural, ...] | UnsetType = UNSET
    offer: Offer | None = None
    accepted: tuple[Natural, ...] = ()
    offers_made: tuple[Offer, ...] | UnsetType = UNSET
    max_offers: Natural | UnsetType = UNSET
    max_turns: Positive | UnsetType = UNSET
    discard_limit: Positive = DEFAULT_RULES.discard_limit
    friendly_robber: bool = DEFAULT_RULES.friendly_robber
    balanced_dice: bool = DEFAULT_RULES.balanced_dice
    dice_drawn: Annotated[tuple[Dice, ...], Meta(max_length=DICE_DECK - DICE_LEFT_AT_SHUFFLE - 1)] = ()
    known: tuple[CardsForm, ...] | UnsetType = UNSET
    decision: DecisionForm | None = None


def write_view(view: ViewData) -> str:
    turn_state, decision = view.turn_state, view.decision
    form = ViewForm(
        **asdict(write_position(view.position)),
        ply=view.ply,
        phase=turn_state.phase,
        to_act=turn_state.to_act,
        winner=turn_state.winner,
        new_dev=DevCardsForm(*unpack(view.packed_new_dev)),
        bought=view.position.counters.bought[: view.position.rules.seats],
        card_played=view.card_played,
        free_roads=turn_state.free_roads,
        discards_left=turn_state.discards_left,
        offer=turn_state.offer,
        accepted=turn_state.accepted,
        offers_made=turn_state.offers_made,
        max_offers=view.max_offers,
        max_turns=view.max_turns,
        discard_limit=view.discard_limit,
        friendly_robber=view.friendly_robber,
        balanced_dice=view.balanced_dice,
        dice_drawn=tuple(map(dice_of, indices(turn_state.dice_drawn))),
        known=tuple(CardsForm(*unpack(cards)) for cards in view.packed_known),
        decision=None if decision is None else DecisionForm(decision.kind, decision.options),
    )
    return encode(form)


def read_view(data: str | bytes, *, ignore_unknown: bool = False) -> ViewData:
    form = decode(data, ViewForm, "view", VIEW_FORMAT, ignore_unknown=ignore_unknown)
    position, new_dev = _with_cards_of_the_turn(read_position(form, _read_rules(form)), form), packed(form.new_dev)
    turn_state = _read_turn_state(form, position)
    check_turn_state(position, turn_state, new_dev)
    known = completed_counts(position, turn_state, _read_known(form))
    decision = None if form.decision is None else _read_decision(form.decision, position, turn_state, new_dev)
    return ViewData(position, turn_state, new_dev, known, form.ply, decision)


def _given(value: T | UnsetType, otherwise: T) -> T:
    return otherwise if value is UNSET else value


def _read_rules(form: ViewForm) -> Ruleset:
    return Ruleset(
        len(form.seats),
        form.target,
        max_offers=_given(form.max_offers, max(DEFAULT_RULES.max_offers, form.offers)),
        max_turns=_given(form.max_turns, max(DEFAULT_RULES.max_turns, form.turn)),
        discard_limit=form.discard_limit,
        friendly_robber=form.friendly_robber,
        balanced_dice=form.balanced_dice,
    )


def _with_cards_of_the_turn(position: Position, form: ViewForm) -> Position:
    seats = len(form.seats)
    bought = _given(form.bought, with_entry((0,) * seats, form.seat, packed(form.new_dev) & TOTAL))
    require(len(bought) == seats, "bought", f"it needs a count for each of the {seats} seats")
    counters = replace(position.counters, card_played=form.card_played, bought=bought + (0,) * (MAX_SEATS - seats))
    return replace(position, counters=counters)


def _read_known(form: ViewForm) -> list[int]:
    known = _given(form.known, (CardsForm(),) * len(form.seats))
    require(len(known) == len(form.seats), "known", f"it needs cards for each of the {len(form.seats)} seats")
    return list(map(packed, known))


def _read_dice_drawn(form: ViewForm) -> int:
    require(form.balanced_dice or not form.dice_drawn, "dice_drawn", "only balanced_dice come from a deck")
    require(len(set(form.dice_drawn)) == len(form.dice_drawn), "dice_drawn", "the deck holds each outcome once")
    return sum(dice_bit(*dice) for dice in form.dice_drawn)


def _read_turn_state(form: ViewForm, position: Position) -> TurnState:
    seats = len(form.seats)
    discards_left = _given(form.discards_left, (0,) * seats)
    require(len(discards_left) == seats, "discards_left", f"it needs a count for each of the {seats} seats")
    phase = _given(form.phase, _implied_phase(form, position, discards_left))
    to_act = _given(form.to_act, _implied_to_act(form, phase, discards_left))
    require_seat(to_act, seats, "to_act")
    turn_state = TurnState(
        phase,
        to_act,
        discards_left=discards_left,
        winner=form.winner,
        dice_drawn=_read_dice_drawn(form),
        free_roads=form.free_roads,
        last_settlement=next(iter(roadless_settlements(position)), None) if in_opening(position) else None,
        offer=form.offer,
        accepted=form.accepted,
        offers_made=_given(form.offers_made, () if form.offer is None else (form.offer,)),
    )
    if (
        form.phase is UNSET
        and phase == "turn"
        and not form.decision
        and not victory_cards_by_result(position, turn_state)
    ):
        return replace(turn_state, phase="over", winner=form.current)
    return turn_state


def _implied_phase(form: ViewForm, position: Position, discards_left: tuple[int, ...]) -> Phase:
    if form.decision is not None:
        return form.decision.kind
    if in_opening(position):
        return "road" if roadless_settlements(position) else "settle"
    if form.winner is not None:
        return "over"
    if form.offer is not None:
        return "confirm" if form.accepted else "answer"
    if any(discards_left):
        return "discard"
    return "road" if form.free_roads else "turn"


def _implied_to_act(form: ViewForm, phase: Phase, discards_left: tuple[int, ...]) -> int:
    if form.decision is not None:
        return form.seat
    if phase == "discard":
        return first_to_discard(form.current, discards_left)
    return (form.current + 1) % len(form.seats) if phase in ("answer", "build") else form.current


def _read_decision(form: DecisionForm, position: Position, turn_state: TurnState, new_dev: int) -> Decision:
    require(
        turn_state.to_act == position.seat,
        "decision",
        f"it is not seat {position.seat}'s: to_act is {turn_state.to_act}",
    )
    require(form.kind == turn_state.phase, "decision.kind", f"it is {form.kind!r}, but phase is {turn_state.phase!r}")
    legal = legal_options(position, turn_state, new_dev)
    places = {option: place for place, option in enumerate(legal)}
    chosen: list[int] = []
    for index, option in enumerate(form.options):
        field = f"decision.options[{index}]"
        require(option in places, field, f"'{option}' is not a legal option here")
        require(not chosen or places[option] > chosen[-1], field, f"'{option}' is repeated or out of the game's order")
        chosen.append(places[option])
    return Decision(form.kind, tuple(legal[place] for place in chosen))
