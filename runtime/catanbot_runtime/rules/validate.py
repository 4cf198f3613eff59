"""Whether a flow read from outside fits its position. A game dealt from one that passes can always be played on."""

from catanbot_runtime.formats.codec import require
from catanbot_runtime.model.cards import ONE_OF_EACH, Cards
from catanbot_runtime.model.geometry import indices
from catanbot_runtime.model.moves import Offer
from catanbot_runtime.model.packing import TOTAL, at_least, covers
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.turn_state import (
    MOST_CARDS_SAFE_FROM_A_SEVEN,
    SPECIAL_BUILDING_SEATS,
    Flow,
    next_opening_seat,
)
from catanbot_runtime.model.view_data import dev_size, hand_size, pledges, victory_cards_by_result

_MOST_OPENING_CARDS = 3
_FEWEST_CARDS_KEPT = (MOST_CARDS_SAFE_FROM_A_SEVEN + 2) // 2


def roadless_settlements(position: Position) -> tuple[int, ...]:
    tableau = position.tableau
    return indices(sum(built & ~ends for built, ends in zip(tableau.buildings, tableau.road_ends, strict=True)))


def in_opening(position: Position) -> bool:
    """Whether this is a step of the opening, exactly as the rules play it."""
    tableau, clock = position.tableau, position.clock
    seats, roadless = len(tableau.points), roadless_settlements(position)
    paved = tableau.occupied.bit_count() - len(roadless)
    if clock.turn or clock.rolled or tableau.all_cities or paved >= 2 * seats:
        return False
    if clock.current != next_opening_seat(paved, seats):
        return False
    if [tableau.corner_owners[corner] for corner in roadless] not in ([], [clock.current]):
        return False
    order = [next_opening_seat(placed, seats) for placed in range(paved)]
    for seat in range(seats):
        roads = order.count(seat)
        built = roads + (len(roadless) if seat == clock.current else 0)
        if (tableau.buildings[seat].bit_count(), tableau.roads[seat].bit_count()) != (built, roads):
            return False
        if hand_size(position, seat) > (_MOST_OPENING_CARDS if built == 2 else 0):
            return False
        if dev_size(position, seat) or tableau.played[seat]:
            return False
    # The road of a settlement that has none needs an empty edge beside it.
    return all(tableau.board.layout.corner_edges_mask[corner] & tableau.empty_edges for corner in roadless)


def first_to_discard(roller: int, owed: tuple[int, ...]) -> int:
    return min(range(len(owed)), key=lambda seat: (not owed[seat], (seat - roller) % len(owed)))


def check_flow(position: Position, flow: Flow, new_dev: int) -> None:
    _check_phase(position, flow)
    _check_to_act(position, flow)
    _check_discards(position, flow)
    _check_purchases(position, flow, new_dev)
    _check_offers(position, flow)
    _check_pledges(position, flow)
    _check_result(position, flow)


def _check_phase(position: Position, flow: Flow) -> None:
    phase, clock, tableau = flow.phase, position.clock, position.tableau
    seven = clock.rolled and clock.dice == 7
    if in_opening(position):
        step = "road" if roadless_settlements(position) else "settle"
        require(phase == step, "phase", f"this step of the opening is {step!r}, not {phase!r}")
        require(not flow.free_roads, "free_roads", "there are none in the opening")
        require(not flow.card_played, "card_played", "no card is played in the opening")
        return
    require(phase != "settle", "phase", "'settle' needs the turn, current, pieces and cards of a step of the opening")
    require(
        (phase == "road") == bool(flow.free_roads),
        "free_roads",
        f"after the opening it is above 0 in phase 'road' and in no other, and the phase is {phase!r}",
    )
    if phase in ("build", "answer", "confirm"):
        require(clock.rolled, "rolled", f"phase {phase!r} comes after the roll")
    match phase:
        case "road":
            require(flow.card_played, "card_played", "free roads come from a card played this turn")
            require(tableau.road_sites(clock.current), "free_roads", f"seat {clock.current} cannot place a road")
        case "build":
            require(len(tableau.points) >= SPECIAL_BUILDING_SEATS, "phase", "'build' needs 5 or 6 seats")
        case "discard":
            require(seven, "phase", "'discard' needs rolled to be true and dice to be 7")
        case "robber":
            require(seven or flow.card_played, "phase", "'robber' needs a rolled 7 in dice, or card_played")


def _check_to_act(position: Position, flow: Flow) -> None:
    current = position.clock.current
    if flow.phase in ("answer", "build"):
        require(flow.to_act != current, "to_act", f"in phase {flow.phase!r} it is any seat but current")
    elif flow.phase != "discard":
        require(flow.to_act == current, "to_act", f"in phase {flow.phase!r} it is current, seat {current}")


