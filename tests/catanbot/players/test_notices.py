from pathlib import Path

import pytest

import catanbot
from catanbot.tournaments.entrants import entrants_from
from tests.support.cli import run, start

RUN = "--games 2 --max-turns 1 --workers 1"


@pytest.fixture(autouse=True)
def in_a_folder_with_an_idle_let(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("idle.bot").write_text("let idle = 1; 2 * victory_points")


@pytest.mark.parametrize(
    "command",
    [
        "play idle.bot idle.bot:depth=2 --seats 4 --max-turns 1",
        f"why idle.bot {Path(__file__).parents[1] / 'samples' / 'record-format1.json'} --ply 0",
        f"tournament . idle.bot {RUN}",
        f"compare idle.bot idle.bot --control {RUN}",
        f"tune idle.bot --generations 1 --population 4 --check-games 2 {RUN}",
        pytest.param("arena idle.bot --games 1 --workers 1", marks=pytest.mark.slow),
    ],
    ids=lambda command: command.split()[0],
)
def test_each_command_warns_once(command):
    assert run(*command.split()).stderr.count("idle.bot:1:5: warning: The let idle is never used.") == 1


@pytest.mark.slow
def test_a_warning_goes_to_standard_error_and_workers_do_not_repeat_it():
    out, errors = start("tournament", "idle.bot", "house", "--games", 4, "--max-turns", 1, "--workers", 2).communicate()
    assert (out.count(b"never used"), errors.count(b"never used")) == (0, 1)


@pytest.mark.parametrize("command", ["play --max-turns 1", f"tournament {RUN}", f"compare {RUN}"])
@pytest.mark.parametrize(
    ("local", "message"),
    [
        ("novice", "not the file novice here; for that, write ./novice"),
        ("novice.bot", "not the file novice.bot here; for that, write ./novice.bot"),
        ("novice/a.bot", "not the folder novice/ here; for that, write ./novice"),
    ],
)
def test_a_shipped_name_does_not_hide_a_local_bot_in_silence(command, local, message):
    Path(local).parent.mkdir(exist_ok=True)
    Path(local).write_text("victory_points")
    assert run(*command.split(), "novice:depth=2", "novice").stderr == f"novice is the shipped player, {message}\n"


def test_check_says_so_too():
    Path("novice").write_text("victory_points")
    assert "novice is the shipped player, not the file novice" in run("check", "novice").stderr


def test_python_logs_the_same_warning(caplog):
    entrants_from([catanbot.load_bot("idle.bot"), "house"])
    assert caplog.text.count("warning: The let idle is never used.") == 1


def test_nothing_is_said_of_a_folder_without_bots_or_of_a_file_that_plays_too(caplog):
    Path("house").mkdir()
    Path("novice.bot").write_text("victory_points")
    entrants_from(["house", "novice", "novice.bot"])
    assert caplog.messages == []


def test_a_path_object_means_the_file(caplog):
    Path("novice").write_text("victory_points")
    assert [entrant.spec.text for entrant in entrants_from([Path("./novice")])] == ["victory_points"]
    assert caplog.messages == []
