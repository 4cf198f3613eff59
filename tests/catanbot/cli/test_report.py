import csv
import json
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

import catanbot
from catanbot.tournaments.store import rows
from tests.catanbot.tournaments.running import sql
from tests.support.cli import run, run_json

SHORT = {"seed": 1, "target": 3, "max_offers": 0, "max_turns": 20, "workers": 1, "out": "a.db"}
OPTIONS = [word for name, value in SHORT.items() for word in (f"--{name.replace('_', '-')}", value)]
BOT = "# Income is a bad thing?\r\nscore: 100 * victory_points - 5 * cards_per_roll\r\n"

TUNING = {"generations": 1, "population": 4, "games": 2, "check_games": 4, "seats": 2}
RUNS = {
    "tournament": partial(catanbot.tournament, ["mine.bot", "house"], games=12, **SHORT),
    "compare": partial(catanbot.compare, "mine.bot", "house", games=12, control=True, **SHORT),
    "tune": partial(catanbot.tune, "mine.bot", against="house", **TUNING, **SHORT),
    "terms": partial(catanbot.ablate, "mine.bot", games=4, **SHORT),
}


@pytest.fixture(autouse=True)
def in_a_folder_with_a_bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.bot").write_bytes(BOT.encode())


@pytest.mark.parametrize(
    "command",
    [
        "tournament mine.bot house random --games 6",
        "compare mine.bot house --games 4 --control",
        "compare random house --seats 3",
        "tune mine.bot --overwrite --generations 2 --population 4 --games 2 --check-games 2",
        "tune mine.bot --overwrite --against house --generations 1 --population 4 --games 2 --check-games 4",
        "terms mine.bot --games 4 --against house --seats 3",
    ],
)
def test_it_prints_what_the_command_did(command):
    printed, data = run(*command.split(), *OPTIONS).stdout, run_json(*command.split(), *OPTIONS)
    Path("mine.bot").unlink()
    assert run("report", "a.db").stdout == printed.removesuffix("written to mine.tuned.bot\n")
    assert run_json("report", "a.db") == data | ({"file": None} if "file" in data else {})
    assert data["cut_short"] is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "games", "planned"),
    [
        *(("tournament", games, 12) for games in (0, 4)),
        *(("compare", games, 12) for games in (0, 4)),
        *(("tune", games, None) for games in (0, 6)),
        *(("tune", games, 14) for games in (8, 12)),
        *(("terms", games, 8) for games in (0, 2)),
    ],
)
def test_a_run_that_was_cut_short_or_is_still_going_says_so(kind, games, planned, monkeypatch):
    def interrupt(progress):
        if progress.games == games:
            live.append(run_json("report", "a.db"))
            raise KeyboardInterrupt

    live = []
    monkeypatch.setattr("catanbot.tournaments.store.writer._LONGEST_PAUSE", 0)
    with suppress(KeyboardInterrupt):
        RUNS[kind](progress=interrupt)
    assert live == [run_json("report", "a.db")]
    assert live[0]["cut_short"] == {"games": games, "planned_games": planned}
    assert (
        f"cut short, or is still going: it has played {games} of {planned or 'its'} games"
        in run("report", "a.db").stdout
    )
    if kind == "tune":
        assert (live[0]["games"], bool(live[0]["text"])) == (2 * (games == 12), games > 6)
    assert json.loads(RUNS[kind]().to_json()).items() <= run_json("report", "a.db").items()
    assert run_json("report", "a.db")["cut_short"] is None


def test_the_plan_is_that_of_the_last_command_that_added_games():
    def stop_at_six(progress):
        if progress.games == 6:
            raise KeyboardInterrupt

    RUNS["tournament"](games=4)
    with suppress(KeyboardInterrupt):
        RUNS["tournament"](progress=stop_at_six)
    RUNS["tournament"](games=2)
    assert "it has played 6 of 12 games" in catanbot.tournament("a.db").to_html()


def test_a_kind_of_run_from_a_later_release_is_refused():
    RUNS["tournament"](games=2)
    (row,) = sql("a.db", "SELECT * FROM run")
    sql("a.db", f"UPDATE run SET kind = 'duel', checksum = {rows.signed(('duel', *row[1:-1]))[-1]}")
    assert "made by duel, which this catanbot does not have" in run("report", "a.db", status=1).stderr


@pytest.mark.parametrize(
    ("path", "reason"), [("gone.db", "no such file"), ("mine.bot", "not a catanbot tournament file"), (".", "a folder")]
)
def test_another_sort_of_file_is_refused(path, reason):
    assert reason in run_json("report", path, status=1)["refused"][0]["message"]
    assert list(Path().iterdir()) == [Path("mine.bot")]


def test_the_csv_of_a_run_that_was_cut_short_comes_with_a_warning():
    def interrupt(progress):
        if progress.games == 4:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        RUNS["tournament"](progress=interrupt)
    for options in [], ["--json"]:
        warning = run("tournament", "a.db", "--csv", "a.csv", *options).stderr.splitlines()[-1]
        assert warning.startswith("warning: a.csv holds partial results")
        assert "4 of 12 games" in warning
    assert [row["games"] for row in csv.DictReader(Path("a.csv").read_text().splitlines())] == ["4", "4"]
    RUNS["tournament"]()
    assert "partial" not in run("tournament", "a.db", "--csv", "a.csv").stderr
