"""The picture of a view, read back from its XML."""

import re
from functools import cache
from itertools import combinations
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest

from catanbot import Game, View, player
from catanbot_runtime.model.moves import City, EndTurn, Road, Robber, Settlement
from catanbot_runtime.render import draw
from tests.support.games import TOP, UPPER, Table
from tests.support.views import SITUATIONS, edited, game_in, play_on

NUMBERING = Path(__file__).parents[3] / "docs" / "numbering.svg"


class Picture:
    def __init__(self, view, **options):
        self.root = fromstring(draw(view, **options))
        self.panel = self.root.find(".//*[@data-panel]")
        self.board = self.root.find("{*}g")

    def having(self, name, value=None):
        return self.board.findall(f"*[@data-{name}]" if value is None else f"*[@data-{name}='{value}']")

    def labels(self, sort):
        return {int(words(label)[0]): place(label) for label in self.having("label", sort)}


def words(node):
    return [text.text for text in node.findall(".//{*}text")]


def place(node):
    return complex(*map(float, re.match(r"translate\((.*?),(.*?)\)", node.get("transform")).groups()))


def middle(points, members):
    return pytest.approx(sum(points[member] for member in members) / len(members), abs=0.2)


def shape(node):
    """How it looks without colour."""
    return tuple(path.get("d") for path in node.findall(".//{*}path"))


@cache
def midgame(seats):
    return play_on(Game(seats, 3, max_offers=0), player("house", seed=1), 70 * seats).view(1)


@cache
def corner_points(seats):
    return Picture(Game(seats, 0).view(0), numbers=True).labels("corner")


@pytest.fixture(params=[4, 6], ids=["standard", "large"])
def view(request):
    return midgame(request.param)


@pytest.mark.parametrize("situation", SITUATIONS)
def test_every_situation_is_svg_that_can_share_a_page(situation):
    game = game_in(situation)
    view = game.view(game.to_act)
    options = view.decision.options if view.decision else ()
    root = Picture(view, numbers=True, ranked=options).root
    assert root.tag == "{http://www.w3.org/2000/svg}svg"
    assert {node.tag.partition("}")[2] for node in root.iter()} == {
        "svg",
        "g",
        "rect",
        "circle",
        "polygon",
        "path",
        "text",
    }
    assert not {name for node in root.iter() for name in node.attrib} & {"id", "class", "style", "href"}


def test_a_notebook_shows_the_plain_picture(view):
    assert view._repr_svg_() == view.to_svg() == draw(view)
    assert view.to_svg(numbers=True) == draw(view, numbers=True) != draw(view)
    assert draw(view).isascii()


def test_corners_run_in_reading_order_round_regular_hexes(view):
    points = corner_points(len(view.seats))
    assert sorted(points, key=lambda corner: (points[corner].imag, points[corner].real)) == list(
        range(len(view.corners))
    )
    assert len({round(abs(points[first] - points[second])) for first, second in (e.ends for e in view.edges)}) == 1


def test_each_piece_stands_where_the_view_has_it(view):
    picture, points = Picture(view), corner_points(len(view.seats))
    expected = [("road", str(e.owner), middle(points, e.ends)) for e in view.edges if e.owner is not None]
    for corner in (corner for corner in view.corners if corner.owner is not None):
        expected.append(("city" if corner.city else "settlement", str(corner.owner), points[corner.index]))
    drawn = [(piece.get("data-piece"), piece.get("data-seat"), place(piece)) for piece in picture.having("seat")]
    assert {piece for piece, _, _ in drawn} == {"road", "settlement", "city"}
    assert len(drawn) == len(expected)
    assert all(piece in drawn for piece in expected)
    [robber] = picture.having("piece", "robber")
    centres = [place(tile) for tile in picture.having("tile")]
    assert min(centres, key=lambda centre: abs(centre - place(robber))) == centres[view.robber]


def test_tiles_have_their_resource_number_and_pips(view):
    points = corner_points(len(view.seats))
    for hex_, tile in zip(view.hexes, Picture(view).having("tile"), strict=True):
        assert (tile.get("data-tile"), place(tile)) == (hex_.resource or "desert", middle(points, hex_.corners))
        assert words(tile) == ([str(hex_.number)] if hex_.number else [])
        assert len(tile.findall("*[@data-token]/{*}g/{*}circle")) == hex_.pips


def test_only_six_and_eight_are_red(view):
    tokens = [text for tile in Picture(view).having("tile") for text in tile.findall(".//{*}text")]
    red = next(token.get("fill") for token in tokens if token.text == "6")
    assert {token.text for token in tokens if token.get("fill") == red} == {"6", "8"}


def test_harbours_lie_off_their_corners_with_their_rates(view):
    picture, points = Picture(view), corner_points(len(view.seats))
    for harbour, drawn in zip(view.harbours, picture.having("harbour"), strict=True):
        assert (words(drawn), drawn.get("data-resource")) == ([f"{harbour.ratio}:1"], harbour.resource or "any")
        assert sorted(sorted(points, key=lambda c: abs(points[c] - place(drawn)))[:2]) == sorted(harbour.corners)
        assert min(abs(place(tile) - place(drawn)) for tile in picture.having("tile")) > 100


