"""Positions typed by hand: what is worked out, what is asked for, and what is a contradiction."""

import json
from collections import Counter

import numpy as np
import pytest

from catanbot import FormatError, Game, Offer, View
from catanbot_runtime.formats.board_line import write_board_line
from catanbot_runtime.model import moves
from tests.support.views import SITUATIONS, edited, game_in, stages

LINE = (
    "ore10 wool2 lumber9 / grain12 brick6 wool4 brick10 / grain9 lumber11 desert lumber3 ore8 / "
    "lumber8 ore3 grain4 wool5 / brick5 grain6 wool11 / harbours any grain ore lumber any brick wool any any"
)
TYPED = {
    "board": LINE,
    "seat": 0,
    "dice": 5,
    "hand": {"ore": 3, "grain": 2},
    "seats": [{"settlements": [0], "roads": [0]}, {"settlements": [53], "roads": [71]}],
}
OFFER = {"move": "offer", "give": {"wool": 1}, "get": {"ore": 1}}
THIRD_SEAT = {"seats": lambda seats: [*seats, {"settlements": [18], "roads": [20]}]}
WITH_WOOL = {"seats.1.cards": {"wool": 1}}


def typed(changes=()):
    return View.from_json(edited(json.dumps(TYPED), dict(changes)))


def test_the_least_that_a_person_types_is_a_whole_view():
    view = typed()
    assert (view.current, view.rolled, view.robber, view.deck, view.target) == (0, True, 9, 25, 10)
    assert view.bank == {"lumber": 19, "brick": 19, "wool": 19, "grain": 17, "ore": 16}
    assert +Counter(view.rolls) == {5: 1}
    assert view.decision.options[:2] == (moves.City(0), moves.EndTurn())
    assert View.from_json(view.to_json()) == view


@pytest.mark.parametrize("situation", SITUATIONS)
def test_what_follows_from_the_rest_may_be_left_out(situation):
    game = game_in(situation)
    view = game.view(game.to_act)
    form = json.loads(view.to_json())
    for name in "format", "decision", "bank", "deck", "longest_road", "largest_army", "offers", "to_act":
        del form[name]
    for seat, entry in enumerate(form["seats"]):
        entry["cards"] = game.view(seat).hand
    del form["board"]["layout"], form["seats"][view.seat]["cards"], form["seats"][view.seat]["dev_cards"]
    read = View.from_json(form)
    assert (read.position, read.turn_state, read.decision) == (view.position, view.turn_state, view.decision)


@pytest.mark.parametrize("seats", [2, 4, 5])
def test_an_opening_needs_only_its_pieces_in_the_order_placed(seats):
    for game in stages(seats, 3):
        view = game.view(game.to_act)
        form = {"board": write_board_line(game.record().board), "seats": [{} for _ in range(seats)]}
        for event in game.events(None):
            kind, place = event.move.to_dict().values()
            form["seats"][event.seat].setdefault(f"{kind}s", []).append(place)
        assert View.from_json(form | {"ply": game.ply}) == view
        if view.turn:
            break
    assert game.ply == 4 * seats


def test_a_null_decision_stays_none():
    assert typed({"decision": None}).decision is None
    assert typed({"current": 1}).decision is None


def test_a_position_after_the_opening_is_never_taken_for_it():
    """Formulas tell the opening by `game.dice` being 0."""
    view = typed({"dice": ..., "rolled": False, "turn": 9})
    assert (view.dice, sum(view.rolls.values()), view.decision.options) == (7, 0, (moves.Roll(),))
    assert typed({"dice": ..., "rolled": False, "turn": 1}).dice == 0


def test_the_bank_and_the_deck_give_one_rivals_counts():
    rival = typed({"bank": dict(typed().bank) | {"wool": 17}, "deck": 22}).seats[1]
    assert (rival.hand.total, rival.known, rival.dev.total) == (2, {"wool": 2}, 3)


def test_known_cards_give_the_bank():
    assert typed({"known": [{}, {"wool": 2}]}) == typed({"seats.1.cards": {"Sheep": 2}})
    assert typed({"known": [{}, {"wool": 2}]}).bank.wool == 17


def test_a_sole_leader_gets_an_award():
    view = typed({"seats.1.played": {"knight": 3}, "seats.0.roads": [0, 1, 6, 7, 11]})
    assert [(seat.longest_road, seat.largest_army) for seat in view.seats] == [(True, False), (False, True)]


def test_a_preset_gives_the_rules_that_are_left_out():
    view = typed({"rules": "Duel", "target": 12})
    assert (view.target, view.discard_limit, view.friendly_robber, view.max_offers) == (12, 9, True, 0)


