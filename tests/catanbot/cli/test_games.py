"""`play` and `replay`."""

import json
from pathlib import Path

import pytest

import catanbot
from catanbot.support.atomic_write import write_file
from catanbot.support.files import BadFile
from catanbot.tournaments.series import Series
from tests.support.cli import run, run_json
from tests.support.games import random_game

QUICK = ("play", "house", "random", "--target", 4, "--seed", 1)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def record():
    run(*QUICK, "--record", "game.json")
    return read_record("game.json")


def read_record(path):
    return catanbot.Record.from_json(Path(path).read_bytes())


def files_here():
    return sorted(path.as_posix() for path in Path().rglob("*") if path.is_file())


def test_play_prints_its_seed_and_a_row_for_each_player():
    lines = run(*QUICK, "--games", 4).stdout.splitlines()
    assert lines[:2] == ["seed 1", "rules: target 4"]
    assert [line.split()[:3] for line in lines[3:5]] == [["house", "4", "100.0%"], ["random", "0", "0.0%"]]
    assert lines[5].startswith("4 games, 0 unfinished")


def test_the_seed_it_picks_plays_the_same_games_again():
    first = run_json("play", "house", "house", "--target", 4, "--games", 2)
    assert run_json("play", "house", "house", "--target", 4, "--games", 2, "--seed", first["seed"]) == first


def test_steps_are_reported_for_bots_alone():
    arguments = ("play", "starter", "house", "--max-turns", 6, "--seed", 0)
    results = run_json(*arguments)
    bot, house = results["players"]
    assert (results["seed"], results["unfinished"], results["turns"]) == ("0", 1, 6)
    assert bot["steps"] > 250 * bot["decisions"] > 0
    assert (bot["out_of_steps"], house["steps"]) == (0, 0)
    assert f"{bot['steps'] // bot['decisions']:,}" in run(*arguments).stdout


def test_players_are_repeated_to_fill_the_seats_and_the_settings_reach_the_game():
    run(*QUICK, "--seats", 5, "--max-offers", 0, "--max-turns", 3, "--record", "game.json")
    written = json.loads(Path("game.json").read_bytes())
    assert written["players"] == ["house #1", "random #1", "house #2", "random #2", "house #3"]
    assert written["settings"] == {"seats": 5, "target": 4, "max_offers": 0, "max_turns": 3}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["house"], "at least 2 players"),
        (["house"] * 7, "do not fit 6 seats"),
        (["house"] * 3 + ["--seats", 2], "do not fit 2 seats"),
        (["house", "--seats", 7], "--seats"),
        (["house", "hous"], "did you mean 'house'"),
        (["house", "starter:depht=2"], "not a setting"),
        (["house", "house", "--games", 0], "--games"),
        (["house", "house", "--target", 2], "--target"),
        (["house", "house", "--max-turns", 2**70], "max_turns"),
        (["house", "house", "--seed", "lucky"], "--seed"),
        (["house", "house", "--games", 2, "--record", "all.json"], "folder"),
        (["house", "house", "--record", ""], "empty"),
    ],
)
def test_wrong_usage_of_play(arguments, complaint):
    assert complaint in run("play", *arguments, status=2).stderr


def test_every_bad_bot_is_reported_before_play():
    Path("bad.bot").write_text("1 +")
    refused = run_json("play", "bad.bot", "house", "gone.bot", "bad.bot", status=1)["refused"]
    assert [(each["file"], each["code"]) for each in refused] == [("bad.bot", "syntax"), ("gone.bot", "bad_file")]


def test_several_games_go_to_a_folder_with_the_seats_rotating():
    run(*QUICK, "--games", 2, "--record", "runs/first")
    assert files_here() == ["runs/first/game-1.json", "runs/first/game-2.json"]
    assert [read_record(path).players for path in files_here()] == [("house", "random"), ("random", "house")]