def test_harbours_that_share_a_bay_do_not_overlap():
    harbours = [{"corners": corners, "resource": None} for corners in ([0, 4], [1, 4])]
    view = View.from_json(edited(Game(4, 0).view(0).to_json(), {"board.harbours": harbours}))
    first, second = Picture(view).having("harbour")
    assert abs(place(first) - place(second)) > 2 * float(first.find("*[@data-quay]/{*}circle").get("r"))


def test_seats_and_resources_differ_without_colour():
    picture = Picture(midgame(6))
    assert len({shape(tile) for tile in picture.having("tile")}) == 6
    assert len({shape(road)[-1] for road in picture.having("piece", "road")}) == 6
    for piece in picture.having("seat"):
        assert shape(piece)[-1] in shape(picture.panel.find(f".//*[@data-summary='{piece.get('data-seat')}']"))


def test_every_place_is_numbered_on_request_and_no_numbers_touch(view):
    picture, points = Picture(view, numbers=True), corner_points(len(view.seats))
    assert not Picture(view).having("label")
    assert picture.labels("edge") == {edge.index: middle(points, edge.ends) for edge in view.edges}
    centres = [place(tile) for tile in picture.having("tile")]
    for sort, places in (("corner", list(points.values())), ("hex", centres)):
        nearest = {label: min(places, key=lambda p: abs(p - at)) for label, at in picture.labels(sort).items()}
        assert nearest == dict(enumerate(places))
    assert min(abs(a - b) for a, b in combinations(map(place, picture.having("label")), 2)) > 22


def test_ranks_are_marked_at_their_places_and_all_listed():
    view, points = midgame(4), corner_points(4)
    own, free = view.me.settlements[0], next(corner.index for corner in view.corners if corner.open)
    edge = next(edge for edge in view.edges if edge.buildable)
    ranked = [Road(edge.index), EndTurn(), Settlement(free), City(own)]
    picture = Picture(view, ranked=ranked)
    marks = {words(mark)[0]: place(mark) for mark in picture.having("rank")}
    assert min(points, key=lambda corner: abs(points[corner] - marks["4"])) == own
    assert marks == {"1": middle(points, edge.ends), "3": points[free], "4": marks["4"]}
    assert words(picture.panel)[-8:] == [said for rank, move in enumerate(ranked, 1) for said in (str(rank), str(move))]


def test_robberies_on_one_hex_sit_side_by_side():
    picture = Picture(midgame(4), ranked=[Robber(9, victim) for victim in (3, 0, 2)], numbers=True)
    marks, centre = picture.having("rank"), place(picture.having("tile")[9])
    assert all(abs(place(mark) - centre) < 50 for mark in marks)
    assert len({shape(mark) for mark in marks}) == 3
    assert min(abs(a - b) for a, b in combinations(map(place, marks + picture.having("label")), 2)) > 22


def test_only_the_best_ten_are_marked():
    view = Game(4, 0).view(0)
    picture = Picture(view, ranked=view.decision.options)
    assert [words(mark) for mark in picture.having("rank")] == [[str(rank)] for rank in range(1, 11)]
    assert words(picture.panel)[-1] == "and 44 more"


def test_the_panel_has_the_seats_and_the_viewers_cards():
    game = Table.arranged(
        3,
        settlements={0: [UPPER[0]], 1: [TOP[0]]},
        roads={1: [TOP[:6]]},
        knights={2: 3},
        hands={0: {"ore": 2, "wool": 1}, 1: {"brick": 1}},
        devs={0: {"victory_point": 1}, 2: {"monopoly": 2}},
        current=1,
    ).game
    panel = Picture(game.view(0)).panel
    assert [words(seat) for seat in panel.findall(".//*[@data-summary]")] == [
        ["Seat 0 (own view)", "1 point", "3 cards · 1 dev · 0 knights · road 0"],
        ["Seat 1", "3 points", "1 card · 0 dev · 0 knights · road 5", "longest road"],
        ["Seat 2", "2 points", "0 cards · 2 dev · 3 knights · road 0", "largest army"],
    ]
    assert [mark.get("data-turn") for mark in panel.findall(".//*[@data-turn]")] == ["1"]
    assert [words(card)[0] for card in panel.findall(".//*[@data-card]")] == ["0", "0", "1", "0", "2"]
    assert words(panel)[-1] == "With these it has 2 points."


def test_rivals_cards_leave_no_trace():
    first, second = (
        Table.arranged(hands={1: {one: 2}, 2: {other: 2}}, devs={1: {card: 1}}).game
        for one, other, card in (("ore", "wool", "victory_point"), ("wool", "ore", "monopoly"))
    )
    assert draw(first.view(0)) == draw(second.view(0))
    assert draw(first.view(1)) != draw(second.view(1))


def test_the_picture_in_the_rules_is_current():
    """To renew it, write this picture to that file."""
    assert NUMBERING.read_text() == Game(4, seed=7).view(0).to_svg(numbers=True)
