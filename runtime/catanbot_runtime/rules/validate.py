"""Checks that a turn state read from JSON fits its position, so that a game dealt from the two can be played on."""

from catanbot_runtime.errors import FormatError, require
from catanbot_runtime.model.geometry import indices
from catanbot_runtime.model.moves import Offer
from catanbot_runtime.model.packing import TOTAL, covers
from catanbot_runtime.model.position import Position, dev_size, hand_size
from catanbot_runtime.model.turn_state import (
    SPECIAL_BUILDING_SEATS,
    Phase,
    TurnState,
    first_to_discard,
    next_opening_seat,
)
from catanbot_runtime.rules.hidden_cards import victory_cards_by_result
from catanbot_runtime.rules.movegen import offer_terms_error
from catanbot_runtime.wording import counted

_MOST_OPENING_CARDS = 3


def roadless_settlements(position: Position) -> tuple[int, ...]:
    board_state = position.board_state
    return indices(sum(built & ~ends for built, ends in zip(board_state.buildings, board_state.road_ends, strict=True)))


def in_opening(position: Position) -> bool:
    """Whether the rules could have reached this position during the opening."""
    return opening_error(position) is None


def opening_error(position: Position) -> str | None:
    """Why the position is no step of the opening, after the name of the field at fault. None if it is one."""
    board_state, counters = position.board_state, position.counters
    seats, roadless = len(board_state.points), roadless_settlements(position)
    paved = board_state.occupied.bit_count() - len(roadless)
    if counters.turn or counters.rolled or paved >= 2 * seats:
        return "turn: the opening comes before the first roll, and ends once each seat has two roads"
    order, placing = [next_opening_seat(placed, seats) for placed in range(paved)], next_opening_seat(paved, seats)
    for corner in roadless:
        owner = board_state.corner_owners[corner]
        if len(roadless) > 1 or owner != placing:
            return f"seats[{owner}].roads: none ends at corner {corner}, and only the latest settlement may lack one"
        if not board_state.board.layout.corner_edges_mask[corner] & board_state.empty_edges:
            return f"seats[{owner}].settlements: corner {corner} has no empty edge for its road"
    for seat in range(seats):
        field, roads = f"seats[{seat}]", order.count(seat)
        built = roads + (len(roadless) if seat == placing else 0)
        pieces = board_state.buildings[seat].bit_count(), board_state.roads[seat].bit_count()
        if board_state.cities[seat] or pieces != (built, roads):
            expected = f"{counted(built, 'settlement')}, {counted(roads, 'road')} and no city"
            return f"{field}: seats are listed in turn order, so at this step of the opening it has {expected}"
        if hand_size(position, seat) > (_MOST_OPENING_CARDS if built == 2 else 0):
            return f"{field}.cards: in the opening a seat holds only what its second settlement collects"
        if dev_size(position, seat) or board_state.played[seat]:
            return f"{field}: there are no development cards in the opening"
    return None if counters.current == placing else f"current: at this step of the opening it is seat {placing}"


def check_turn_state(position: Position, turn_state: TurnState, new_dev: int) -> None:
    _check_phase(position, turn_state)
    _check_to_act(position, turn_state)
    _check_discards(position, turn_state)
    _check_purchases(position, turn_state, new_dev)
    _check_offers(position, turn_state)
    _check_result(position, turn_state)


def _check_phase(position: Position, turn_state: TurnState) -> None:
    phase, counters, board_state = turn_state.phase, position.counters, position.board_state
    seven = counters.rolled and counters.dice == 7
    if in_opening(position):
        step = "road" if roadless_settlements(position) else "settle"
        require(phase == step, "phase", f"this step of the opening is {step!r}, not {phase!r}")
        require(not turn_state.free_roads, "free_roads", "there are none in the opening")
        require(not counters.card_played, "card_played", "no card is played in the opening")
        return
    require(phase != "settle", "phase", "'settle' needs the turn, current, pieces and cards of a step of the opening")
    require(phase != "road" or turn_state.free_roads, "free_roads", "give the roads left of road building, 1 or 2")
    _require_only_in(("road",), phase, "free_roads", turn_state.free_roads)
    if phase in ("build", "answer", "confirm"):
        require(counters.rolled, "rolled", f"phase {phase!r} comes after the roll")
    match phase:
        case "road":
            require(counters.card_played, "card_played", "free roads come from a card played this turn")
            require(board_state.road_sites(counters.current), "free_roads", "the current seat cannot place a road")
        case "build":
            require(position.rules.seats >= SPECIAL_BUILDING_SEATS, "phase", "'build' needs 5 or 6 seats")
        case "discard":
            require(seven, "phase", "'discard' needs rolled to be true and dice to be 7")
        case "robber":
            require(seven or counters.card_played, "phase", "'robber' needs a rolled 7 in dice, or card_played")


