import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

import catanbot
from tests.catanbot.tournaments.running import command, short_tournament, sql
from tests.support.cli import run, run_json


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_it_prints_the_seed_and_standings_and_says_when_it_rounds_up():
    result = run(*command(None, games=5))
    assert result.stdout.startswith("seed 5\n")
    assert "6 games of 2 seats in 3 rotations" in result.stdout
    assert "playing 6 games, not 5" in result.stderr
    assert not list(Path().iterdir())


def test_python_and_the_command_agree():
    results = short_tournament(games=4, field=True)
    assert run_json(*command(None, games=4), "--field") == json.loads(results.to_json())
    assert [standing.games for standing in results.summary.players] == [4, 2, 2]


@pytest.mark.parametrize(("players", "seats"), [(2, 2), (3, 3), (6, 4)])
def test_by_default_there_is_a_seat_each_up_to_four(players, seats):
    assert short_tournament(players=["random"] * players, games=1, seats=None, max_turns=1).summary.seats == seats


def test_names_stay_text_and_repeating_a_command_writes_its_reports_again():
    names = ["=cmd|' x'!A1", "<script>", "[red]\x1b[2J'); DROP TABLE run;--"]
    Path("bots").mkdir()
    for name in names:
        Path("bots", f"{name}.bot").write_text("victory_points")
    arguments = command("runs/a.db", ["bots"], games=3, seats=3, max_turns=3, csv="a.csv", html="pages/a.html")
    run(*arguments)
    Path("a.csv").write_text(Path("a.csv").read_text(encoding="utf-8").splitlines()[0] + "\n")
    result = run(*arguments)
    assert "resuming: 3 of 3" in result.stderr
    assert "\x1b" not in result.output
    assert "<script>" not in Path("pages/a.html").read_text(encoding="utf-8")
    assert f"'{names[0]}" in [row[0] for row in csv.reader(Path("a.csv").read_text(encoding="utf-8").splitlines())]
    assert {label for (label,) in sql("runs/a.db", "SELECT label FROM players")} == set(names)


def test_a_report_under_any_name_replaces_an_empty_file_or_itself():
    Path("table").touch()
    for _ in range(2):
        run(*command(None, games=2, max_turns=1, csv="table", html="page"))
    assert "house" in Path("table").read_text(encoding="utf-8")


def test_a_stored_tournament_is_reported_from_its_file_after_its_bots_have_gone():
    Path("mine.bot").write_text("victory_points")
    played = short_tournament("a.db", ["mine.bot", "house"], games=4, field=True)
    Path("mine.bot").unlink()
    before = Path("a.db").read_bytes()
    assert catanbot.tournament("a.db") == played
    assert run("tournament", "a.db", "--json", "--csv", "a.csv").stdout == played.to_json() + "\n"
    assert Path("a.csv").read_text(encoding="utf-8") == played.to_csv()
    assert run("tournament", "a.db").stdout.startswith("seed 5\n")
    assert "give no settings" in run("tournament", "a.db", "--games", 8, status=2).stderr
    assert Path("a.db").read_bytes() == before


def test_a_comparisons_file_is_not_reported_as_a_tournament():
    catanbot.compare("random", "random", games=2, max_turns=1, workers=1, out="a.db")
    assert "made by compare" in run("tournament", "a.db", status=1).stderr


def test_it_says_when_some_players_have_not_played():
    assert "1 of the 3 players sat in none" in run(*command(None, games=2, max_turns=1)).stdout
    assert "sat in none" not in run(*command(None, games=4, max_turns=1)).stdout


def test_all_refusals_come_before_any_file_is_made():
    Path("a.bot").write_text("1 +")
    refused = run_json(*command("a.db", ["a.bot", "b.bot", "hose", "house"]), status=1)["refused"]
    assert [problem["file"] for problem in refused] == ["a.bot", "b.bot", "hose"]
    assert not Path("a.db").exists()


