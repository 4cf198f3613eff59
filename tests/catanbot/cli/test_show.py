"""`show`, and reading a view from either sort of file."""

from pathlib import Path

import pytest

from catanbot import Game, View, player
from catanbot_runtime.formats.board_line import write_board_line
from tests.support.cli import run, run_json
from tests.support.conformance import ROOT
from tests.support.views import play_on

LINE = write_board_line(Game(3, 5).record().board)


@pytest.fixture(autouse=True)
def record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = play_on(Game(3, 5), player("random", seed=1), 30)
    Path("game.json").write_text(game.record().to_json())
    Path("view.json").write_text(game.view(1).to_json())
    return game.record()


def test_a_bare_position_is_drawn():
    path = ROOT / "positions" / "p05.json"
    view = View.from_json(path.read_bytes())
    assert run("show", path).stdout == view.to_svg() + "\n"
    assert run("show", path, "--numbers").stdout == view.to_svg(numbers=True) + "\n"


def test_a_record_is_drawn_at_its_end_for_the_seat_to_act(record):
    game = record.replay()
    drawn = {"seat": game.to_act, "ply": 30, "board": LINE, "svg": game.view(game.to_act).to_svg()}
    assert run_json("show", "game.json") == drawn


def test_the_line_gives_the_same_board_back():
    assert run("show", "game.json", "--line").stdout == run("show", "view.json").stderr == LINE + "\n"
    assert Game(3, 99, board=LINE).view(0) == Game(3, 5).view(0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_any_moment_and_seat_of_a_record(record, encoding):
    result = run("show", "-", "--ply", 0, "--seat", 2, stdin=record.to_json().encode(encoding))
    assert result.stdout == record.replay(0).view(2).to_svg() + "\n"


def test_out_writes_a_new_file_only():
    assert run("show", "view.json", "--svg", "pictures/board.svg").stdout == LINE + "\n"
    assert "already exists" in run("show", "game.json", "--numbers", "--svg", "pictures/board.svg", status=1).stderr
    assert Path("pictures/board.svg").read_text() == run("show", "view.json").stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["game.json", "--ply", 31], "there is no ply 31"),
        (["game.json", "--seat", 3], "there is no seat 3"),
        (["view.json", "--ply", 3], "this is a view of ply 30"),
        (["view.json", "--seat", 0], "this is seat 1's view"),
    ],
)
def test_what_the_file_does_not_have_is_wrong_usage(arguments, complaint):
    assert complaint in run("show", *arguments, status=2).stderr


@pytest.mark.parametrize("name", ["game.json", "view.json"])
def test_a_file_cut_short_says_so(name):
    [refusal] = run_json("show", "-", stdin=Path(name).read_text()[:-9], status=1)["refused"]
    assert refusal["message"].endswith("input data was truncated")
