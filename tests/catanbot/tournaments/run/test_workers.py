"""Wherever the games are played, and whatever happens to the processes, the file ends up the same."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice

import psutil
import pytest

from catanbot import WorkerError
from tests.catanbot.tournaments.running import (
    PLAYERS,
    SETTINGS,
    command,
    contents,
    has_ended,
    open_short_tournament,
    pool_workers,
    short_tournament,
    stored_games,
    wait_until,
)
from tests.support.cli import run, run_json

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits"),
    pytest.mark.long,
]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    path = tmp_path_factory.mktemp("unbroken") / "games.db"
    return short_tournament(path), contents(path)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "games.db"


@contextmanager
def in_background(arguments):
    process = subprocess.Popen(
        [sys.executable, "-m", "catanbot", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


def check_resumes_as_unbroken(out, seed):
    """The stopped run was endless, so that it could not finish first. Both of these play a little past it."""
    games, fresh = stored_games(out) + 4, out.with_name("fresh.db")
    resumed = run_json(*command(out, games=games, seed=seed))
    assert resumed == run_json(*command(fresh, games=games, seed=resumed["seed"]))
    assert contents(out) == contents(fresh)


def test_two_workers_play_as_one_does_even_from_a_script_with_no_main_guard(unbroken, out, tmp_path):
    script = tmp_path / "script.py"
    call = f"catanbot.tournament({PLAYERS}, out={str(out)!r}, workers=2, **{SETTINGS})"
    script.write_text(f"import catanbot\nprint({call}.to_json())")
    done = subprocess.run([sys.executable, "-W", "error", script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == (unbroken[0].to_json() + "\n", "")
    assert contents(out) == unbroken[1]


def test_any_executor_plays_the_same_and_is_left_running(unbroken, out):
    with ThreadPoolExecutor(3) as executor:
        assert (short_tournament(out, executor=executor), contents(out)) == unbroken
        assert executor.submit(abs, -1).result() == 1


def test_workers_play_the_same_under_the_spawn_start_method(tmp_path):
    """As on macOS and Windows: our own pool, and then the caller's, whose workers inherit nothing."""
    script, settings = tmp_path / "script.py", SETTINGS | {"games": 6}
    script.write_text(f"""
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import catanbot

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    print(catanbot.tournament({PLAYERS}, workers=2, **{settings}).to_json())
    with ProcessPoolExecutor(1) as executor:
        print(catanbot.tournament({PLAYERS}, executor=executor, **{settings}).to_json())
        bot, view = catanbot.compile_bot("7 + vp"), catanbot.Game(seed=1).view(0)
        print(executor.submit(bot.evaluate, view).result().value)
""")
    done = subprocess.run([sys.executable, "-W", "error", script], capture_output=True, text=True)
    assert (done.stderr, done.stdout.splitlines()) == ("", [short_tournament(**settings).to_json()] * 2 + ["7.0"])


def test_a_broken_executor_is_reported():
    class Broken:
        def submit(self, *_):
            raise BrokenExecutor

    with pytest.raises(WorkerError, match="executor is broken"):
        short_tournament(executor=Broken())


def test_a_killed_worker_is_replaced(unbroken, out):
    with open_short_tournament(out, workers=2) as tournament:
        rotations = tournament.play()
        played = [next(rotations)]
        first_workers = pool_workers()
        first_workers[0].kill()
        wait_until(lambda: all(map(has_ended, first_workers)))
        results = tournament.results([*played, *rotations])
    assert (results, contents(out)) == unbroken
    assert not pool_workers()


def test_a_pool_plays_on_after_a_stop_and_closes_with_jobs_in_flight(out):
    with open_short_tournament(out, games=10**6, workers=2) as tournament:
        indexes = [rotation.index for _ in range(2) for rotation in islice(tournament.play(), 2)]
    assert (indexes, stored_games(out), pool_workers()) == ([0, 1, 2, 3], 8, [])


def test_a_killed_run_leaves_no_process_and_resumes_with_its_own_seed(out):
    with in_background(command(out, games=10**6, workers=2, seed=None)) as process:
        wait_until(lambda: stored_games(out))
        assert "another run" in run(*command(out, seed=None), status=1).stderr
        assert run_json("replay", out, "--game", 1)["result"]["over"]
        children = psutil.Process(process.pid).children()
        assert len(pool_workers(process.pid)) == 2
        process.kill()
        wait_until(lambda: all(map(has_ended, children)))
    check_resumes_as_unbroken(out, seed=None)


def test_ctrl_c_reports_what_was_played_leaves_no_process_and_resumes(out):
    with in_background([*command(out, games=10**6, workers=2), "--json"]) as process:
        wait_until(lambda: stored_games(out) > 2)
        children = psutil.Process(process.pid).children()
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        output, remarks = process.communicate()
        wait_until(lambda: all(map(has_ended, children)))
    assert process.returncode == 130
    assert "Traceback" not in remarks
    if output:  # there is none if the signal came while a rotation was being counted
        assert 2 < json.loads(output)["games"] <= stored_games(out)
        assert "the same command resumes" in remarks
    check_resumes_as_unbroken(out, seed=5)


def test_ctrl_c_while_the_workers_start_shows_no_traceback(out):
    with in_background(command(out, games=10**6, workers=2)) as process:
        wait_until(lambda: any(worker.memory_info().rss > 15e6 for worker in pool_workers(process.pid)))
        os.killpg(process.pid, signal.SIGINT)
        _, remarks = process.communicate()
    assert process.returncode == 130
    assert "Traceback" not in remarks


def test_a_full_disk_stops_the_run_and_it_resumes(out):
    short_tournament(out, games=2)
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({out.stat().st_size},) * 2)"
    script = f"{limit}; from catanbot.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-B", "-c", script, *command(out, games=10**6)], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "full" in done.stderr
    assert "the same command resumes" in done.stderr
    assert "Traceback" not in done.stderr
    check_resumes_as_unbroken(out, seed=5)
