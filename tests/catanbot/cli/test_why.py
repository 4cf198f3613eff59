import json
from pathlib import Path

import pytest

from catanbot import Bot, Game, player
from catanbot_runtime.render import draw
from tests.runtime.formats.test_typed_positions import TYPED
from tests.support.cli import run, run_json
from tests.support.conformance import ROOT
from tests.support.games import played_out
from tests.support.views import play_on

TEXT = "100 * victory_points + 90 * cards_per_roll"


@pytest.fixture(autouse=True)
def record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record = played_out(Game(2, 5, target=4), Bot(TEXT, depth=2), player("random")).record()
    Path("mine.bot").write_text(TEXT)
    Path("game.json").write_text(record.to_json())
    Path("view.json").write_text(record.replay(0).view(0).to_json())
    return record


def test_a_view_is_explained_as_the_api_explains_it(record):
    explanation = Bot(TEXT, seed=3, depth=2).explain(record.replay(0).view(0))
    printed = run_json("why", "mine.bot:depth=2", "view.json", "--seed", 3)
    assert printed == {**json.loads(explanation.to_json()), "seed": "3", "played": None}
    assert run("why", "mine.bot:depth=2", "view.json", "--seed", 3, "--top", 4, "--detail", 1).stdout.splitlines()[
        :-1
    ] == list(explanation.lines(4, 1))


def test_every_move_of_its_own_in_a_record_is_the_same_move(record):
    for event in [event for event in record.events if event.seat == 0][:12]:
        assert "The record has the same move." in run("why", "mine.bot:depth=2", "game.json", "--ply", event.ply).stdout


def test_another_players_move_is_placed_in_the_ranking(record):
    assert "The record has another move:" in run("why", "mine.bot", "game.json", "--ply", 2).stdout
    played = run_json("why", "mine.bot", "game.json", "--ply", 2)["played"]
    assert played == {"move": "settlement", "corner": record.events[2].move.corner}


def test_a_tie_that_fell_the_other_way_is_called_one():
    Path("idle.bot").write_text("1")
    assert (
        "The record has a move of equal value:" in run("why", "idle.bot", "game.json", "--ply", 2, "--seed", 1).stdout
    )


def test_the_picture_marks_the_options_by_rank(record):
    view = record.replay(0).view(0)
    run("why", "mine.bot", "view.json", "--svg", "why.svg")
    assert (
        Path("why.svg").read_text()
        == draw(view, ranked=[each.option for each in Bot(TEXT).explain(view).options]) + "\n"
    )
    assert "already exists" in run("why", "mine.bot", "view.json", "--svg", "why.svg", status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (["mine.bot", "game.json"], 2, "a record needs one of its moves"),
        (["mine.bot", "game.json", "--ply", 10**6], 2, "from 0 to"),
        (["house", "view.json"], 2, "no formula"),
        (["mine.bot:depth=5", "view.json"], 2, "depth must be"),
        (["gone.bot", "view.json"], 1, "no such file"),
        (["mine.bot", ROOT / "positions" / "p04.json"], 1, "has no decision in it: seat "),
    ],
)
def test_mistakes_are_named(arguments, status, complaint):
    assert complaint in run("why", *arguments, status=status).stderr


def test_the_end_of_an_unfinished_record_asks_for_the_next_move(record):
    Path("begun.json").write_text(record.replay(3).record().to_json())
    asked, whole = (run_json("why", "mine.bot", name, "--ply", 3) for name in ("begun.json", "game.json"))
    assert (asked["options"], asked["played"]) == (whole["options"], None)
    assert "from 0 to 3" in run("why", "mine.bot", "begun.json", "--ply", 4, status=2).stderr
    assert "from 0 to" in run("why", "mine.bot", "game.json", "--ply", len(record.events), status=2).stderr


def test_a_typed_position_is_explained_scored_and_drawn():
    Path("typed.json").write_text(json.dumps(TYPED))
    assert run_json("why", "mine.bot", "typed.json")["options"][0]["option"] == {"move": "city", "corner": 0}
    assert run_json("eval", "mine.bot", "typed.json")["seen_from"] == 0
    assert run_json("show", "typed.json")["board"] == TYPED["board"]
    refused = run("why", "mine.bot", "-", stdin=json.dumps(TYPED | {"decision": None}), status=1)
    assert "leave that field out" in refused.stderr


def test_a_record_from_a_position_keeps_its_plies_and_its_early_end(record):
    game = play_on(record.replay(9).view(0).deal(1), Bot(TEXT), 6)
    Path("dealt.json").write_text(game.record(["Ada", "Bo"], reason="resignation", winner=1).to_json())
    assert "The record has the same move." in run("why", "mine.bot", "dealt.json", "--ply", 11).stdout
    assert run_json("why", "mine.bot", "dealt.json", "--ply", 15)["played"] is None
    assert "from 9 to 15" in run("why", "mine.bot", "dealt.json", "--ply", 0, status=2).stderr
    assert run_json("show", "dealt.json", "--ply", 9)["ply"] == 9
    told = run("replay", "dealt.json").stdout.splitlines()
    assert told[:2] == ["From a position at ply 9", f"  seat 0 (Ada) holds {record.replay(9).view(0).hand}"]
    assert told[4].startswith("   9  seat 0: ")
    assert told[-1] == "seat 1 (Bo) won: the game ended by resignation after 6 decisions"
