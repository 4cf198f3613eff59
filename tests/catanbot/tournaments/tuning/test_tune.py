import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

import catanbot
from catanbot.tournaments.tuning import search
from tests.catanbot.tournaments.running import contents, sql
from tests.support.cli import run, run_json

POOR = "# Income is a bad thing?\r\nscore: 100 * victory_points\r\n     - 5 * cards_per_roll\r\n"
TINY = {"generations": 3, "population": 4, "games": 2, "check_games": 4, "seed": 1, "target": 3, "max_turns": 12}
TINY_OPTIONS = [word for name, value in TINY.items() for word in (f"--{name.replace('_', '-')}", value)]


@pytest.fixture(autouse=True)
def poor_bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("poor.bot").write_bytes(POOR.encode())


@pytest.mark.slow
def test_a_poor_bot_comes_to_beat_its_original_on_fresh_seeds():
    budget = {"generations": 12, "population": 16, "check_games": 48}
    tuning = catanbot.tune("poor.bot", seed=1, max_offers=0, max_turns=400, workers=1, out="games.db", **budget)
    checks = [tuning, *tuning.other_checks]
    assert [(check.seats, check.games) for check in checks] == [(2, 48), (3, 48), (4, 48)]
    assert all(check.gain.low == pytest.approx(check.win_rate.low - 1 / check.seats) for check in checks)
    assert all(check.gain.low > 0 for check in checks)
    points, income = (change.new for change in tuning.changes)
    assert tuning.text == POOR.replace("100", f"{points:g}").replace("- 5", f"+ {income:g}")
    assert tuning.curve[-1].over_par > tuning.curve[0].over_par
    assert tuning.curve[-1].games == tuning.search_games
    assert [len(run_json("replay", "games.db", "--game", game)["players"]) for game in (1, 3, 6)] == [2, 3, 4]


def test_the_check_plays_no_seed_of_the_search(monkeypatch):
    seeds, play = [], search.Search._play

    def spying(self, pairs, trials, fixtures):
        seeds.extend(fixture.seed for fixture in fixtures)
        return play(self, pairs, trials, fixtures)

    monkeypatch.setattr(search.Search, "_play", spying)
    catanbot.tune("poor.bot", out="games.db", workers=1, **TINY)
    checked = [int(seed) for (seed,) in sql("games.db", "SELECT seed FROM rotations")]
    assert len(set(checked)) == len(checked) == 5
    assert seeds
    assert set(seeds).isdisjoint(checked)


@pytest.mark.slow
@pytest.mark.parametrize("reports", [4, 12, 16], ids=["in the fit", "in the search", "in the check"])
def test_a_resumed_run_ends_as_an_unbroken_one(reports):
    def interrupt(progress):
        before.append(progress)
        if len(before) > reports:
            raise KeyboardInterrupt

    before, after, settings = [], [], TINY | {"fit": 20, "seats": [2, 3], "against": "house"}
    with ThreadPoolExecutor(2) as executor:
        unbroken = catanbot.tune("starter", out="unbroken.db", executor=executor, **settings)
    with pytest.raises(KeyboardInterrupt):
        catanbot.tune("starter", out="broken.db", workers=1, progress=interrupt, **settings)
    resumed = catanbot.tune("starter", out="broken.db", workers=1, progress=after.append, **settings | {"seed": None})
    assert after[0].stored_games == before[-1].games
    assert after[-1].games == after[-1].most_games == resumed.search_games + 20
    assert resumed == unbroken
    assert contents("broken.db") == contents("unbroken.db")


@pytest.mark.slow
def test_both_engines_find_the_same_numbers():
    settings = TINY | {"fit": 20, "seats": [2, 3], "target": 4, "max_turns": 60, "workers": 1}
    native, python = (catanbot.tune("counter", engine=engine, **settings) for engine in ("native", "python"))
    assert native == python
    assert all(change.old != change.new for change in native.changes)


