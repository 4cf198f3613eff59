"""Migrations and locks, on a run's file. The server's and the workshop's files go through the same code."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import catanbot
from catanbot.support.files import is_database
from catanbot.tournaments.store.formats import RUN_FILE
from tests.catanbot.tournaments.running import command, contents, short_tournament, sql, stored_games
from tests.support.cli import run

SAMPLE = Path(__file__).parents[1] / "tournaments" / "samples" / "format1-two-seats.db"
NOBODY = 65534

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and permissions")


@pytest.fixture
def old(tmp_path):
    return shutil.copyfile(SAMPLE, tmp_path / "old.db")


def migrate(path, *later_steps):
    with replace(RUN_FILE, migrations=[*RUN_FILE.migrations, *later_steps]).open(path, write=True) as connection:
        connection.commit()


def columns(path):
    tables = sorted(name for (name,) in sql(path, "SELECT name FROM sqlite_master WHERE type = 'table'"))
    return {table: sql(path, f"PRAGMA table_info({table})") for table in tables}


def test_a_migrated_file_has_the_tables_of_a_new_one_and_the_same_games(old, tmp_path):
    migrate(old)
    migrate(tmp_path / "new.db")
    assert sql(old, "PRAGMA user_version") == [(RUN_FILE.version,)]
    assert columns(old) == columns(tmp_path / "new.db")
    assert catanbot.tournament(old) == catanbot.tournament(SAMPLE)
    assert "catanbot." not in str(contents(old)["players"])


def test_steps_run_in_order_from_the_files_own_format(old):
    ran = []
    third, fourth = (lambda *_: ran.append(3)), (lambda *_: ran.append(4))
    migrate(old, third)
    migrate(old, third, fourth)
    migrate(old, third, fourth)
    assert (ran, sql(old, "PRAGMA user_version")) == ([3, 4], [(RUN_FILE.version + 2,)])


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_a_migration_that_raises_leaves_the_old_file(old, error):
    def fail(connection, _):
        connection.execute("DELETE FROM games")
        raise error

    with pytest.raises(error):
        migrate(old, fail)
    assert (old.read_bytes(), list(old.parent.iterdir())) == (SAMPLE.read_bytes(), [old])


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("spills", [False, True], ids=["before the commit", "with pages on disk"])
def test_a_migration_that_is_killed_leaves_the_old_file(old, spills):
    """A small cache makes SQLite write pages early, which leaves the file as a kill in the middle of a commit would."""
    script = f"""import dataclasses, os, pathlib, signal, sys
from catanbot.tournaments.store import formats
connect = sys.modules["catanbot.support.sqlite"].lock
def lock(connection, wait):
    connection.execute("PRAGMA cache_spill = {spills}")
    connection.execute("PRAGMA cache_size = 1")
    connect(connection, wait=wait)
sys.modules["catanbot.support.sqlite"].lock = lock
def die(connection, schema):
    connection.execute("UPDATE games SET answers = zeroblob(100000)")
    os.kill(os.getpid(), signal.SIGKILL)
kind = dataclasses.replace(formats.RUN_FILE, migrations=[*formats.RUN_FILE.migrations, die])
kind.open(pathlib.Path(sys.argv[1]), write=True).__enter__()"""
    assert subprocess.run([sys.executable, "-c", script, old]).returncode == -signal.SIGKILL
    assert (old.read_bytes() != SAMPLE.read_bytes()) == spills
    assert catanbot.tournament(old) == catanbot.tournament(SAMPLE)
    assert old.read_bytes() == SAMPLE.read_bytes()


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE run SET target = 9",
        "UPDATE players SET label = 'other' WHERE player = 1",
        "UPDATE seats SET points = points + 1 WHERE game = 5",
        "DELETE FROM players WHERE player = 1",
        "DELETE FROM run",
    ],
)
def test_a_migration_does_not_make_a_damaged_file_look_sound(old, statement):
    sql(old, statement)
    with suppress(catanbot.BadFile):
        migrate(old)
    with pytest.raises(catanbot.BadFile, match="damaged"):
        catanbot.tournament(old)


@contextmanager
def without_privileges():
    """Root may write anywhere."""
    before = os.geteuid()
    os.seteuid(before or NOBODY)
    try:
        yield
    finally:
        os.seteuid(before)


@posix_only
def test_an_old_file_is_read_where_nothing_can_be_written():
    moment = "--game", 2, "--ply", 16
    readers = [("report",), ("tournament",), ("replay", "--game", 2), ("show", *moment), ("why", *moment, "starter")]
    expected = [run(*words, SAMPLE).stdout for words in readers]
    with TemporaryDirectory() as folder:  # unlike `tmp_path`, any user can reach it
        path = shutil.copyfile(SAMPLE, Path(folder, "old.db"))
        path.chmod(0o444)
        path.parent.chmod(0o555)
        with without_privileges():
            assert [run(*words, path).stdout for words in readers] == expected
            with pytest.raises(catanbot.BadFile, match="read-only"):
                migrate(path)
        assert path.read_bytes() == SAMPLE.read_bytes()


def is_locked(path):
    """Asks another process, since SQLite keeps its own account of the locks within one."""
    script = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    return (
        b"database is locked" in subprocess.run([sys.executable, "-S", "-c", script, path], capture_output=True).stderr
    )


@pytest.mark.slow
def test_reading_a_live_run_never_frees_its_lock(tmp_path):
    out, checked = tmp_path / "live.bot.html", []
    commands = [
        (0, "report", out),
        (0, "tournament", out),
        (0, "replay", out, "--game", 1),
        (0, "show", out, "--game", 1),
        (0, "why", "starter", out, "--game", 1, "--ply", 0),
        (1, "replay", out),
        (1, "check", out),
        (1, "eval", "starter", out),
        (1, "play", out, "house"),
        (1, "tune", out),
        (1, "tournament", out, "house"),
        (1, *command(None, html=out)),
    ]

    def read_it(progress):
        if progress.games == 2:
            for status, *words in commands:
                run(*words, status=status)
                checked.append(is_locked(out))
            for refused in lambda: catanbot.load_bot(out), lambda: short_tournament(out):
                with pytest.raises(catanbot.BadFile):
                    refused()
                checked.append(is_locked(out))

    short_tournament(out, games=6, progress=read_it)
    assert checked == [True] * (len(commands) + 2)
    assert (stored_games(out), is_locked(out)) == (6, False)


@pytest.mark.parametrize(
    ("data", "verdict"),
    [
        (b"", False),
        (b"1", False),
        (b"score: 1\n" * 999, False),
        (SAMPLE.read_bytes(), True),
        (SAMPLE.read_bytes()[:1500], True),
    ],
    ids=["empty", "one byte", "text", "whole", "cut short"],
)
def test_what_counts_as_a_database(tmp_path, data, verdict):
    (path := tmp_path / "it's #1? 100% é").write_bytes(data)
    assert (is_database(path), list(tmp_path.iterdir())) == (verdict, [path])


def test_a_database_that_is_being_committed_to_is_recognised_without_waiting(old):
    with closing(sqlite3.connect(old, isolation_level=None)) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        assert is_database(old)