def _require_only_in(phases: tuple[Phase, ...], phase: Phase, field: str, is_set: object) -> None:
    when = " and ".join(map(repr, phases))
    require(is_set or phase not in phases, field, f"phase {phase!r} needs it")
    require(not is_set or phase in phases, field, f"it is set in {when} and no other phase, and this is {phase!r}")


def _check_to_act(position: Position, turn_state: TurnState) -> None:
    current = position.counters.current
    if turn_state.phase in ("answer", "build"):
        require(turn_state.to_act != current, "to_act", f"in phase {turn_state.phase!r} it is any seat but current")
    elif turn_state.phase != "discard":
        require(turn_state.to_act == current, "to_act", f"in phase {turn_state.phase!r} it is current, seat {current}")


def _check_discards(position: Position, turn_state: TurnState) -> None:
    _require_only_in(("discard",), turn_state.phase, "discards_left", any(turn_state.discards_left))
    if turn_state.phase != "discard":
        return
    fewest_kept = (position.rules.discard_limit + 2) // 2
    for seat, owed in enumerate(turn_state.discards_left):
        size = hand_size(position, seat)
        possible = not owed or size - owed >= max(owed, fewest_kept)
        require(possible, f"discards_left[{seat}]", f"a hand of {size} cards cannot owe {owed}")
    first = first_to_discard(position.counters.current, turn_state.discards_left)
    require(turn_state.to_act == first, "to_act", f"it is seat {first}, the first from the roller with discards_left")


def _check_purchases(position: Position, turn_state: TurnState, new_dev: int) -> None:
    require(covers(position.dev, new_dev), "new_dev", "it holds cards that dev does not")
    mine = position.counters.bought[position.seat]
    require(mine == new_dev & TOTAL, "new_dev", f"it holds {new_dev & TOTAL}, but bought[{position.seat}] is {mine}")
    for seat, bought in enumerate(position.counters.bought[: position.rules.seats]):
        field = f"bought[{seat}]"
        require(bought <= dev_size(position, seat), field, f"that is more than seats[{seat}].dev_cards")
        may_have_bought = seat == position.counters.current or turn_state.phase in ("build", "over")
        require(not bought or may_have_bought, field, f"seat {seat} cannot have bought cards, or new_dev, this turn")


def _check_offers(position: Position, turn_state: TurnState) -> None:
    rules, made, count = position.rules, turn_state.offers_made, position.counters.offers
    require(count <= rules.max_offers, "offers", f"that is more than max_offers, {rules.max_offers}")
    require(len(made) <= count, "offers_made", f"it lists {len(made)}, but offers is {count}")
    require(len(set(made)) == len(made), "offers_made", "the same offer is never made twice in a turn")
    _require_only_in(("answer", "confirm"), turn_state.phase, "offer", turn_state.offer)
    if turn_state.offer is not None:
        _check_offer(turn_state.offer, "offer")
        require(made[-1:] == (turn_state.offer,), "offer", "it must be the last of offers_made")
    for index, offer in enumerate(made):
        _check_offer(offer, f"offers_made[{index}]")
    _require_only_in(("confirm",), turn_state.phase, "accepted", turn_state.accepted)
    rivals = set(range(rules.seats)) - {position.counters.current}
    in_order = list(turn_state.accepted) == sorted(rivals.intersection(turn_state.accepted))
    require(in_order, "accepted", "it lists rivals of the offerer, each once, in ascending order")


def _check_offer(offer: Offer, field: str) -> None:
    if error := offer_terms_error(offer):
        raise FormatError(f"{field}: {error}")


def _check_result(position: Position, turn_state: TurnState) -> None:
    rules, counters = position.rules, position.counters
    require(counters.turn <= rules.max_turns, "turn", f"that is past max_turns, {rules.max_turns}")
    fits = victory_cards_by_result(position, turn_state)
    if turn_state.winner is None:
        require(fits, "winner", f"it is null, but seat {counters.current} has reached the target on its own turn")
        ended = turn_state.phase != "over" or counters.turn == rules.max_turns
        require(ended, "phase", "a game is 'over' only with a winner or at max_turns")
    else:
        require(turn_state.phase == "over", "winner", f"there is none in phase {turn_state.phase!r}")
        require(turn_state.winner == counters.current, "winner", f"only current, seat {counters.current}, can have won")
        require(fits, "winner", f"seat {counters.current} cannot have reached the target of {rules.target}")
