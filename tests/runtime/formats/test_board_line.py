import json
import random
import re
from contextlib import suppress

import pytest

from catanbot import FormatError, Game, Record, View, player
from catanbot_runtime.formats.board_line import FRAMES, read_board_line, write_board_line
from catanbot_runtime.model.board import make_board, shuffled_board
from catanbot_runtime.model.geometry import LARGE, STANDARD
from tests.support.boards import HARBOURS, LAND, LINE
from tests.support.games import decisions

TILES, NUMBERS = " ".join(re.findall("[a-z]+", LAND)), " ".join(re.findall("[0-9]+", LAND))


def test_a_line_runs_in_reading_order():
    board = json.loads(Game(board=LINE).view(0).to_json())["board"]
    assert [(tile["resource"], tile["number"]) for tile in board["hexes"][8:11]] == [
        ("lumber", 11),
        (None, 0),
        ("lumber", 3),
    ]
    assert board["harbours"][:2] == [{"corners": [0, 3], "resource": None}, {"corners": [1, 5], "resource": "grain"}]
    assert write_board_line(read_board_line(LINE)) == LINE


@pytest.mark.parametrize(
    "typed",
    [
        LINE.upper(),
        '"' + LINE.replace(" ", '","') + '"',
        LINE.replace("lumber", "Wood").replace("wool", "sheep").replace("grain", "wheat").replace("ore", "STONE"),
        LINE.replace("brick", "clay").replace("any", "3:1").replace("harbours", "Ports:"),
        LINE.replace("any", "generic").replace(" / ", ",").replace(" ", ","),
        f"{LAND.replace('ore', 'mountains').replace('lumber', 'forest')} harbors {HARBOURS.replace('ore', 'ore 2:1')}",
        "\ufeff# Tuesday's game\r\n" + LINE.replace(" / ", "\r\n").replace(" ", "\xa0"),
        re.sub("([0-9]+)", r" \1,", LINE),
        re.sub("([0-9]+)", r"-0\1", LINE),
        re.sub("([0-9]+)", r" (\1)", LINE),
        f"{LAND} Harbour: {HARBOURS}",
        f"{LAND} {HARBOURS.replace(' ', ' port, ')} port",
        re.sub("([a-z]+)([0-9]+)", r"\2 \1", f"{LAND} {HARBOURS}"),
        f"{LAND} {HARBOURS}",
        f"{TILES} {NUMBERS} {HARBOURS}",
        f"tiles: {TILES}; numbers: {NUMBERS.replace('11 3', '11 0 3')}; harbours: {HARBOURS}.",
        LINE.replace("desert", "desert 7"),
        LINE.replace("harbours any grain", "harbours 3:1@3-0 grain @ 1\u20135"),
    ],
)
def test_a_line_as_people_type_it(typed):
    assert read_board_line(typed) is read_board_line(LINE)


@pytest.mark.parametrize("tile", [r"\1\2", r"\2 \1"])
@pytest.mark.parametrize("desert", ["desert", "desert0"])
def test_a_desert_may_come_first_or_last_without_the_word_harbours(tile, desert):
    fertile = LAND.replace("desert", "")
    for land, place in (f"{desert} {fertile}", 0), (f"{fertile} {desert}", 18):
        assert Game(board=f"{re.sub('([a-z]+)([0-9]+)', tile, land)} {HARBOURS}").view(0).robber == place


