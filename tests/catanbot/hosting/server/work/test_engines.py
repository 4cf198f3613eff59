"""What a worker keeps between decisions, and when it changes engine. Its jobs run in this process here."""

import asyncio
from contextlib import suppress

import psutil
import pytest

import catanbot
from catanbot.hosting.server.work import engine_switch, jobs, thinking
from catanbot.hosting.server.work.engine_switch import EngineSwitch
from catanbot.players.spec import PlayerSpec
from tests.catanbot.hosting.server.serving import eventually, is_gone, served

VIEW = catanbot.Game(2, seed=0).view(0)
NOVICE = PlayerSpec.registered("novice")


@pytest.fixture
def switch(monkeypatch):
    monkeypatch.setattr(jobs, "_switch", EngineSwitch())
    return jobs._switch


def decide(switch, engine="native"):
    decided = jobs.decide(jobs.Question(NOVICE, 0, engine), VIEW)
    switch._thread.submit(int).result()
    return decided


def make_compiling_free(monkeypatch):
    monkeypatch.setattr(engine_switch, "_SECONDS_FOR_ANY_BOT", 0)
    monkeypatch.setattr(engine_switch, "_SECONDS_PER_CHARACTER", 0)


def test_a_seat_reuses_the_scores_of_its_last_decision(switch, monkeypatch):
    first = decide(switch, "python")
    monkeypatch.delattr("catanbot_runtime.search.evaluator.Evaluator._score_rivals")
    assert decide(switch, "python") == first


@pytest.mark.slow
def test_a_bot_goes_native_once_its_work_has_passed_the_cost_of_compiling_it(switch, monkeypatch):
    assert [decide(switch).engine for _ in range(2)] == ["python"] * 2
    make_compiling_free(monkeypatch)
    assert [decide(switch, "python").engine for _ in range(2)] == ["python"] * 2
    before, after = decide(switch), decide(switch)
    assert (before.engine, after.engine, after.choice) == ("python", "native", before.choice)


def test_a_worker_never_builds_the_kernel_and_uses_it_once_it_is_there(switch, monkeypatch, tmp_path):
    make_compiling_free(monkeypatch)
    with monkeypatch.context() as patch:
        patch.setattr(engine_switch, "_kernel_path", lambda: tmp_path / "missing")
        patch.delattr(engine_switch, "kernel_for")
        _, second = decide(switch), decide(switch)
        assert (second.engine, second.lacks_kernel) == ("python", True)
    assert [decide(switch).engine for _ in range(2)] == ["python", "native"]


@pytest.mark.slow
def test_play_goes_on_while_the_kernel_is_built_and_the_build_ends_with_the_server(tmp_path, monkeypatch):
    def builders():
        with suppress(psutil.Error):
            return [each for each in psutil.Process().children(True) if "catanbot.engines.build" in each.cmdline()]

    monkeypatch.setenv("CATANBOT_CACHE", str(tmp_path / "cache"))
    with served(tmp_path / "data") as api:
        table = api.table(*[{"kind": "policy", "name": "starter"}] * 4, target=20, max_offers=10)
        (builder,) = eventually(builders)
        ply = table.read()["ply"]
        eventually(lambda: table.read()["ply"] > ply + 20)
        assert not is_gone(builder)
    eventually(lambda: is_gone(builder))
    assert not list((tmp_path / "cache").glob("*.bin"))


def test_a_build_that_fails_is_logged(monkeypatch, caplog):
    monkeypatch.setattr("sys.executable", "false")
    asyncio.run(thinking._build_kernel())
    assert caplog.records[-1].msg == {"event": "native_unavailable", "reason": "its build ended with 1"}
