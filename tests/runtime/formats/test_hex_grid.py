import pytest

from catanbot import Game, HexGrid

NEIGHBOURS = {"E": (1, 0), "NE": (1, -1), "NW": (0, -1), "W": (-1, 0), "SW": (-1, 1), "SE": (0, 1)}
FLAT_NEIGHBOURS = {"SE": (1, 0), "NE": (1, -1), "N": (0, -1), "NW": (-1, 0), "SW": (-1, 1), "S": (0, 1)}


def test_the_first_hex_has_the_numbers_of_the_rules():
    grid = HexGrid()
    assert [grid.axial(index) for index in (0, 9, 10, 18)] == [(0, -2), (0, 0), (1, 0), (0, 2)]
    assert [grid.corner_index((0, -2), way) for way in ("N", "NW", "NE", "SW", "SE", "S")] == [0, 3, 4, 7, 8, 12]
    assert [grid.edge_index((0, -2, 2), way) for way in ("north-west", "North East")] == [0, 1]
    assert grid.edge_ends(1) == (0, 4)
    assert HexGrid(5).hex_index((0, 0)) == HexGrid(6, centre=(3, 3)).hex_index((3, 3)) == 14
    assert HexGrid(flat_top=True).corner_index((0, -2), "NE") == 0


@pytest.mark.parametrize("seats", [4, 6])
@pytest.mark.parametrize("flat_top", [False, True])
def test_every_place_converts_both_ways(seats, flat_top):
    grid, view = HexGrid(seats, centre=(2, -5), flat_top=flat_top), Game(seats, 0).view(0)
    assert all(grid.hex_index(grid.cube(each.index)) == each.index for each in view.hexes)
    assert all(grid.corner_index(*grid.corner_place(each.index)) == each.index for each in view.corners)
    assert all(grid.edge_index(*grid.edge_place(each.index)) == each.index for each in view.edges)


@pytest.mark.parametrize("flat_top", [False, True])
def test_a_neighbour_names_the_same_edge_even_from_the_sea(flat_top):
    grid, steps = HexGrid(flat_top=flat_top), FLAT_NEIGHBOURS if flat_top else NEIGHBOURS
    for tile in Game(4, 0).view(0).hexes:
        q, r = grid.axial(tile.index)
        assert sorted(grid.edge_index((q, r), way) for way in steps) == list(tile.edges)
        for way, (dq, dr) in steps.items():
            back = next(name for name, step in steps.items() if step == (-dq, -dr))
            assert grid.edge_index((q, r), way) == grid.edge_index((q + dq, r + dr), back)


@pytest.mark.parametrize(
    ("method", "arguments", "said"),
    [
        ("hex_index", [(3, 0)], r"hex \(3, 0\) is not on the board"),
        ("hex_index", [(1, 1, 1)], "a sum of 0"),
        ("hex_index", [4], "a hex is"),
        ("corner_index", [(0, -3), "N"], "not on the board"),
        ("corner_index", [(0, 0), "E"], "corners are N, NE, SE, S, SW, NW, not 'E'"),
        ("edge_index", [(3, 0), "E"], "not on the board"),
        ("axial", [-1], "from 0 to 18"),
        ("edge_place", [72], "from 0 to 71"),
    ],
)
def test_a_place_that_is_not_there_is_refused(method, arguments, said):
    with pytest.raises(ValueError, match=said):
        getattr(HexGrid(), method)(*arguments)