def _check_discards(position: Position, flow: Flow) -> None:
    require(
        (flow.phase == "discard") == any(flow.discards_left),
        "discards_left",
        f"cards are owed in phase 'discard' and in no other, and the phase is {flow.phase!r}",
    )
    if flow.phase != "discard":
        return
    for seat, owed in enumerate(flow.discards_left):
        size = hand_size(position, seat)
        possible = not owed or size - owed >= max(owed, _FEWEST_CARDS_KEPT)
        require(possible, f"discards_left[{seat}]", f"a hand of {size} cards cannot owe {owed}")
    first = first_to_discard(position.clock.current, flow.discards_left)
    require(flow.to_act == first, "to_act", f"by discards_left it is seat {first}, the first to owe from the roller on")


def _check_purchases(position: Position, flow: Flow, new_dev: int) -> None:
    require(covers(position.dev, new_dev), "new_dev", "it holds cards that dev does not")
    mine = flow.bought[position.seat]
    require(mine == new_dev & TOTAL, "new_dev", f"it holds {new_dev & TOTAL}, but bought[{position.seat}] is {mine}")
    for seat, bought in enumerate(flow.bought):
        field = f"bought[{seat}]"
        require(bought <= dev_size(position, seat), field, f"that is more than seats[{seat}].dev_cards")
        may_have_bought = seat == position.clock.current or flow.phase in ("build", "over")
        require(not bought or may_have_bought, field, f"seat {seat} cannot have bought cards, or new_dev, this turn")


def _check_offers(position: Position, flow: Flow) -> None:
    made, count = flow.offers_made, position.clock.offers
    require(count <= flow.max_offers, "offers", f"that is more than max_offers, {flow.max_offers}")
    require(len(made) <= count, "offers_made", f"it lists {len(made)}, but offers is {count}")
    require(len(set(made)) == len(made), "offers_made", "the same offer is never made twice in a turn")
    require(
        (flow.offer is not None) == (flow.phase in ("answer", "confirm")),
        "offer",
        f"there is one in phases 'answer' and 'confirm' and in no other, and the phase is {flow.phase!r}",
    )
    if flow.offer is not None:
        _check_offer(flow.offer, "offer")
        require(made[-1:] == (flow.offer,), "offer", "it must be the last of offers_made")
    for index, offer in enumerate(made):
        _check_offer(offer, f"offers_made[{index}]")
    require(
        bool(flow.accepted) == (flow.phase == "confirm"),
        "accepted",
        f"it lists seats in phase 'confirm' and in no other, and the phase is {flow.phase!r}",
    )
    rivals = set(range(len(flow.bought))) - {position.clock.current}
    in_order = list(flow.accepted) == sorted(rivals.intersection(flow.accepted))
    require(in_order, "accepted", "it lists rivals of the offerer, each once, in ascending order")


def _check_offer(offer: Offer, field: str) -> None:
    require(offer.give.total and offer.get.total, field, "an offer gives and gets at least one card")
    shared = at_least(offer.give.packed, ONE_OF_EACH) & at_least(offer.get.packed, ONE_OF_EACH)
    require(not shared, field, "an offer cannot have the same resource on both sides")


def _check_pledges(position: Position, flow: Flow) -> None:
    unseen = position.unseen_cards()
    for seat, cards in pledges(position, flow).items():
        if seat == position.seat:
            possible = covers(position.hand, cards)
        else:
            possible = cards & TOTAL <= position.rival_cards[seat] and covers(unseen, cards)
            unseen -= cards
        field = "offer" if seat == position.clock.current else "accepted"
        require(possible, field, f"seat {seat} cannot be holding {Cards(cards)}")


def _check_result(position: Position, flow: Flow) -> None:
    clock = position.clock
    require(clock.turn <= flow.max_turns, "turn", f"that is past max_turns, {flow.max_turns}")
    fits = victory_cards_by_result(position, flow)
    if flow.winner is None:
        require(fits, "winner", f"it is null, but seat {clock.current} has reached the target on its own turn")
        ended = flow.phase != "over" or clock.turn == flow.max_turns
        require(ended, "phase", "a game is 'over' only with a winner or at max_turns")
    else:
        require(flow.phase == "over", "winner", f"there is none in phase {flow.phase!r}")
        require(flow.winner == clock.current, "winner", f"only current, seat {clock.current}, can have won")
        require(fits, "winner", f"seat {clock.current} cannot have reached the target of {clock.target}")
