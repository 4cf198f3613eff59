"""How the islands are numbered, and what a new board holds."""

import json
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

from catanbot_runtime.game.game import Game
from catanbot_runtime.model.cards import Cards, DevCards
from catanbot_runtime.model.geometry import LARGE, STANDARD, indices

POSITIONS = sorted((Path(__file__).parents[2] / "conformance" / "positions").glob("*.json"))
DESERT = 5
both_islands = pytest.mark.parametrize("layout", [STANDARD, LARGE], ids=repr)


def new_boards(seats):
    return [Game(seats, seed).view(0).position.board_state.board for seed in range(25)]


@pytest.mark.parametrize(("layout", "sizes"), [(STANDARD, (19, 54, 72)), (LARGE, (30, 80, 109))])
def test_sizes(layout, sizes):
    assert (len(layout.hexes), len(layout.corners), len(layout.edges)) == sizes


@both_islands
def test_numbering_starts_at_the_top_left(layout):
    assert layout.hex_corners[:2] == ((0, 3, 4, 7, 8, 12), (1, 4, 5, 8, 9, 13))
    assert layout.hex_corners[3] == (7, 11, 12, 16, 17, 22)
    assert layout.edge_ends[:4] == ((0, 3), (0, 4), (1, 4), (1, 5))
    assert list(layout.edge_ends) == sorted(layout.edge_ends)


@both_islands
def test_the_island_looks_the_same_upside_down(layout):
    last = len(layout.corners) - 1
    turned = [tuple(sorted(last - corner for corner in corners)) for corners in layout.hex_corners]
    assert turned[::-1] == list(layout.hex_corners)


@both_islands
def test_the_relations_agree(layout):
    for corner in layout.corners:
        edges = [edge for edge in layout.edges if corner in layout.edge_ends[edge]]
        assert list(layout.corner_edges[corner]) == edges
        assert list(layout.corner_neighbours[corner]) == sorted(sum(layout.edge_ends[e]) - corner for e in edges)
        assert list(layout.corner_hexes[corner]) == [h for h in layout.hexes if corner in layout.hex_corners[h]]
    for edge, ends in enumerate(layout.edge_ends):
        hexes = [hex_ for hex_ in layout.hexes if set(ends) <= set(layout.hex_corners[hex_])]
        assert list(layout.edge_hexes[edge]) == hexes == [h for h in layout.hexes if edge in layout.hex_edges[h]]


@pytest.mark.parametrize(("layout", "length"), [(STANDARD, 30), (LARGE, 38)])
def test_the_shore_runs_once_round_the_coast(layout, length):
    shore = [set(layout.edge_ends[edge]) for edge in layout.shore]
    assert len(set(layout.shore)) == length
    assert all(len(shore[place - 1] & shore[place]) == 1 for place in range(length))
    assert set().union(*shore) == set(indices(layout.coast_mask))


@pytest.mark.parametrize("path", POSITIONS, ids=lambda path: path.stem)
def test_positions_from_another_engine_fit_the_numbering(path):
    position = json.loads(path.read_bytes())
    layout = {each.name: each for each in (STANDARD, LARGE)}[position["board"]["layout"]]
    shore = {layout.edge_ends[edge] for edge in layout.shore}
    assert {tuple(harbour["corners"]) for harbour in position["board"]["harbours"]} <= shore
    for seat in position["seats"]:
        road_ends = {corner for edge in seat["roads"] for corner in layout.edge_ends[edge]}
        assert len(set(seat["settlements"] + seat["cities"]) - road_ends) <= (position["turn"] == 0)


@pytest.mark.parametrize(
    ("seats", "tiles", "tokens", "harbours"),
    [
        *((seats, (4, 3, 4, 4, 3, 1), (1, 2), (1, 1, 1, 1, 1, 4)) for seats in (2, 3, 4)),
        *((seats, (6, 5, 6, 6, 5, 2), (2, 3), (1, 1, 2, 1, 1, 5)) for seats in (5, 6)),
    ],
)
def test_a_new_board_holds_what_is_in_the_box(seats, tiles, tokens, harbours):
    rare, common = tokens
    for board in new_boards(seats):
        assert Counter(board.hex_resources) == dict(enumerate(tiles))
        assert Counter(board.harbour_resources) == dict(enumerate(harbours))
        assert Counter(board.hex_numbers) == {0: tiles[DESERT], 2: rare, 12: rare} | dict.fromkeys(
            (3, 4, 5, 6, 8, 9, 10, 11), common
        )
        assert [number == 0 for number in board.hex_numbers] == [tile == DESERT for tile in board.hex_resources]


@pytest.mark.parametrize("seats", [4, 6])
def test_no_six_or_eight_is_beside_another(seats):
    for board in new_boards(seats):
        red = [set(board.layout.hex_corners[h]) for h, number in enumerate(board.hex_numbers) if number in (6, 8)]
        assert all(first.isdisjoint(second) for first, second in combinations(red, 2))


@pytest.mark.parametrize("seats", [4, 6])
def test_harbours_are_spread_round_the_coast(seats):
    for board in new_boards(seats):
        shore = [board.layout.edge_ends[edge] for edge in board.layout.shore]
        places = sorted(map(shore.index, board.harbour_corners))
        assert {(place - places[at - 1]) % len(shore) for at, place in enumerate(places)} == {3, 4}


@pytest.mark.parametrize(("seats", "bank", "deck"), [(4, 19, (14, 5, 2, 2, 2)), (5, 24, (20, 5, 3, 3, 3))])
def test_a_game_starts_with_the_robber_on_the_first_desert_and_all_cards_in_stock(seats, bank, deck):
    for seed in range(10):
        position = Game(seats, seed).view(0).position
        assert position.robber == position.board_state.board.hex_numbers.index(0)
        assert list(Cards(position.bank).values()) == [bank] * 5
        assert tuple(DevCards(position.unseen_dev_cards()).values()) == deck
        assert position.deck == sum(deck)
