"""Views through JSON: what comes back, what is refused, and that nothing else ever happens."""

import json
import pickle
from random import Random

import pytest

from catanbot.players.random_player import RandomPlayer
from catanbot_runtime.errors import FormatError
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.view import View
from tests.support import conformance
from tests.support.views import SITUATIONS, edited, game_in, mutated, play_on, stages

POSITIONS = sorted(conformance.ROOT.glob("positions/*.json"))
BARE = POSITIONS[0].read_text()  # four seats; seat 3's view, on seat 2's turn


def posed(situation):
    game = game_in(situation)
    return game.view(game.to_act)


def refusal(data):
    with pytest.raises(FormatError) as caught:
        View.from_json(data)
    return str(caught.value)


@pytest.mark.parametrize("seats", range(2, 7))
@pytest.mark.slow
def test_views_of_a_real_game_come_back_equal(seats):
    for game in stages(seats, seats, target=5, max_turns=45, max_offers=1):
        for seat in {game.to_act, game.ply % seats}:
            view = game.view(seat)
            assert View.from_json(view.to_json()) == view


@pytest.mark.parametrize("situation", SITUATIONS)
def test_every_seats_view_survives_json_and_pickle(situation):
    game = game_in(situation)
    for view in map(game.view, range(game.seats)):
        for twin in (View.from_json(view.to_json()), pickle.loads(pickle.dumps(view))):
            assert twin == view
            assert hash(twin) == hash(view)
            assert twin.to_json() == view.to_json()


@pytest.mark.parametrize("path", POSITIONS, ids=lambda path: path.stem)
def test_a_bare_position_is_a_view_with_a_decision_on_its_own_turn(path):
    view = View.from_json(path.read_bytes())
    assert (view.decision is not None) == (view.seat == view.current)
    assert json.loads(path.read_text()).items() <= json.loads(view.to_json()).items()
    assert View.from_json(view.to_json()) == view
    assert play_on(view.deal(0), RandomPlayer(0), 50).ply == 50


@pytest.mark.parametrize(
    ("changes", "phase", "winner"),
    [
        ({"turn": 0}, "turn", None),
        ({"turn": 5000, "offers": 9}, "turn", None),
        ({"target": 3, "current": 1}, "over", 1),
    ],
)
def test_a_bare_position_need_not_come_from_a_real_game(changes, phase, winner):
    view = View.from_json(edited(BARE, changes))
    assert (view.turn_state.phase, view.winner) == (phase, winner)
    assert View.from_json(view.to_json()) == view


def test_any_placing_of_tiles_tokens_and_harbours_is_allowed():
    hexes, harbours = [{"resource": "ore", "number": 6}] * 19, [{"corners": [3, 0], "resource": "ore"}]
    view = View.from_json(edited(BARE, {"board.hexes": hexes, "board.harbours": harbours}))
    assert {(tile.resource, tile.number) for tile in view.hexes} == {("ore", 6)}
    assert [harbour.corners for harbour in view.harbours] == [(0, 3)]


@pytest.mark.parametrize("situation", [name for name in SITUATIONS if name != "unfinished"])
def test_phase_and_to_act_follow_from_the_other_fields(situation):
    view = posed(situation)
    assert View.from_json(edited(view.to_json(), {"phase": ..., "to_act": ...})) == view


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le"])
def test_files_are_read_as_editors_save_them(encoding):
    text = json.dumps(json.loads(BARE), indent=2).replace("\n", "\r\n")
    assert View.from_json(text.encode(encoding)) == View.from_json("\ufeff" + text) == View.from_json(BARE)