@pytest.mark.parametrize("layout", [STANDARD, LARGE])
def test_every_board_reads_back_exactly(layout):
    chance = random.Random(1)
    assert {layout.edge_between[ends] for ends in FRAMES[layout]} < set(layout.shore)
    for seed in range(24):
        tiles = [5, *chance.choices(range(6), k=len(layout.hexes) - 1)]
        numbers = [0 if tile == 5 else chance.choice([2, 6, 8, 12]) for tile in tiles]
        places = [layout.edge_ends[edge] for edge in chance.sample(layout.shore, seed % 12)]
        odd = make_board(
            layout, tuple(tiles), tuple(numbers), tuple(places), tuple(chance.choices(range(6), k=seed % 12))
        )
        for board in odd, shuffled_board(layout, seed):
            assert read_board_line(write_board_line(board)) == board


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "wool2 ",
            "",
            r"19 tiles are needed, not 18 \(.*missing: wool\). 18 numbers are needed, not 17 .*missing: 2\)$",
        ),
        ("wool2", "wool", r"board: 18 numbers are needed, not 17 \(against the box, missing: 2\)$"),
        ("wool2", "ore ore2", "not 20 .*missing: wool; extra: ore x2"),
        ("desert lumber3", "desert3 lumber", "a desert has no number, not 3"),
        ("wool2 lumber9 / grain12", "wool lumber9 / grain12 2", "'wool lumber 9' needs a number for each tile"),
        ("wool2", "wool2 8", "not 19 .*extra: 8"),
        ("desert", "", "not 18 .*missing: desert"),
        ("desert", "ore5", "no desert"),
        ("wool2", "wool7", "not 17 .*missing: 2"),
        ("wool2", "wool13", "13 is not a token"),
        ("wool2", "wool" + "9" * 5000, "9 is not a token"),
        ("wool2", "shep2", "'shep' is not a tile; did you mean 'sheep'"),
        ("wool2", "gold2", "'gold' is not a tile; the tiles are lumber"),
        ("wool2", "any", "'any' stands among the tiles"),
        ("any grain", "grain", "9 harbours are needed, not 8 .*missing: any"),
        (HARBOURS, "", "not 0 .*missing: any x4, lumber"),
        ("any grain", "desert grain", "'desert' is not a harbour"),
        ("any grain", "any@12-17 grain", "'any@12-17' does not give the two corners of an edge on the coast"),
        ("any grain", "any@3 grain", "'any@3' does not give"),
        ("any grain", "any@1-5 grain", "two harbours are at 1-5"),
        (HARBOURS, "any@0-3 " * 12, "11 harbours, not 12"),
        (LINE, " ", "it has no tiles"),
        (LINE, LINE * 60, "far too long"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named(old, new, message):
    with pytest.raises(FormatError, match=message):
        Game(board=LINE.replace(old, new))


def test_a_board_must_suit_the_seats():
    with pytest.raises(FormatError, match="standard board, for 2 to 4 seats, not 5"):
        Game(5, board=LINE)
    with pytest.raises(FormatError, match="large board, for 5 or 6 seats, not 4"):
        Game(board=write_board_line(shuffled_board(LARGE, 1)))
    with pytest.raises(FormatError, match="a line of text"):
        Game(board=["ore"])


def test_any_edit_gives_a_board_or_a_refusal():
    chance, boards = random.Random(2), 0
    for _ in range(500):
        start = chance.randrange(len(LINE))
        edited = LINE[:start] + "".join(chance.choices("@-:07 #\n\0\u0663x", k=2)) + LINE[start + chance.randrange(9) :]
        with suppress(FormatError):
            board = read_board_line(edited)
            boards += 1
            assert read_board_line(write_board_line(board)) == board
    assert 0 < boards < 500


def test_views_and_records_hold_the_board_and_not_its_line():
    game = Game(3, 1, board=LINE, max_turns=4)
    for view in decisions(game, player("random")):
        assert View.from_json(view.to_json()) == view
    written = json.loads(game.record().to_json())
    assert "board" not in written["settings"]
    assert Record.from_json(json.dumps(written)).replay().view(0) == game.view(0)
    written["settings"]["board"] = LINE
    with pytest.raises(FormatError, match=r"settings\.board"):
        Record.from_json(json.dumps(written))


def test_giving_a_seeds_own_board_changes_nothing():
    games = [Game(2, 3, max_turns=9, board=board) for board in (None, write_board_line(shuffled_board(STANDARD, 3)))]
    assert list(decisions(games[0], player("random"))) == list(decisions(games[1], player("random")))
