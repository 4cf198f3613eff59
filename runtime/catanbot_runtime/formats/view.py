"""A view's JSON. The reader works out what a file leaves out, so a position typed by hand is a view too."""

from msgspec import UNSET

from catanbot_runtime.errors import FormatError, require
from catanbot_runtime.formats.board import write_board
from catanbot_runtime.formats.codec import Json, decode, encode
from catanbot_runtime.formats.position import read_position
from catanbot_runtime.formats.turn import read_turn_state
from catanbot_runtime.formats.view_forms import (
    VIEW_FORMAT,
    CardsForm,
    DecisionForm,
    DevCardsForm,
    PartialDecisionForm,
    PartialViewForm,
    SeatForm,
    ViewForm,
    given,
    packed,
)
from catanbot_runtime.model.geometry import indices
from catanbot_runtime.model.moves import Offer, Option
from catanbot_runtime.model.packing import unpack
from catanbot_runtime.model.position import Position, dev_size, hand_size
from catanbot_runtime.model.turn_state import Decision, TurnState, dice_of
from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.rules.hidden_cards import completed_counts
from catanbot_runtime.rules.movegen import legal_options, offer_error
from catanbot_runtime.rules.validate import check_turn_state


def write_view(view: ViewData) -> str:
    return encode(view_form(view))


def view_form(view: ViewData) -> ViewForm:
    position, turn_state, decision = view.position, view.turn_state, view.decision
    board_state, counters, rules = position.board_state, position.counters, position.rules
    return ViewForm(
        format=VIEW_FORMAT,
        seat=position.seat,
        board=write_board(board_state.board),
        robber=position.robber,
        turn=counters.turn,
        current=counters.current,
        rolled=counters.rolled,
        dice=counters.dice,
        rolls=counters.rolls,
        offers=counters.offers,
        target=rules.target,
        bank=CardsForm(*unpack(position.bank)),
        deck=position.deck,
        longest_road=board_state.longest_road,
        largest_army=board_state.largest_army,
        seats=tuple(_seat_form(position, seat) for seat in range(rules.seats)),
        hand=CardsForm(*unpack(position.hand)),
        dev=DevCardsForm(*unpack(position.dev)),
        decision=None if decision is None else DecisionForm(decision.kind, decision.options),
        ply=view.ply,
        phase=turn_state.phase,
        to_act=turn_state.to_act,
        winner=turn_state.winner,
        new_dev=DevCardsForm(*unpack(view.packed_new_dev)),
        bought=counters.bought[: rules.seats],
        card_played=counters.card_played,
        free_roads=turn_state.free_roads,
        discards_left=turn_state.discards_left,
        offer=turn_state.offer,
        accepted=turn_state.accepted,
        offers_made=turn_state.offers_made,
        max_offers=rules.max_offers,
        max_turns=rules.max_turns,
        discard_limit=rules.discard_limit,
        friendly_robber=rules.friendly_robber,
        balanced_dice=rules.balanced_dice,
        dice_drawn=tuple(map(dice_of, indices(turn_state.dice_drawn))),
        known=tuple(CardsForm(*unpack(cards)) for cards in view.packed_known),
    )


def _seat_form(position: Position, seat: int) -> SeatForm:
    board_state = position.board_state
    return SeatForm(
        settlements=indices(board_state.buildings[seat] ^ board_state.cities[seat]),
        cities=indices(board_state.cities[seat]),
        roads=indices(board_state.roads[seat]),
        cards=hand_size(position, seat),
        dev_cards=dev_size(position, seat),
        played=DevCardsForm(*unpack(board_state.played[seat])),
    )


def read_view(data: Json, *, ignore_unknown: bool = False) -> ViewData:
    return view_of(decode(data, PartialViewForm, "view", VIEW_FORMAT, ignore_unknown=ignore_unknown))


def view_of(form: PartialViewForm) -> ViewData:
    (position, stated), new_dev = read_position(form), packed(form.new_dev)
    turn_state = read_turn_state(form, position)
    check_turn_state(position, turn_state, new_dev)
    known = completed_counts(position, turn_state, stated)
    is_to_act = turn_state.to_act == position.seat and turn_state.phase != "over"
    asked = given(form.decision, PartialDecisionForm() if is_to_act else None)
    decision = None if asked is None else _read_decision(asked, position, turn_state, new_dev)
    return ViewData(position, turn_state, new_dev, known, form.ply, decision)


def _read_decision(form: PartialDecisionForm, position: Position, turn_state: TurnState, new_dev: int) -> Decision:
    kind, to_act = turn_state.phase, turn_state.to_act
    require(to_act == position.seat, "decision", f"it is not seat {position.seat}'s: to_act is {to_act}")
    require(form.kind in (kind, UNSET), "decision.kind", f"it is {form.kind!r}, but phase is {kind!r}")
    if kind == "over":
        raise FormatError("decision: there is none, since the game is over")
    legal = legal_options(position, turn_state, new_dev)
    if form.options is UNSET:
        return Decision(kind, legal)
    # A host may list any legal offer. Those that the game does not list come last, in order of their cards.
    places: dict[Option, tuple[int, ...]] = {}
    listed = {option: place for place, option in enumerate(legal)}
    for index, option in enumerate(form.options):
        field = f"decision.options[{index}]"
        require(option not in places, field, f"'{option}' is listed twice")
        if isinstance(option, Offer) and option not in listed:
            error = offer_error(option, position, turn_state)
            require(not error, field, f"'{option}' is not a legal option here: {error}")
            places[option] = len(legal), option.give.packed, option.get.packed
        else:
            require(option in listed, field, f"'{option}' is not a legal option of this {kind!r} decision")
            places[option] = (listed[option],)
    in_order = tuple(sorted(places, key=places.__getitem__))
    return Decision(kind, form.options, None if in_order == form.options else in_order)
