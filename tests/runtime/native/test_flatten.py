"""The kernel checks no index, so it must never be given a value that is out of range."""

import pytest
from msgspec.structs import replace

from catanbot import Bot, Game
from catanbot_runtime.native.flatten import Unflattenable, flat_view
from tests.support.judging import YARDSTICK, real_views


def with_position(view, **changes):
    return replace(view, position=changed(view.position, **changes))


def changed(value, **changes):
    return value._replace(**changes) if isinstance(value, tuple) else replace(value, **changes)


def with_pieces(view, **changes):
    return with_position(view, board_state=changed(view.position.board_state, **changes))


def with_turn(view, **changes):
    return replace(view, turn_state=changed(view.turn_state, **changes))


DAMAGE = {
    "a seat": lambda view: with_position(view, seat=4),
    "the current seat": lambda view: with_position(view, counters=changed(view.position.counters, current=-1)),
    "the turn": lambda view: with_position(view, counters=changed(view.position.counters, turn=2**32)),
    "the robber": lambda view: with_position(view, robber=19),
    "a hand": lambda view: with_position(view, hand=2**46 - 1),
    "the deck": lambda view: with_position(view, deck=200),
    "a building": lambda view: with_pieces(view, buildings=(1 << 54, 0, 0, 0)),
    "a road": lambda view: with_pieces(view, roads=(1 << 72, 0, 0, 0)),
    "the number of roads": lambda view: with_pieces(view, roads=(2**72 - 1, 0, 0, 0)),
    "an owner": lambda view: with_pieces(view, corner_owners=type(view.position.board_state.corner_owners)([9] * 54)),
    "an award": lambda view: with_pieces(view, largest_army=4),
    "the seat to act": lambda view: with_turn(view, to_act=4),
    "the last settlement": lambda view: with_turn(view, last_settlement=54),
}


@pytest.mark.parametrize("what", DAMAGE)
def test_a_value_out_of_range_is_refused(what):
    view = real_views(4)[30]
    flat_view(view)
    with pytest.raises(Unflattenable):
        flat_view(DAMAGE[what](view))


def test_the_closures_decide_under_rules_that_the_kernel_cannot_hold():
    view = Game(2, 1, target=2**40).view(0)
    with pytest.raises(Unflattenable):
        flat_view(view)
    assert Bot(YARDSTICK, engine="native").decide(view) == Bot(YARDSTICK).decide(view)