@pytest.mark.parametrize(
    ("taken", "arguments"),
    [
        ("game.json", ["--record", "game.json"]),
        ("runs/game-07.json", ["--record", "runs", "--games", 2]),
        ("runs", ["--record", "runs", "--games", 2]),
        ("runs", ["--record", "runs/deeper/game.json"]),
    ],
)
def test_a_place_that_is_taken_is_refused_before_play(taken, arguments, monkeypatch):
    Path(taken).parent.mkdir(exist_ok=True)
    Path(taken).write_text("precious")
    monkeypatch.setattr(Series, "play", None)
    run(*QUICK, *arguments, status=1)
    assert (files_here(), Path(taken).read_text()) == ([taken], "precious")


@pytest.mark.parametrize("has_links", [True, False])
def test_a_file_that_appears_during_play_is_not_overwritten(has_links, monkeypatch):
    def no_links(*_):
        raise PermissionError

    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", no_links)
    write_file(Path("game.json"), "first")
    with pytest.raises(BadFile, match="already exists"):
        write_file(Path("game.json"), "second")
    assert (files_here(), Path("game.json").read_text()) == (["game.json"], "first")


def test_a_full_disk_leaves_no_part_of_a_record(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert run(*QUICK, "--record", "game.json", status=1).stderr == "game.json: no space left on device\n"
    assert files_here() == []


def test_replay_tells_every_move_and_the_result(record):
    lines = run("replay", "game.json").stdout.splitlines()
    told = [line.strip().split(";")[0] for line in lines if line.startswith(" ")]
    assert told == [f"{event.ply}  {event}" for event in record.events]
    assert (lines[0], lines[9]) == ("Opening", "Turn 1: seat 0 (house)")
    assert lines[7].endswith(f"; seat 0 gets {record.replay(7).view(0).hand}")
    assert lines[-1] == f"seat 0 (house) won after {len(record.events)} decisions"
    assert run_json("replay", "game.json") == json.loads(record.to_json())


@pytest.mark.parametrize(
    ("game", "ending"),
    [(random_game(2, 0, max_turns=2), "unfinished after 2 turns"), (catanbot.Game(), "still in play")],
)
def test_replay_of_a_game_without_a_winner(game, ending):
    assert ending in run("replay", "-", stdin=game.record().to_json()).stdout


def test_a_view_from_a_record_can_be_scored(record):
    game = record.replay(10)
    shown = run("replay", "game.json", "--ply", 10, "--seat", 1).stdout
    assert catanbot.View.from_json(shown) == game.view(1)
    assert catanbot.View.from_json(run("replay", "game.json", "--ply", 10).stdout) == game.view(game.to_act)
    assert run_json("eval", "starter", "-", stdin=shown)["seen_from"] == 1


@pytest.mark.usefixtures("record")
@pytest.mark.parametrize("arguments", [["--ply", -1], ["--ply", 10**6], ["--ply", 0, "--seat", 2], ["--seat", 0]])
def test_wrong_usage_of_replay(arguments):
    assert arguments[-2] in run("replay", "game.json", *arguments, status=2).stderr


def test_a_doctored_record_is_refused(record):
    doctored = json.loads(record.to_json())
    doctored["moves"][2]["move"] = doctored["moves"][0]["move"]
    assert "moves[2]" in run("replay", "-", stdin=json.dumps(doctored), status=1).stderr


def test_names_in_a_record_stay_text():
    record = random_game(2, 0, max_turns=2).record(["[bold]x[/] :smile:", "\x1b[2J\nTurn 9"])
    shown = run("replay", "-", stdin=record.to_json()).stdout
    assert shown.count("[bold]x[/] :smile:") == shown.count("<U+001B>[2J<U+000A>Turn 9") == 2


def test_the_games_finished_before_ctrl_c_are_kept_and_reported(monkeypatch):
    play = Series.play

    def interrupted_in_the_third(series, number):
        if number == 2:
            raise KeyboardInterrupt
        return play(series, number)

    monkeypatch.setattr(Series, "play", interrupted_in_the_third)
    results = run_json(*QUICK, "--games", 10, "--record", "runs", status=130)
    assert (results["games"], results["interrupted"]) == (2, True)
    assert files_here() == ["runs/game-01.json", "runs/game-02.json"]
