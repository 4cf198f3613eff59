import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from itertools import count, islice

import pytest

import catanbot
from catanbot import BadFile, Record, compile_bot
from catanbot.players.spec import PlayerSpec
from catanbot.support import sqlite
from catanbot.tournaments import worker
from catanbot.tournaments.entrants import Entrant, entrants_from
from catanbot.tournaments.fixtures import Fixture
from catanbot.tournaments.run import pools, run
from catanbot.tournaments.store import rows
from catanbot.tournaments.store.reader import open_reader
from tests.catanbot.tournaments.running import (
    RULES,
    contents,
    open_short_tournament,
    short_tournament,
    sql,
    stored_games,
)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("original") / "games.db"
    return path, short_tournament(path, games=8)


@pytest.fixture
def out(original, tmp_path):
    return shutil.copyfile(original[0], tmp_path / "it's #1? 100% é.db")


@pytest.fixture
def played(monkeypatch):
    """Grows by one for each rotation that is really played."""
    jobs, play = [], worker.play_rotation
    monkeypatch.setattr(worker, "play_rotation", lambda *job: jobs.append(job) or play(*job))
    return jobs


def refusal(path, **changes):
    before = path.read_bytes()
    with pytest.raises(BadFile) as refused:
        short_tournament(path, **changes)
    assert path.read_bytes() == before
    return str(refused.value)


def test_a_finished_run_is_read_and_not_played(original, out, played):
    assert short_tournament(out, games=8, seed=None) == original[1]
    assert (played, list(out.parent.iterdir())) == ([], [out])


def test_more_games_extend_a_run_and_fewer_report_its_start(original, out, played, tmp_path):
    longer = short_tournament(out, games=12)
    assert len(played) == 2
    assert longer == short_tournament(tmp_path / "fresh.db", games=12)
    assert short_tournament(out, games=8) == original[1]
    assert contents(out) == contents(tmp_path / "fresh.db")


def test_every_game_is_a_record_that_agrees_with_its_rows(out):
    with open_reader(out) as stored:
        records = [stored.record(number) for number in range(1, stored.games + 1)]
    assert [(record.result.winner,) for record in records] == sql(out, "SELECT winner FROM games")
    seats = [seat for record in records for seat in zip(record.players, record.result.points, strict=True)]
    assert seats == sql(out, "SELECT label, points FROM seats JOIN players USING (player) ORDER BY game, seat")
    assert Record.from_json(records[-1].to_json()) == records[-1]


def test_bots_are_stored_with_their_text_and_hash(out):
    ((text, bot_hash),) = sql(out, "SELECT text, hash FROM players WHERE text IS NOT NULL")
    assert (text, bot_hash) == (PlayerSpec.parse("starter").text, compile_bot(text).hash)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"seed": 6}, "seed was 5, and is now 6"),
        ({"seats": 3}, "seats was 2, and is now 3"),
        ({"field": True}, "field was false, and is now true"),
        ({"target": 5, "max_turns": 9}, "target was 4, and is now 5; max_turns was 60, and is now 9"),
        ({"max_offers": 0}, "max_offers was 1, and is now 0"),
        ({"players": ["house", "starter"]}, "players was 3, and is now 2"),
        ({"players": ["house", "starter", "random", "general"]}, "players was 3, and is now 4"),
        ({"players": ["house", "starter:depth=2", "random"]}, "player 2 was starter, and is now starter:depth=2"),
    ],
)
def test_other_settings_are_refused(out, changes, reason):
    assert reason in refusal(out, **changes)


def test_a_bot_may_move_but_not_change(original, out, tmp_path):
    bot, text = tmp_path / "starter.bot", PlayerSpec.parse("starter").text
    bot.write_text(text, newline="\r\n")
    assert short_tournament(out, ["house", bot, "random"], games=8) == original[1]
    bot.write_text(text + " + 1")
    assert "the text of starter has changed" in refusal(out, players=["house", bot, "random"])


def test_another_judgement_cannot_add_to_a_run(out, monkeypatch):
    monkeypatch.setattr(run, "JUDGEMENT_VERSION", 99)
    assert "this catanbot has version 99" in refusal(out)


def test_another_judgement_does_not_excuse_a_change_to_a_users_bot(out, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "JUDGEMENT_VERSION", 99)
    (bot := tmp_path / "starter.bot").write_text("1")
    assert "the text of starter has changed" in refusal(out, players=["house", bot, "random"], games=8)


def test_another_release_adds_to_a_run(out, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "catanbot_version", lambda: "99")
    assert short_tournament(out, games=10) == short_tournament(games=10)


def test_a_new_column_is_no_damage(original, out):
    for table in "run", "players", "rotations", "games", "seats", "forfeits":
        sql(out, f"ALTER TABLE {table} ADD COLUMN later DEFAULT 1")
    assert catanbot.tournament(out) == original[1]
    assert short_tournament(out, games=10) == short_tournament(games=10)


