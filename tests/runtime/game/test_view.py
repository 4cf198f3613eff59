"""What a Python player can read from a view, and what it cannot."""

import gc
import json

import pytest
from msgspec import Struct
from msgspec.structs import astuple

from catanbot_runtime.game.game import Game
from catanbot_runtime.model import moves
from catanbot_runtime.rules.chance import SeededChance
from catanbot_runtime.rules.state import State
from tests.support.games import Table, edge
from tests.support.views import SITUATIONS, game_in

WOOL_FOR_ORE = moves.Offer({"wool": 1}, {"ore": 1})


@pytest.fixture
def view():
    table = Table.arranged(
        3,
        settlements={0: [1], 1: [29]},
        cities={0: [3]},
        roads={0: [(3, 0, 4, 1, 5, 2)], 1: [(29, 35)]},
        knights={1: 3},
        hands={0: {"ore": 2}, 1: {"wool": 3}},
        devs={0: {"victory_point": 1}, 1: {"monopoly": 2}},
    )
    return table.game.view(0)


def test_seats_read_as_in_the_bot_language(view):
    me, rival, _ = view.seats
    assert me == view.me
    assert (me.points, me.road_length, me.longest_road, me.largest_army) == (5, 5, True, False)
    assert (me.settlements, me.cities, len(me.roads)) == ((1,), (3,), 5)
    assert (me.settlements_left, me.cities_left, me.roads_left) == (4, 3, 10)
    assert (me.hand.ore, me.dev.victory_point, me.ratio.grain, me.ratio["ore"]) == (2, 1, 2, 3)
    assert (rival.points, rival.knights, rival.played.knight, rival.largest_army) == (3, 3, 3, True)
    assert (rival.hand.total, rival.hand.wool, rival.dev.total, rival.dev.monopoly) == (3, 0, 2, 0)
    assert (repr(rival.hand), str(rival.dev)) == ("<3 face down>", "2 face down")


def test_the_board_reads_as_in_the_bot_language(view):
    ore, desert = view.hexes[0], view.hexes[view.robber]
    assert (ore.resource, ore.number, ore.pips, ore.robber, ore.corners) == ("ore", 10, 3, False, (0, 3, 4, 7, 8, 12))
    assert (desert.resource, desert.pips, desert.robber) == (None, 0, True)
    city = view.corners[3]
    assert (city.owner, city.city, city.settlement, city.open) == (0, True, False, False)
    assert (city.coast, city.harbour, city.ratio.wool, city.hexes, city.neighbours) == (True, True, 3, (0,), (0, 7))
    assert [corner.index for corner in view.corners if corner.settlement] == [1, 29]
    assert [corner.index for corner in view.corners if corner.buildable] == [2]
    assert [side.ends for side in view.edges if side.buildable] == [(2, 6), (3, 7), (4, 8), (5, 9)]
    assert (view.edges[edge(29, 35)].owner, view.edges[edge(2, 6)].owner) == (1, None)
    assert [(harbour.resource, harbour.ratio) for harbour in view.harbours[:2]] == [(None, 3), ("grain", 2)]


@pytest.mark.parametrize("situation", SITUATIONS)
def test_attributes_agree_with_the_json_fields_of_the_same_name(situation):
    game = game_in(situation)
    view = game.view(game.to_act)
    fields = json.loads(view.to_json())
    same = "seat ply robber turn current to_act rolled dice target deck winner card_played free_roads max_offers"
    for name in (*same.split(), "max_turns", "bank", "hand", "dev", "new_dev"):
        assert getattr(view, name) == fields[name]
    assert (list(view.discards_left), list(view.accepted)) == (fields["discards_left"], fields["accepted"])
    assert view.rolls == dict(enumerate(fields["rolls"], start=2))
    assert (view.offer and view.offer.give) == (fields["offer"] and fields["offer"]["give"])
    assert [made.get for made in view.offers_made] == [made["get"] for made in fields["offers_made"]]
    assert view.over == game.over


def test_a_view_prints_briefly_and_cannot_be_changed():
    game = Game(2, 0)
    assert repr(game.view(0)) == "<View of seat 0 at ply 0, turn 0: 'settle' decision with 54 options>"
    assert repr(game.view(1)) == "<View of seat 1 at ply 0, turn 0: seat 0 to act>"
    with pytest.raises(AttributeError):
        game.view(0).ply = 3


@pytest.mark.parametrize("seat", [-1, 2, "1", None, True])
def test_there_is_no_view_from_a_seat_that_is_not_there(seat):
    with pytest.raises(ValueError, match="there is no seat"):
        Game(2, 0).view(seat)


def assert_same_to(seat, first, second):
    assert first.game.view(seat) == second.game.view(seat)
    assert first.game.view(seat).to_json() == second.game.view(seat).to_json()
    assert first.game.events(seat) == second.game.events(seat)


def test_rivals_cards_the_deck_and_the_dice_to_come_do_not_show():
    first = Table.arranged(3, hands={1: {"ore": 2}, 2: {"wool": 2}}, devs={1: {"knight": 1}}, dice=[6])
    second = Table.arranged(3, hands={1: {"wool": 2}, 2: {"ore": 2}}, devs={1: {"victory_point": 1}}, dice=[8])
    assert_same_to(0, first, second)
    assert first.game.view(1) != second.game.view(1)


def test_neither_an_answer_nor_whether_it_was_forced_shows_before_the_last():
    could = {0: {"wool": 1}, 1: {"ore": 1}, 2: {"grain": 1}}
    could_not = {0: {"wool": 1}, 1: {"grain": 1}, 2: {"ore": 1}}
    accepting, declining, forced = (
        Table.arranged(hands=hands).play(WOOL_FOR_ORE) for hands in (could, could, could_not)
    )
    assert_same_to(0, accepting, forced)
    accepting.play(moves.Accept(), moves.Decline())
    for other in (declining, forced):
        other.play(moves.Decline(), moves.Decline())
        assert_same_to(0, accepting, other)
        assert_same_to(3, accepting, other)
    assert accepting.play(moves.Decline()).game.view(3).accepted == (1,)


def reachable_from(root):
    found, waiting = {}, [root]
    while waiting:
        thing = waiting.pop()
        if id(thing) not in found and not isinstance(thing, type):
            found[id(thing)] = thing
            # A struct that opts out of garbage collection reports no referents.
            waiting += astuple(thing) if isinstance(thing, Struct) else gc.get_referents(thing)
    return found.values()


def test_nothing_reachable_from_a_view_holds_a_secret():
    seed = 0xC0FFEE_0123456789_ABCDEF

    def secrets_in(root):
        things = reachable_from(root)
        return [thing for thing in things if isinstance(thing, Game | State | SeededChance) or thing is seed]

    game = Game(3, seed)
    assert len(secrets_in(game)) == 4
    for _ in range(120):
        game.apply(game.to_act, len(game.view(game.to_act).decision.options) - 1)
        if game.ply % 10 == 0:
            assert not secrets_in([*map(game.view, range(3)), game.events(0)])
