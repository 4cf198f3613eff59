"""A real Dask scheduler and workers, each a process of its own that listens on loopback only."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import partial

import dask
import psutil
import pytest
from distributed import Client

from catanbot import WorkerError, compare, tune
from tests.catanbot.tournaments.running import command, contents, open_short_tournament, short_tournament, wait_until
from tests.support.cli import run

pytestmark = [pytest.mark.slow, pytest.mark.long]

# Even with no dashboard there is an HTTP port, which by default is open to the world.
ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class LocalCluster:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        card = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", card)
        wait_until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        self.address = json.loads(card.read_text())["address"]
        self.client = stack.enter_context(Client(self.address, set_as_default=False))

    def add_workers(self, count, **environment):
        options = "--nthreads", "1", "--no-nanny", "--local-directory", self._folder
        expected = len(self.client.nthreads()) + count
        workers = [self._start("worker", self.address, *options, **environment) for _ in range(count)]
        wait_until(lambda: len(self.client.nthreads()) == expected)
        return workers

    def kill(self, worker):
        expected = len(self.client.nthreads()) - 1
        worker.kill()
        wait_until(lambda: len(self.client.nthreads()) == expected)

    def _start(self, role, *arguments, **environment):
        words = [sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, *ON_LOOPBACK]
        process = subprocess.Popen(words, env=os.environ | environment, cwd=self._folder, stderr=subprocess.DEVNULL)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        cluster = LocalCluster(tmp_path_factory.mktemp("cluster"), stack)
        cluster.workers = cluster.add_workers(2)
        yield cluster


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    path = tmp_path_factory.mktemp("unbroken") / "games.db"
    return short_tournament(path), contents(path)


def test_nothing_listens_beyond_loopback(cluster):
    processes = [
        psutil.Process(process.pid) for process in (cluster.scheduler, *cluster.workers) if process.poll() is None
    ]
    assert {each.laddr.ip for process in processes for each in process.net_connections()} == {"127.0.0.1"}


def test_a_cluster_plays_as_one_worker_does(cluster, unbroken, tmp_path):
    out = tmp_path / "games.db"
    output = run(*command(out, workers=None, scheduler=cluster.address), "--json").stdout
    assert (output, contents(out)) == (unbroken[0].to_json() + "\n", unbroken[1])


def test_it_compares_and_tunes_as_one_worker_does(cluster):
    short = {"seed": 1, "target": 3, "max_offers": 0, "max_turns": 30}
    comparing = partial(compare, "house", "random", games=8, **short)
    tuning = partial(tune, "starter", generations=2, population=4, games=2, check_games=2, **short)
    assert comparing(scheduler=cluster.address) == comparing(workers=1)
    assert tuning(scheduler=cluster.address) == tuning(workers=1)


def test_dasks_own_executor_does_too(cluster, unbroken):
    assert short_tournament(executor=cluster.client.get_executor(pure=False)) == unbroken[0]


def test_a_killed_worker_changes_nothing(cluster, unbroken, tmp_path):
    out = tmp_path / "games.db"
    with open_short_tournament(out, scheduler=cluster.address) as tournament:
        rotations = tournament.play()
        played = [next(rotations)]
        cluster.kill(cluster.workers[0])
        results = tournament.results([*played, *rotations])
    assert (results, contents(out)) == unbroken


def test_a_worker_of_another_version_is_refused_at_the_start_or_when_it_joins(cluster, tmp_path):
    (tmp_path / "catanbot-99.dist-info").mkdir()
    (tmp_path / "catanbot-99.dist-info" / "METADATA").write_text("Name: catanbot\nVersion: 99\n")
    with open_short_tournament(None, games=10**6, scheduler=cluster.address) as tournament:
        (stranger,) = cluster.add_workers(1, PYTHONPATH=str(tmp_path))
        with pytest.raises(WorkerError, match="a worker has catanbot 99"):
            list(tournament.play())
    refusal = run(*command(tmp_path / "games.db", workers=None, scheduler=cluster.address), status=1).stderr
    cluster.kill(stranger)
    assert "the worker at tcp://127.0.0.1" in refusal
    assert "has catanbot 99" in refusal
    assert not (tmp_path / "games.db").exists()


def test_a_scheduler_that_does_not_answer_is_reported():
    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(WorkerError, match="no Dask scheduler answers"):
            short_tournament(scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


@pytest.mark.parametrize("address", ["", "127.0.0.1", "127.0.0.1:port", "nonsense://127.0.0.1:1"])
def test_what_is_not_an_address_is_wrong_usage(address):
    assert "not a scheduler's address" in run(*command(None, workers=None, scheduler=address), status=2).stderr


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "catanbot.tournaments.run.cluster", raising=False)
    assert "pip install -e '.[cluster]'" in run(*command(None, workers=None, scheduler="unused"), status=1).stderr