@pytest.mark.parametrize(
    ("changes", "kind", "expected"),
    [
        ({"dice": ..., "turn": 9, "phase": "robber"}, "robber", {"rolled": True, "dice": 7, "card_played": False}),
        ({"phase": "robber"}, "robber", {"dice": 5, "card_played": True}),
        ({"dice": 7, "decision": {"options": [{"move": "robber", "hex": 1, "victim": None}]}}, "robber", {}),
        ({"dice": 7, "decision": {"kind": "discard"}, "hand.ore": 7}, "discard", {"discards_left": (4, 0)}),
        (
            {"dice": 7, "phase": "discard", "current": 1, "hand.ore": 7, "seats.1.cards": {"wool": 8}},
            "discard",
            {"discards_left": (4, 0)},
        ),
        ({"free_roads": 2}, "road", {"card_played": True}),
        ({"offer": OFFER, **WITH_WOOL}, "answer", {"current": 1}),
        ({"offer": OFFER, "current": 1, **THIRD_SEAT, **WITH_WOOL}, "answer", {"to_act": 0}),
    ],
)
def test_any_decision_can_be_typed(changes, kind, expected):
    view = typed(changes)
    assert view.decision.kind == kind
    assert {name: getattr(view, name) for name in expected} == expected


OPENING = {"dice": ..., "hand": ..., "seat": ...}


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"seat": ...}, "seat: give the seat"),
        ({"dice": ..., "turn": 9}, "rolled: give this turn's total"),
        ({"seats.1.cards": 2}, "bank: it cannot be worked out without knowing what seat 1 holds"),
        ({"seats.0.played": {"knight": 3}, "seats.1.played": {"knight": 3}}, "largest_army: give the seat"),
        ({"deck": 23, **THIRD_SEAT}, "seats[1].dev_cards: give it"),
        ({"offer": OFFER, **THIRD_SEAT, **WITH_WOOL}, "current: give the seat"),
        ({"phase": "discard", "dice": 7}, "discards_left: give what"),
        ({"phase": "road"}, "free_roads: give the roads"),
        ({"board": {"hexes": [{"resource": "ore", "number": 6}] * 19, "harbours": []}}, "robber: give its hex"),
        ({"seats.0.cards": 5, "hand": ...}, "hand: it is missing, but seats[0].cards is 5"),
        ({"seats.0.cards": {"ore": 5}}, "hand: it holds 2 grain and 3 ore, but seats[0].cards is 5 ore"),
        ({"seats.1.cards": {"ore": 17}}, "seats: they hold 20 ore between them"),
        ({"seats.1.dev_cards": 26}, "seats: their dev_cards and played make 26"),
        ({"known": [{}, {"ore": 1}], **WITH_WOOL}, "known[1]: seat 1 cannot be holding 1 ore"),
        ({"bank": dict(typed().bank) | {"ore": 15}, **WITH_WOOL}, "bank.wool: with the wool in hands that makes 20"),
        ({"offer": OFFER}, "offer: seat 1 cannot be holding 1 wool"),
        ({"board": LINE.replace("ore10", "oer10")}, "board: 'oer' is not a tile"),
        ({"dice": ..., "rolled": False}, "seats[0].cards: in the opening a seat holds only"),
        ({**OPENING, "current": 0}, "current: at this step of the opening it is seat 1"),
        ({**OPENING, "seats.0": {}}, "seats[0]: seats are listed in turn order"),
        ({**OPENING, "seats.0.roads": [], "seats.1.roads": []}, "seats[0].roads: none ends at corner 0"),
        ({"decision": {"options": [{"move": "end_turn"}] * 2}}, "decision.options[1]: 'end turn' is listed twice"),
        ({"decision": {"options": [OFFER]}}, "decision.options[0]: 'offer 1 wool for 1 ore' is not a legal option"),
        ({"decision": {}, "winner": 0, "target": 3, "dev": {"victory_point": 2}}, "decision: there is none"),
    ],
)
def test_what_is_missing_or_contradictory_is_named(changes, said):
    with pytest.raises(FormatError) as caught:
        typed(changes)
    assert str(caught.value).startswith(said)


def test_a_line_is_left_alone_while_names_are_mended():
    text = json.dumps(TYPED).replace('"grain": 2', '"Wheat": 2').replace('"board"', '"Board" ')
    assert View.from_json(text) == typed()


def test_a_dict_may_hold_what_a_host_has_to_hand():
    offer = Offer({"ore": 3}, {"wool": 2})
    seats = [{"settlements": np.array([0]), "roads": {0}}, {"settlements": (np.int64(53),), "roads": [71]}]
    options = [offer, moves.EndTurn().to_dict()]
    view = View.from_json(TYPED | {"seats": seats, "hand": typed().hand, "decision": {"options": options}})
    assert (view.position, view.decision.options) == (typed().position, (offer, moves.EndTurn()))
    assert View.from_json(view.to_json()) == view


@pytest.mark.parametrize("odd", [object(), "\ud800", {(1, 2): 3}, float("nan")], ids=range(4))
def test_a_dict_that_is_not_json_is_refused(odd):
    with pytest.raises(FormatError):
        View.from_json(TYPED | {"dice": odd})


@pytest.mark.parametrize("situation", SITUATIONS[:-2])
def test_options_convert_to_the_json_that_a_view_holds(situation):
    game = game_in(situation)
    view = game.view(game.to_act)
    listed = json.loads(view.to_json())["decision"]["options"]
    assert [option.to_dict() for option in view.decision.options] == listed
    assert [json.loads(option.to_json()) for option in view.decision.options] == listed


def test_an_empty_board_is_the_first_decision():
    assert View.from_json({"board": LINE, "seats": [{}, {}, {}]}) == Game(3, board=LINE).view(0)
