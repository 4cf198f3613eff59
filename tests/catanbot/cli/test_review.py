import shlex
from pathlib import Path

import pytest

import catanbot
from tests.catanbot.test_surface import paths_in
from tests.support.cli import run, run_json

QUICK = "--seed", 1, "--playouts", 128, "--workers", 1


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """An entrant that puts the robber where it hurts itself most, with a name that a shell would split."""
    folder = tmp_path_factory.mktemp("review")
    text = catanbot.bots()["general"].text
    (folder / "bad; robber.bot").write_text(text.replace("robber: default", "robber: 0 - default"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        players = ["bad; robber.bot", "general"]
        catanbot.tournament(players, seats=2, games=16, seed=1, target=7, max_offers=0, out="games.db", workers=1)
        run("play", "novice", "general", "--seed", 3, "--target", 4, "--record", "game.json")
    return folder


@pytest.fixture(autouse=True)
def _in_the_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def test_the_advice(snapshot, tmp_path):
    assert run("review", "general", "game.json", "--top", 2, "--plot", tmp_path / "a.PNG", *QUICK).stdout == snapshot
    assert (tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")


def test_the_fields_of_its_json(snapshot):
    one = run_json("review", "starter", "games.db", "--game", 2, "--seat", 1, *QUICK)
    many = run_json("review", "starter", "games.db", "--entrant", "general", "--games", 2, *QUICK)
    assert len(many["games"]) == 2
    fields = (path for path in sorted(paths_in({"one": one, "many": many})))
    assert " ".join(path for path in fields if ".move." not in path and ".alternative." not in path) == snapshot


@pytest.mark.slow
@pytest.mark.long
def test_a_bad_robber_is_named_first_and_why_opens_its_example():
    lines = run(
        "review", "general", "games.db", "--entrant", "bad; robber", *QUICK, "--playouts", 512
    ).stdout.splitlines()
    assert lines[1].startswith("In 16 games, bad; robber ")
    assert lines[4].startswith("robber ")
    assert "on the robber" in lines[1]
    command = shlex.split(next(line for line in lines if "catanbot why" in line))
    opened = run_json(*command[1:])
    assert opened["played"]["move"] == "robber"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("house game.json", 2, "not a formula"),
        ("gone.bot game.json", 1, "no such file"),
        ("general gone.json", 1, "no such file"),
        ("general games.db", 1, "name one with --game N, or an entrant with --entrant LABEL"),
        ("general games.db --entrant nobody", 1, "it has no entrant 'nobody'; it has bad; robber, general"),
        ("general game.json --entrant general", 1, "game.json"),
        ("general games.db --entrant general --seat 0", 2, "it is for one game"),
        ("general games.db --games 3", 2, "it needs --entrant"),
        ("general game.json --seat 2", 2, "no seat 2"),
        ("general game.json --plot game.jpg", 2, "must end in .png or .svg"),
        ("general game.json --plot taken.png", 1, "never overwritten"),
    ],
)
def test_refusals_come_before_any_work(arguments, status, message):
    Path("taken.png").write_text("mine")
    result = run("review", *arguments.split(), status=status)
    assert message in " ".join(result.stderr.split())
    assert (result.stdout, Path("taken.png").read_text()) == ("", "mine")