def test_a_time_budget_says_how_to_repeat_it(monkeypatch):
    monkeypatch.setattr(search, "time", SimpleNamespace(monotonic=count(0.0).__next__))  # a generation takes a second
    options = ["tune", "poor.bot", "--workers", 1, "--overwrite", *TINY_OPTIONS[2:]]
    shown = run(*options, "--minutes", 0.2, "--out", "timed.db").stdout
    flags, timed = re.search(r"give (.*) in place of --minutes", shown)[1].split(), Path("poor.tuned.bot").read_bytes()
    assert 6 <= int(flags[1]) < 12, "some of the time is kept for the check"
    assert run(*options, *flags).stdout == re.sub("To repeat.*\n", "", shown)
    assert Path("poor.tuned.bot").read_bytes() == timed
    assert run(*options, "--minutes", 0.2, "--out", "timed.db", "--check-games", 2).stdout.count(" ".join(flags)) == 1


def test_a_preset_gives_the_table_size():
    tuning = catanbot.tune("poor.bot", rules="duel", workers=1, **TINY | {"generations": 1})
    assert (tuning.seats, tuning.other_checks) == (2, ())


def test_marks_are_pointed_out_before_the_search():
    Path("poor.bot").write_text("100 * victory_points\n + 5 * cards_per_roll  # @tune")
    assert "1 number on the lines marked @tune" in run("tune", "poor.bot", "--workers", 1, *TINY_OPTIONS).stderr


def test_candidates_play_at_the_bots_depth_and_a_changed_bot_does_not_resume(monkeypatch):
    depths, build = set(), catanbot.Bot.__init__
    monkeypatch.setattr(
        catanbot.Bot, "__init__", lambda *given, **named: depths.add(given[3]) or build(*given, **named)
    )
    catanbot.tune("poor.bot:depth=2", out="games.db", workers=1, **TINY | {"generations": 1})
    assert depths == {2}
    Path("poor.bot").write_text("2 * victory_points")
    with pytest.raises(catanbot.BadFile, match="has changed"):
        catanbot.tune("poor.bot:depth=2", out="games.db", workers=1, **TINY | {"generations": 1})


@pytest.mark.slow
def test_the_command_writes_a_new_file_and_replaces_one_only_when_asked():
    tuning = json.loads(run("tune", "poor.bot", "--json", "--workers", 1, *TINY_OPTIONS).stdout)
    assert Path("poor.tuned.bot").read_bytes() == tuning["text"].encode()
    assert "--overwrite" in run("tune", "poor.bot", status=1).stderr
    assert "--overwrite" in run("tune", "poor.bot", "--write", "poor.bot", status=1).stderr
    assert Path("poor.bot").read_bytes() == POOR.encode()
    shown = run("tune", "poor.bot", "--write", "poor.bot", "--overwrite", "--workers", 1, *TINY_OPTIONS).stdout
    assert tuning["sentence"] in shown
    assert Path("poor.bot").read_bytes() == tuning["text"].encode()


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (("house",), 2, "not a formula"),
        (("gone/mine.bot",), 1, "no such file"),
        ((".",), 1, "folder"),
        (("poor.bot", "--spread", 0), 2, "spread"),
        (("poor.bot", "--minutes", 0), 2, "minutes must be above 0"),
        (("poor.bot", "--minutes", "nan"), 2, "minutes must be above 0"),
        (("poor.bot", "--generations", 0), 2, "generations must be"),
        (("poor.bot", "--against", "nobody"), 2, "no player named"),
        (("poor.bot", "--against", "tests.catanbot.players.strangers:Crashing", "--workers", 1), 1, "KeyError"),
        (("poor.bot", "--write", "same", "--out", "same"), 2, "a file each"),
        (("poor.bot", "--write", "better"), 2, "ends in .bot"),
        (("poor.bot", "--out", "better.bot"), 2, "tune --write"),
    ],
)
def test_mistakes_get_a_message_and_leave_no_file(arguments, status, complaint):
    assert complaint in run("tune", *arguments, status=status).stderr
    assert list(Path().iterdir()) == [Path("poor.bot")]