@pytest.mark.parametrize(
    ("changes", "status", "reason"),
    [
        ({"players": ["house"]}, 2, "at least 2 players"),
        ({"players": ["house", "starter:think_longer=true"]}, 2, "think_longer is not allowed"),
        ({"scheduler": "unused"}, 2, "brings its own workers"),
        ({"target": 2**63}, 2, "at most"),
        ({"csv": "a.db"}, 2, "a file of their own"),
        ({"html": "mine.bot"}, 1, "not a report"),
        ({"players": ["mine.txt", "house"], "csv": "mine.txt"}, 1, "not a report"),
        ({"html": "game.json"}, 1, "not a report"),
        ({"csv": "old.db"}, 1, "not a report"),
        ({"csv": "."}, 1, "not a report"),
        ({"out": "."}, 1, "it is a folder"),
        ({"out": "mine.bot/a.db"}, 1, "where a folder is needed"),
    ],
)
def test_mistakes_are_named_before_any_game(changes, status, reason):
    for name in "mine.bot", "mine.txt", "game.json":
        Path(name).write_text("1")
    sql("old.db", "CREATE TABLE games (game)")
    assert reason in run(*command(**{"out": "a.db"} | changes), status=status).stderr
    assert not Path("a.db").exists()


@pytest.mark.parametrize("changes", [{"games": 0}, {"seats": 7}, {"workers": 0}, {"seed": "1"}, {"max_turns": 0}])
def test_python_refuses_wrong_arguments(changes):
    with pytest.raises(ValueError, match=next(iter(changes))):
        short_tournament(**changes)


def test_a_stored_game_can_be_replayed_and_drawn():
    run(*command("a.db", games=4))
    record = catanbot.Record.from_json(run("replay", "a.db", "--game", 4, "--json").stdout)
    assert [(record.result.winner,)] == sql("a.db", "SELECT winner FROM games WHERE game = 4")
    view = record.replay(9).view(1)
    assert run("replay", "a.db", "--game", 4, "--ply", 9, "--seat", 1).stdout == view.to_json() + "\n"
    assert run_json("show", "a.db", "--game", 4, "--ply", 9, "--seat", 1)["svg"] == view.to_svg()
    assert "it holds 4 games; name one with --game" in run("replay", "a.db", status=1).stderr
    for missing in 0, 5, 10**30:
        assert "its games run from 1 to 4" in run("replay", "a.db", "--game", missing, status=1).stderr
    assert "no such file" in run("replay", "gone.db", "--game", 1, status=1).stderr
    assert not Path("gone.db").exists()


def test_an_agent_that_never_moves_gets_no_points_and_loses_every_game_to_its_rival():
    agent = "--agent", "broken=false"
    rival, broken = run_json(*command(None, ["novice", "broken"], games=2), *agent)["players"]
    assert (rival["win_rate"]["wins"], rival["win_rate"]["games"]) == (2, 2)
    assert (broken["win_rate"]["value"], broken["style"], broken["decisions"]) == (0, None, 0)
    played = run_json("play", "novice", "broken", "--games", 2, "--target", 4, *agent)
    assert [(each["wins"], each["points"] > 0) for each in played["players"]] == [(2, True), (0, False)]
    assert (played["forfeited"], played["players"][1]["decisions"]) == (2, 0)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a semaphore is not a file")
def test_workers_that_cannot_start_get_the_usual_refusal():
    limited = "sh", "-c", 'ulimit -f 0; exec "$@"', "sh", sys.executable, "-m", "catanbot"
    result = subprocess.run([*limited, *command(None, workers=2), "--json"], capture_output=True, check=False)
    (refusal,) = json.loads(result.stdout)["refused"]
    assert (result.returncode, refusal["code"]) == (1, "bad_worker")
    assert "cannot be started: file too large" in refusal["message"]


def test_progress_is_reported_from_python(tmp_path):
    reports, settings = [], {"seed": 1, "workers": 1, "target": 3, "out": tmp_path / "games.db"}
    catanbot.tournament(["house", "random"], games=2, **settings)
    catanbot.tournament(["house", "random"], games=3, progress=reports.append, **settings)
    assert [report.games for report in reports] == [0, 2, 4]
    assert {(report.seed, report.stored_games, report.most_games) for report in reports} == {(1, 2, 4)}
