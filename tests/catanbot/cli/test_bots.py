"""`check`, `compile` and `eval`."""

import json
from importlib import metadata
from pathlib import Path

import pytest

import catanbot
from tests.support.cli import run, run_json

POSITION = Path(__file__).parents[2] / "conformance" / "positions" / "p05.json"
GOOD = "# A note.\n100 * victory_points + sum(c in corners where c.owner == me: spot(c))\n"


@pytest.fixture(autouse=True)
def _bot_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("good.bot").write_text(GOOD)
    Path("bad.bot").write_text("victory_pionts\n+ me.hand.wheat")


def test_version():
    assert run("--version").stdout == f"catanbot {metadata.version('catanbot')}\n"


@pytest.mark.parametrize("arguments", [["check"], ["eval", "good.bot"], ["check", "good.bot", "--fast"], ["win"]])
def test_wrong_usage(arguments):
    assert "Usage:" in run(*arguments, status=2).stderr


def test_check_gives_the_hash_and_steps():
    bot = catanbot.compile_bot(GOOD)
    assert run("check", "good.bot").stdout == f"good.bot: ok, at most {bot.max_steps:,} steps, hash {bot.hash}\n"
    accepted = [{"file": "good.bot", "hash": bot.hash, "max_steps": bot.max_steps, "warnings": []}]
    assert run_json("check", "good.bot") == {"accepted": accepted, "refused": [], "not_taken": [], "copies": []}


def test_check_goes_on_past_a_refusal_and_shows_them_all():
    result = run("check", "bad.bot", "gone.bot", "good.bot", "starter", status=1)
    assert [line.partition(",")[0] for line in result.stdout.splitlines()] == ["good.bot: ok", "starter: ok"]
    for place in ("bad.bot:1:1: unknown_name", "bad.bot:2:11: unknown_name", "gone.bot: no such file"):
        assert place in result.stderr


@pytest.mark.parametrize("command", [["check"], ["compile"], ["eval", POSITION], ["play", "house"]])
def test_every_command_gives_refusals_as_json(command):
    [refusal] = run_json(command[0], "bad.bot", *command[1:], status=1)["refused"]
    assert (refusal["file"], refusal["code"], refusal["offset"]) == ("bad.bot", "unknown_name", 0)
    assert [(error["line"], error["column"]) for error in refusal["errors"]] == [(1, 1), (2, 11)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bot_saved_on_windows_is_the_same_bot(encoding):
    Path("saved.bot").write_text(GOOD, encoding=encoding, newline="\r\n")
    assert run_json("compile", "saved.bot")["hash"] == catanbot.compile_bot(GOOD).hash
    assert catanbot.load_bot(Path("saved.bot")) is catanbot.compile_bot(GOOD)


def test_a_folder_is_not_a_bot():
    assert "it is a folder" in run("compile", ".", status=1).stderr


def test_check_takes_a_folder_for_the_bots_in_it():
    found = run_json("check", ".", status=1)
    assert [[each["file"] for each in found[side]] for side in ("accepted", "refused")] == [["good.bot"], ["bad.bot"]]


def test_a_level_stands_for_its_bot():
    assert run_json("compile", "level5")["hash"] == run_json("compile", catanbot.level_for(5))["hash"]


@pytest.mark.parametrize(("bot", "complaint"), [("house", "no formula"), ("good.bot:depth=2", "name good.bot alone")])
def test_a_player_where_a_formula_is_needed(bot, complaint):
    assert complaint in run("check", bot, status=1).stderr


def test_a_player_without_its_suffix_points_to_the_file():
    assert "this folder has 'good.bot'" in run("play", "good", "house", status=2).stderr


def test_a_huge_file_is_refused_without_being_opened(monkeypatch):
    with Path("huge.bot").open("wb") as file:
        file.truncate(2_000_000)
    monkeypatch.setattr("catanbot.support.files.Path.open", None)
    assert "too big" in run("check", "huge.bot", status=1).stderr


def test_a_huge_stream_is_refused():
    assert "too big" in run("check", "-", stdin=b" " * 2_000_000, status=1).stderr


def test_a_bot_that_is_merely_long_gets_the_compilers_refusal():
    assert run_json("check", "-", stdin="1+" * 9000, status=1)["refused"][0]["code"] == "too_long"


def test_a_file_name_cannot_control_the_terminal():
    assert run("check", "\x1b[2J[bold].bot", status=1).stderr.startswith("<U+001B>[2J[bold].bot: ")


def test_compile_shows_the_python():
    optimised, plain = run("compile", "good.bot").stdout, run("compile", "good.bot", "--no-optimise").stdout
    assert optimised.rstrip() == catanbot.compile_bot(GOOD).source.rstrip()
    assert plain.rstrip() == catanbot.compile_bot(GOOD, optimise=False).source.rstrip()
    assert plain != optimised


def test_eval_scores_every_seat_or_one():
    view, bot = catanbot.View.from_json(POSITION.read_bytes()), catanbot.compile_bot(GOOD)
    results = [bot.evaluate(view, seat) for seat in range(len(view.seats))]
    scores = [{"seat": seat, "value": result.value, "steps": result.steps} for seat, result in enumerate(results)]
    expected = {"hash": bot.hash, "seen_from": view.seat, "scores": scores, "warnings": []}
    assert run_json("eval", "good.bot", POSITION) == expected
    assert run_json("eval", "good.bot", POSITION, "--seat", 0)["scores"] == scores[:1]
    rows = run("eval", "good.bot", POSITION).stdout.splitlines()[1:]
    assert [float(row.split()[-2]) for row in rows] == [result.value for result in results]


@pytest.mark.parametrize("seat", [-1, 6])
def test_eval_refuses_a_seat_that_is_not_there(seat):
    assert "there is no seat" in run("eval", "good.bot", POSITION, "--seat", seat, status=2).stderr


def test_eval_names_the_file_and_field_at_fault():
    Path("odd.json").write_text(json.dumps(json.loads(POSITION.read_bytes()) | {"robber": 99}))
    assert run("eval", "good.bot", "odd.json", status=1).stderr.startswith("odd.json: robber: ")
