"""A change is on disk before anybody hears of it."""

import re
import sqlite3
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from tests.catanbot.hosting.server.serving import OPEN, TIMEOUT, eventually, require, run_sql, served


@pytest.fixture
def alone(tmp_path):
    """A server at which no other test's game is writing."""
    with served(tmp_path, fsync=True) as api:
        yield api


@contextmanager
def traced(process, trace):
    calls = "trace=fsync,fdatasync,pwrite64,write,writev,sendto"
    command = ["strace", "-f", "-y", "-e", calls, "-o", trace, "-p", str(process.pid)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as strace:
        if "attached" not in (said := strace.stderr.readline()):
            pytest.skip(said)
        try:
            yield
        finally:
            strace.terminate()


def log_writes_syncs_and_replies(trace):
    """As `w`, `s` and `R`. A sync counts once it has returned."""
    patterns = {"w": r"pwrite64\(\d+<.*-wal>", "s": r"sync(\(\d+<.*-wal>| resumed>)\) += 0", "R": "HTTP/1.1 20"}
    lines = trace.read_text().splitlines()
    return "".join(mark for line in lines for mark, pattern in patterns.items() if re.search(pattern, line))


@pytest.mark.slow
def test_each_reply_follows_its_sync_also_while_a_reader_holds_the_file(command, tmp_path):
    require("strace")
    with closing(sqlite3.connect(command.data / "games.sqlite")) as reader:
        with traced(command.process, tmp_path / "trace"):
            table = command.table(OPEN, OPEN)
            for ply, seat in enumerate((0, 0, 1, 1, 1, 1, 0, 0)):
                if ply == 4:
                    held = reader.execute("BEGIN").execute("SELECT count(*) FROM moves").fetchone()
                table.submit_move(seat, ply=ply, index=0).raise_for_status()
        assert reader.execute("SELECT count(*) FROM moves").fetchone() == held  # so it did hold its read
    # The server's own upkeep may write in between, but nothing may be unsynced when a reply goes out.
    assert re.fullmatch("((w+s+)+R){10}[ws]*", log_writes_syncs_and_replies(tmp_path / "trace"))


def test_nothing_shows_before_its_commit_and_moves_that_wait_share_the_next(alone, monkeypatch):
    def commit_when_let(commit):
        commits.append(commit)
        assert let.wait(TIMEOUT)
        commit()

    tables, commits, let = [alone.table(OPEN, OPEN) for _ in range(5)], [], threading.Event()
    inside = alone.app.state.service.repository._write.__self__
    submit = inside._thread.submit
    monkeypatch.setattr(inside._thread, "submit", lambda commit: submit(commit_when_let, commit))
    with ThreadPoolExecutor(5) as threads:
        moves = [threads.submit(tables[0].submit_move, 0, ply=0, index=0)]
        eventually(lambda: commits)
        moves += [threads.submit(table.submit_move, 0, ply=0, index=0) for table in tables[1:]]
        eventually(lambda: len(inside._waiting) == 4)
        assert [(table.read()["ply"], table.read("log")["events"]) for table in tables] == [(0, [])] * 5
        assert not any(move.done() for move in moves)
        let.set()
        assert [move.result().json()["ply"] for move in moves] == [1] * 5
    assert len(commits) == 2


def test_a_sync_asks_for_the_drives_own_cache_too_as_macos_needs(alone):
    connection = alone.app.state.service.repository._write.__self__._connection
    assert connection.execute("PRAGMA fullfsync").fetchall() == [(1,)]


def test_only_the_writer_can_write_or_checkpoint(alone):
    query = alone.app.state.service.repository._query
    alone.table(OPEN, OPEN)
    with pytest.raises(sqlite3.OperationalError, match="readonly"):
        query("DELETE FROM games")
    with pytest.raises(sqlite3.OperationalError):
        query("PRAGMA wal_checkpoint(PASSIVE)")


def test_time_for_which_the_server_was_stopped_does_not_age_a_table(tmp_path):
    with served(tmp_path) as api:
        rested, old = api.table(OPEN, OPEN), api.table(OPEN, OPEN)
        started = time.monotonic()
        assert rested.move(0)
        played = time.monotonic() - started
    assert all(played < seconds < TIMEOUT for (seconds,) in run_sql(tmp_path, "SELECT seconds_live FROM games"))
    run_sql(tmp_path, "UPDATE games SET setup = json_set(setup, '$.opened_at', 0)")
    run_sql(tmp_path, "UPDATE games SET seconds_live = 86400 WHERE id = ?", old.id)
    with served(tmp_path) as api:
        rested.api = old.api = api
        assert old.ending()["status"] == "abandoned"
        assert rested.move(0)
