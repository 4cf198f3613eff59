import json
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import fmean

import pytest

import catanbot
from catanbot.stats.score import Score
from catanbot.stats.sequential import SequentialTest
from tests.catanbot.stats.simulated import sequential_trial
from tests.catanbot.tournaments.running import sql
from tests.support.cli import run, run_json

SHORT = {"seed": 1, "target": 4, "max_offers": 0, "workers": 1}
SHORT_OPTIONS = "--seed", 1, "--target", 4, "--max-offers", 0, "--workers", 1


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "luck"), [(2, 0), (3, 0.5), (4, 1)])
def test_equal_bots_are_called_different_no_more_often_than_stated(seats, luck):
    generator = Random(1)
    tests = [sequential_trial(generator, 0, seats, luck, cap=100 * seats, error_rate=0.2)[0] for _ in range(150)]
    assert 0 < fmean(test.verdict() != "undecided" for test in tests) <= 0.2


def test_the_error_rate_holds_exactly_over_every_way_that_60_rotations_can_go():
    """At the worst, where a rotation is one coin toss. `alive` holds the odds of each score, not yet stopped."""
    alive = {0: 1.0}
    for played in range(1, 61):
        reached = {won: (alive.get(won, 0) + alive.get(won - 1, 0)) / 2 for won in range(played + 1)}
        alive = {won: chance for won, chance in reached.items() if after(won, played - won).verdict() == "undecided"}
    assert 0.01 < 1 - sum(alive.values()) <= 0.05


def after(won, lost):
    test = SequentialTest(0.5, 2, 0.05)
    for wins in [2] * won + [0] * lost:
        test.add(Score(wins, 2))
    return test


@pytest.mark.parametrize(("edge", "verdict"), [(0.1, "better"), (-0.1, "worse")])
def test_a_real_edge_is_found_well_before_the_cap_with_an_interval_that_holds(edge, verdict):
    generator = Random(2)
    tests, games = zip(*(sequential_trial(generator, edge, 2, 0, cap=1000) for _ in range(60)), strict=True)
    assert fmean(test.verdict() == verdict for test in tests) >= 0.95
    assert fmean(games) < 400
    rates = [test.rate() for test in tests]
    assert fmean(rate.low <= 0.5 + edge <= rate.high for rate in rates) >= 0.95
    assert [not rate.low <= 0.5 <= rate.high for rate in rates] == [test.verdict() != "undecided" for test in tests]


def test_it_stops_once_clear_and_the_control_plays_the_same_seeds(tmp_path):
    found = catanbot.compare("house", "random", control=True, out=tmp_path / "games.db", **SHORT)
    assert (found.verdict, found.stopped, found.control.verdict) == ("better", "clear", "undecided")
    assert found.games == found.control.games < 60
    assert str(found).startswith("house is better than random.")
    seeds = sql(tmp_path / "games.db", "SELECT seed FROM rotations ORDER BY rotation")
    assert seeds[::2] == seeds[1::2]
    assert len(set(seeds)) == found.games / 2


@pytest.mark.slow
def test_any_executor_stops_at_the_same_rotation():
    with ThreadPoolExecutor(3) as executor:
        threaded = catanbot.compare("random", "house", seats=3, executor=executor, **SHORT | {"workers": 3})
    assert threaded == catanbot.compare("random", "house", seats=3, **SHORT)
    assert (threaded.verdict, threaded.par) == ("worse", 1 / 3)


def test_a_higher_cap_carries_on_to_the_result_of_an_unbroken_run(tmp_path):
    first = catanbot.compare("house", "house", games=8, control=True, out=tmp_path / "games.db", **SHORT)
    assert (first.verdict, first.stopped, first.games) == ("undecided", "cap", 8)
    resumed = catanbot.compare("house", "house", games=16, control=True, out=tmp_path / "games.db", **SHORT)
    assert resumed == catanbot.compare("house", "house", games=16, control=True, **SHORT)
    with pytest.raises(catanbot.BadFile, match="error_rate was"):
        catanbot.compare("house", "house", error_rate=0.5, control=True, out=tmp_path / "games.db", **SHORT)


def test_it_gives_up_on_games_that_do_not_finish():
    found = catanbot.compare("random", "random", max_turns=1, **SHORT)
    assert (found.stopped, found.games, found.unfinished, found.win_rate.value) == ("unfinished", 200, 200, 0)
    assert "won 0.0% of 200 games, 200 of them unfinished" in str(found)


@pytest.mark.slow
def test_it_gives_up_once_unfinished_games_leave_room_for_no_verdict():
    found = catanbot.compare("house", "house", max_turns=26, **SHORT)
    assert (found.verdict, found.stopped) == ("undecided", "unfinished")
    assert 0 < 2 * found.unfinished < found.games
    assert found.win_rate.low < (1 - found.unfinished / found.games) / 2 < found.win_rate.high < 0.51
    assert "an equal wins 50.0% if all finish" in str(found)


def test_the_command_says_it_in_a_sentence_or_as_json():
    lines = run("compare", "house", "random", "--control", "--error-rate", 0.1, *SHORT_OPTIONS).stdout.splitlines()
    found = json.loads(run("compare", "house", "random", "--error-rate", 0.1, "--json", *SHORT_OPTIONS).stdout)
    assert lines[:3] == ["seed 1", "rules: target 4, max offers 0", found["sentence"]]
    assert "at most 10% of the time" in lines[2]
    assert lines[3].startswith("Control: with random on both sides")
    assert (found["verdict"], found["seed"], found["control"]) == ("better", "1", None)
    assert found["settings"]["error_rate"] == 0.1


def test_a_player_that_fails_in_a_game_is_not_wrong_usage():
    crashing = "tests.catanbot.players.strangers:Crashing"
    (refusal,) = run_json("compare", crashing, "random", *SHORT_OPTIONS, status=1)["refused"]
    assert refusal["code"] == "bad_player"


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (("house", "gone.bot"), 1, "no such file"),
        (("house", "starter:think_longer=true"), 2, "think_longer"),
        (("house", "random", "--error-rate", "nan"), 2, "error rate"),
    ],
)
def test_mistakes_get_a_message(arguments, status, complaint):
    assert complaint in run("compare", *arguments, status=status).stderr