def test_a_decision_may_list_only_some_of_the_legal_options():
    view = posed("robber")
    narrowed = View.from_json(edited(view.to_json(), {"decision.options": lambda options: options[2::3]}))
    assert narrowed.decision.options == view.decision.options[2::3]
    game = narrowed.deal(0)
    assert game.view(view.seat) == narrowed
    game.apply(view.seat, 0)
    assert game.view(view.seat).robber == view.decision.options[2].hex


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"format": 2, "seats": "anything"}, "format"),
        ({"format": 0}, "format"),
        ({"seat": 4}, "seat"),
        ({"seat": True}, "seat"),
        ({"current": -1}, "current"),
        ({"robber": 19}, "robber"),
        ({"turn": 10**30}, "turn"),
        ({"turn": 2.5}, "turn"),
        ({"rolled": 1}, "rolled"),
        ({"dice": 1}, "dice"),
        ({"rolls": [0] * 12}, "rolls"),
        ({"target": 2}, "target"),
        ({"board.layout": "large"}, "board.layout"),
        ({"board.hexes.18": ...}, "board.hexes"),
        ({"board.hexes.0.number": 7}, "board.hexes[0].number"),
        ({"board.hexes.3.number": 6}, "board.hexes[3].number"),
        ({"board.hexes.0.resource": "gold"}, "board.hexes[0].resource"),
        ({"board.harbours.0.corners": [8, 12]}, "board.harbours[0].corners"),
        ({"board.harbours.1.corners": [5, 2]}, "board.harbours[1].corners"),
        ({"bank.ore": 19}, "bank.ore"),
        ({"bank.ore": 14}, "bank"),
        ({"bank.ore": 15 + 256}, "bank.ore"),
        ({"seats.0.cards": 4 + 256}, "bank"),
        ({"hand.ore": 2}, "hand"),
        ({"deck": 22}, "deck"),
        ({"dev.knight": 1}, "dev"),
        ({"seats.0.played.victory_point": 1, "deck": 20}, "seats[0].played.victory_point"),
        ({"seats.0.played.monopoly": 3, "deck": 18}, "dev.monopoly"),
        ({"seats": lambda seats: seats[:1]}, "seats"),
        ({"seats.0.settlements": [37, 37]}, "seats[0].settlements"),
        ({"seats.0.settlements": [54]}, "seats[0].settlements"),
        ({"seats.0.settlements": [37, 51]}, "seats[0].settlements"),
        ({"seats.0.cities": [7, 37]}, "seats[0].cities"),
        ({"seats.0.cities": [7, 11]}, "seats[0].cities"),
        ({"seats.0.roads": list(range(16))}, "seats[0].roads"),
        ({"seats.0.roads.0": 72}, "seats[0].roads"),
        ({"seats.0.roads.0": 71}, "seats[0].roads"),
        ({"seats.1.roads.0": 6}, "seats[1].roads"),
        ({"longest_road": 0}, "longest_road"),
        ({"largest_army": 4}, "largest_army"),
        ({"seats.0.played.knight": 3, "deck": 19}, "largest_army"),
    ],
)
def test_an_impossible_position_is_refused_by_field(changes, field):
    assert refusal(edited(BARE, changes)).startswith(f"{field}: ")


def offer(give, get):
    return {"move": "offer", "give": give, "get": get}


def on_the_table(made):
    return {"offer": made, "offers_made": [made]}


@pytest.mark.parametrize(
    ("situation", "changes", "field"),
    [
        ("settle", {"phase": "turn"}, "phase"),
        ("settle", {"decision.options.0.corner": 999}, "decision.options[0]"),
        ("road", {"free_roads": 1}, "free_roads"),
        ("turn", {"phase": "settle"}, "phase"),
        ("turn", {"phase": "road"}, "free_roads"),
        ("turn", {"phase": "build", "rolled": True}, "phase"),
        ("turn", {"phase": "over"}, "phase"),
        ("turn", {"phase": "robber", "dice": 6, "card_played": False}, "phase"),
        ("turn", {"to_act": lambda seat: (seat + 1) % 4}, "to_act"),
        ("turn", {"winner": 0}, "winner"),
        ("turn", {"target": 3}, "winner"),
        ("turn", {"max_turns": 1}, "turn"),
        ("turn", {"offers": 3}, "offers"),
        ("turn", {"bought": [0]}, "bought"),
        ("turn", {"new_dev.monopoly": 3}, "new_dev"),
        ("turn", {"accepted": [1]}, "accepted"),
        ("turn", {"discards_left.0": 1}, "discards_left"),
        ("turn", {"decision.kind": "build"}, "decision.kind"),
        ("turn", {"decision.options": []}, "decision.options"),
        ("turn", {"decision.options.0": {"move": "accept"}}, "decision.options[0]"),
        ("turn", {"decision.options.0": {"move": "fly"}}, "decision.options[0].move"),
        ("robber", {"decision.options": lambda options: options[:1] * 2}, "decision.options[1]"),
        ("free_road", {"free_roads": 3}, "free_roads"),
        ("discard", {"discards_left": [0] * 4}, "discards_left"),
        ("discard", {"discards_left": [50] * 4}, "discards_left[0]"),
        ("discard", {"dice": 8}, "phase"),
        ("answer", {"offer": None}, "offer"),
        ("answer", {"accepted": [0]}, "accepted"),
        ("answer", on_the_table(offer({"ore": 1}, {"ore": 1})), "offer"),
        ("answer", on_the_table(offer({"ore": 1}, {})), "offer"),
        ("answer", on_the_table(offer({"ore": 24}, {"wool": 1})), "offer"),
        ("answer", on_the_table(offer({"ore": 256}, {"wool": 1})), "offer.give"),
        ("confirm", {"accepted": []}, "accepted"),
        ("confirm", {"accepted": [0, 1, 2, 3]}, "accepted"),
        ("confirm", dict.fromkeys(("offer.get", "offers_made.-1.get"), lambda get: dict.fromkeys(get, 24)), "accepted"),
        ("won", {"target": 30}, "winner"),
        ("won", {"winner": lambda seat: (seat + 1) % 4}, "winner"),
    ],
)
def test_a_state_of_play_that_cannot_be_is_refused_by_field(situation, changes, field):
    assert refusal(edited(posed(situation).to_json(), changes)).startswith(f"{field}: ")


