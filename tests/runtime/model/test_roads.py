"""Road distance, for Python players and for bots."""

import random

import pytest

from catanbot import compile_bot
from tests.support.agreement import game_views, reference_of
from tests.support.games import Table


@pytest.mark.parametrize("seats", [3, 6], ids=["standard", "large"])
@pytest.mark.slow
def test_it_agrees_with_a_plain_search(seats):
    found, compiled = set(), compile_bot("sum(c in corners: roads_to(me, c))")
    for view in random.Random(seats).sample(game_views(seats, "random"), 5):
        _, plain = reference_of(view)
        for index, seat in enumerate(plain.seats):
            expected = [plain.roads_to(seat, corner) for corner in plain.corners]
            assert [view.roads_to(index, corner.index) for corner in view.corners] == expected
            assert compiled.evaluate(view, index).value == sum(expected)
            found.update(expected)
    assert found >= {0, 1, 2, 3, 4, 5, 99}


def test_a_route_may_end_at_a_rivals_building_but_not_pass_it():
    view = Table.arranged(2, settlements={0: [0], 1: [7]}, roads={1: [(4, 1), (4, 8)]}).view
    assert [view.roads_to(0, corner) for corner in (0, 3, 4, 7, 11, 1)] == [0, 1, 1, 2, 99, 99]


def test_a_route_does_not_start_at_a_rivals_building():
    view = Table.arranged(2, settlements={0: [0], 1: [7]}, roads={0: [(0, 3, 7)]}).view
    assert [view.roads_to(0, corner) for corner in (7, 12)] == [0, 3]


def test_nobody_and_a_seat_with_no_pieces_have_no_route():
    view = Table.arranged(2, settlements={0: [0]}).view
    assert view.roads_to(1, 0) == compile_bot("min(c in corners: roads_to(nobody, c))").evaluate(view).value == 99


@pytest.mark.parametrize(("seat", "corner"), [(2, 0), (-1, 0), (0, 54), (0, -1)])
def test_a_seat_or_corner_out_of_range_is_refused(seat, corner):
    with pytest.raises(ValueError, match=r"seat|corner"):
        Table.arranged(2).view.roads_to(seat, corner)