def store_rules(path, rules):
    (row,) = sql(path, "SELECT * FROM run")
    checksum = rows.signed((*row[:4], json.dumps(rules), *row[5:-1]))[-1]
    sql(path, f"UPDATE run SET rules = '{json.dumps(rules)}', checksum = {checksum}")


def test_a_rule_that_the_file_lacks_takes_its_default_and_an_unknown_one_is_refused(tmp_path):
    path, rules = tmp_path / "games.db", {"seats": 2, "target": 4, "max_turns": 60}
    short_tournament(path, games=2, max_offers=2)
    store_rules(path, rules)
    assert short_tournament(path, games=4, max_offers=2).settings["max_offers"] == 2
    store_rules(path, rules | {"pirate": True})
    assert "rules that this catanbot does not know" in refusal(path, max_offers=2)


def test_a_newer_format_is_refused(out):
    sql(out, "PRAGMA user_version = 5")
    assert "format 5 and this catanbot reads format 4; upgrade" in refusal(out)


@pytest.mark.parametrize("text", ["1", "100 * victory_points\n", "a,b\n" * 5000], ids=len)
def test_a_file_of_another_sort_is_refused(tmp_path, text):
    (tmp_path / "other").write_text(text)
    assert "not a catanbot tournament file" in refusal(tmp_path / "other")


def test_another_programs_database_is_refused(tmp_path):
    sql(tmp_path / "other.db", "CREATE TABLE games (name)")
    assert "not a catanbot tournament file" in refusal(tmp_path / "other.db")


def test_an_empty_file_is_a_run_that_never_began(original, tmp_path):
    (tmp_path / "empty.db").touch()
    assert short_tournament(tmp_path / "empty.db", games=8) == original[1]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE seats SET points = points + 1 WHERE game = 5",
        "UPDATE games SET answers = 'text' WHERE game = 8",
        "UPDATE players SET text = '1' WHERE player = 1",
        "UPDATE run SET seed = 'many'",
        "DELETE FROM rotations WHERE rotation = 1",
        "DELETE FROM rotations WHERE rotation = 3",
        "DELETE FROM games WHERE game = 8",
        "DELETE FROM players WHERE player = 2",
        "DELETE FROM run",
        "DROP TABLE seats",
    ],
)
def test_changed_rows_are_damage(out, statement):
    sql(out, statement)
    assert "damaged" in refusal(out)


@pytest.mark.parametrize("kept", [100, 4096, 10_000, -4096])
def test_a_file_cut_short_is_damaged(out, kept):
    out.write_bytes(out.read_bytes()[:kept])
    assert "damaged" in refusal(out)


def test_a_commit_cut_short_is_rolled_back(original, out):
    script = """import os, sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
connection.execute("PRAGMA cache_size = 1")
connection.execute("UPDATE games SET answers = zeroblob(100000)")
os._exit(0)"""
    subprocess.run([sys.executable, "-c", script, out], check=True)
    assert out.read_bytes() != original[0].read_bytes()
    assert short_tournament(out, games=8) == original[1]


@pytest.mark.slow
def test_a_full_disk_leaves_whole_rotations(out, monkeypatch, tmp_path):
    def connect_to_a_full_disk(path, mode, connect=sqlite.connect):
        connection = connect(path, mode)
        connection.execute("PRAGMA max_page_count = 1")  # as many as it has now
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(sqlite, "connect", connect_to_a_full_disk)
        with pytest.raises(BadFile, match="the disk is full"):
            short_tournament(out, games=10**6)
    games = stored_games(out) + 2
    assert short_tournament(out, games=games) == short_tournament(tmp_path / "fresh.db", games=games)


def test_a_second_writer_is_refused(out):
    with open_short_tournament(out, workers=1), pytest.raises(BadFile, match="another run"):
        short_tournament(out)


@contextmanager
def search_run(path):
    with (
        pools.open_pool(1) as pool,
        run.open_run(
            "search", entrants_from(["house"]), pool, RULES, {"step": (1, 2)}, planned_games=12, out=path
        ) as opened,
    ):
        yield opened


def search(path, stages, weight=1):
    """Like a tuning: each stage adds a bot, and stops an endless list of fixtures early."""
    with search_run(path) as opened:
        rotations = []
        for stage in range(stages):
            bot = opened.enrol(Entrant(f"stage {stage}", PlayerSpec("candidate", f"{weight + stage} * victory_points")))
            rotations += islice(opened.play(Fixture((bot, 0), opened.seed + index) for index in count()), 2)
        return rotations


def test_a_run_of_another_kind_resumes_by_being_made_again(tmp_path, played):
    path = tmp_path / "search.db"
    begun, finished = search(path, 2), search(path, 3)
    assert (finished[:4], len(played)) == (begun, 6)
    assert [rotation.index for rotation in finished] == list(range(6))
    assert "made by search, not by tournament" in refusal(path)
    with pytest.raises(BadFile, match="text of stage 0 has changed"):
        search(path, 3, weight=2)
    with search_run(path) as opened, pytest.raises(BadFile, match="rotation 0 had other players or another seed"):
        next(opened.play([Fixture((0, 0), 1)]))