def test_a_decision_in_another_seats_view_is_refused():
    game = game_in("turn")
    decision = json.loads(game.view(game.to_act).to_json())["decision"]
    onlooker = game.view((game.to_act + 1) % game.seats)
    assert refusal(edited(onlooker.to_json(), {"decision": decision})).startswith("decision: ")


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ("", "not valid JSON"),
        (BARE[:500], "not valid JSON"),
        ('{"format": "\ud800"}', "not valid JSON"),
        (b"\xff\xff\xff", "line 1, column 1: invalid character"),
        ("[]", "expected `object`"),
        ([json.loads(BARE)], "not from list"),
        (edited(BARE, {"board": ...}), "missing required field `board`"),
        (edited(BARE, {"robbber": 1}), "unknown field `robbber`"),
        ('{"format": 1, "board": ' + "[" * 200_000, "nested too deeply"),
        ('{"format": ' + "9" * 9000 + "}", "format"),
        (Game(2, 0).record().to_json(), "a game record, not a view"),
    ],
    ids=range(11),
)
def test_text_that_is_no_view_is_refused(data, said):
    assert said in refusal(data)


@pytest.mark.parametrize("situation", SITUATIONS)
@pytest.mark.slow
def test_a_mutated_view_is_refused_or_can_be_played_on(situation):
    random, game = Random(situation), game_in(situation)
    originals = [game.view(seat).to_json() for seat in range(game.seats)]
    donors = [posed(other).to_json() for other in SITUATIONS]
    loaded = []
    for _ in range(250):
        try:
            loaded.append(View.from_json(mutated(random.choice(originals), random.choice(donors), random)))
        except FormatError:
            continue
    assert 20 < len(loaded) < 200
    for seed, view in enumerate(loaded):
        world = view.deal(seed)
        assert world.view(view.seat).position == view.position
        later = play_on(world, RandomPlayer(seed), 25).view(view.seat)
        assert later.bank.total + sum(seat.hand.total for seat in later.seats) in (95, 120)
        assert View.from_json(later.to_json()) == later


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *(("wool", typed) for typed in ("WOOL", " wool ", "Sheep")),
        *(("lumber", "wood"), ("brick", "clay"), ("grain", "wheat"), ("ore", "stone")),
        ("victory_point", "Victory Point"),
    ],
)
def test_a_name_may_be_typed_as_players_say_it(name, typed):
    view = Game(2, seed=1).view(0)
    assert f'"{name}"' in view.to_json()
    assert View.from_json(view.to_json().replace(f'"{name}"', f'"{typed}"')) == view


@pytest.mark.parametrize("changes", [{"board.hexes.0.resource": "gold"}, {"hand": {"gold": 1}}, {"bank": {"gold": 1}}])
def test_any_other_word_gets_the_five_names(changes):
    assert refusal(edited(BARE, changes)).endswith("the resources are lumber, brick, wool, grain, ore")


@pytest.mark.parametrize(
    ("changes", "right"),
    [
        ({"dev": {"vp": 1}}, "victory_point"),
        ({"seats.0.played": {"soldier": 1}}, "knight"),
        ({"seats.0.cards": {"rock": 1}}, "ore"),
        ({"phase": "trade"}, "answer"),
        ({"rules": "ranked"}, "duel"),
    ],
)
def test_a_wrong_card_phase_or_preset_gets_the_right_names(changes, right):
    assert right in refusal(edited(BARE, changes)).partition("; the ")[2]


def test_a_typed_position_without_seats_is_asked_for_them():
    with pytest.raises(FormatError, match=r"^seats: it is missing"):
        View.from_json({"board": "ore10", "players": [{}, {}]})


def test_two_words_for_one_resource_are_ambiguous():
    assert "bank.wool: it is given twice" in refusal(edited(BARE, {"bank": {"wool": 1, "sheep": 2}}))
