import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

import catanbot
from catanbot.tournaments.tuning.search import WeightSearch
from catanbot.tournaments.tuning.tuner import _fitness
from tests.catanbot.stats.simulated import rotation
from tests.catanbot.tournaments.running import contents, sql
from tests.support.cli import run

POOR = "# Income is a bad thing?\r\nscore: 100 * victory_points\r\n     - 5 * cards_per_roll\r\n"
TINY = {"generations": 3, "population": 4, "games": 2, "check_games": 4, "seed": 1, "target": 3, "max_turns": 12}
TINY_OPTIONS = [word for name, value in TINY.items() for word in (f"--{name.replace('_', '-')}", value)]


@pytest.fixture(autouse=True)
def poor_bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("poor.bot").write_bytes(POOR.encode())


@pytest.mark.slow
def test_a_poor_bot_comes_to_beat_its_original_on_fresh_seeds():
    budget = {"generations": 5, "population": 8, "games": 2, "check_games": 20}
    tuning = catanbot.tune("poor.bot", seed=1, max_offers=0, max_turns=400, workers=1, out="games.db", **budget)
    assert tuning.win_rate.low > 0.5
    assert tuning.gain.low == pytest.approx(tuning.win_rate.low - 0.5)
    points, income = (change.new for change in tuning.changes)
    assert tuning.text == POOR.replace("100", f"{points:g}").replace("- 5", f"+ {income:g}")
    seeds = [seed for (seed,) in sql("games.db", "SELECT seed FROM rotations ORDER BY rotation")]
    assert [len(set(seeds[first : first + 8])) for first in range(0, 40, 8)] == [1] * 5
    assert len(set(seeds)) == 5 + 10


@pytest.mark.slow
@pytest.mark.parametrize("games", [12, 26], ids=["in the search", "in the check"])
def test_a_resumed_run_ends_as_an_unbroken_one(games):
    def interrupt(progress):
        if progress.games == games:
            raise KeyboardInterrupt

    with ThreadPoolExecutor(2) as executor:
        unbroken = catanbot.tune("starter", against=["house"], out="unbroken.db", executor=executor, **TINY)
    with pytest.raises(KeyboardInterrupt):
        catanbot.tune("starter", against=["house"], out="broken.db", workers=1, progress=interrupt, **TINY)
    reports, unseeded = [], TINY | {"seed": None}
    resumed = catanbot.tune("starter", against="house", out="broken.db", workers=1, progress=reports.append, **unseeded)
    assert (reports[0].stored_games, reports[-1].games, reports[-1].most_games) == (games, 32, 32)
    assert resumed == unbroken
    assert contents("broken.db") == contents("unbroken.db")


def test_candidates_play_at_the_bots_depth_and_a_changed_bot_does_not_resume():
    catanbot.tune("poor.bot:depth=2", out="games.db", workers=1, **TINY | {"generations": 1})
    assert {json.loads(settings)["depth"] for (settings,) in sql("games.db", "SELECT settings FROM players")} == {2}
    Path("poor.bot").write_text("2 * victory_points")
    with pytest.raises(catanbot.BadFile, match="has changed"):
        catanbot.tune("poor.bot:depth=2", out="games.db", workers=1, **TINY | {"generations": 1})


@pytest.mark.parametrize(("start", "goal"), [([1.0], [30.0]), ([0.0, 5.0, -2.0], [4.0, -1.0, -20.0])])
def test_the_search_crosses_zero_and_leaves_no_trace(start, goal, capsys):
    state = np.random.get_state()[1].copy()
    search = WeightSearch(start, population=10, spread=0.8, seed=1)
    for _ in range(60):
        search.tell([-float(np.sum(np.subtract(values, goal) ** 2)) for values in search.ask()])
    assert search.best() == pytest.approx(goal, abs=0.1)
    assert (np.random.get_state()[1] == state).all()
    assert capsys.readouterr() == ("", "")
    assert list(Path().iterdir()) == [Path("poor.bot")]


def test_a_candidate_gains_no_fitness_by_stalling_a_lost_game():
    stalled = rotation([0, 1], [None])
    own, rival = stalled.games[0].seats
    lost = replace(stalled, games=(replace(stalled.games[0], winner=1, seats=(own, replace(rival, points=10))),))
    assert _fitness([stalled], 0, target=10) == _fitness([lost], 0, target=10) < 0


def test_a_weight_that_makes_no_difference_does_not_run_away():
    noise, search = np.random.default_rng(1), WeightSearch([10.0] * 4, population=16, spread=0.8, seed=1)
    for _ in range(60):
        search.tell([noise.normal() + 3 * (values[0] > 20) for values in search.ask()])
    decisive, *idle = search.best()
    assert 20 < decisive < 1000
    assert max(map(abs, idle)) < 1000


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
