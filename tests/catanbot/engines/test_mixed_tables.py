"""Whoever shares the table, formula bots decide natively, and the game is the Python engine's."""

import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from catanbot import Bot, Game, Offer, compare, player
from catanbot.game_loop import play_game
from catanbot_runtime.search.root import RootSearch
from tests.catanbot.players.agents.commands import ours
from tests.catanbot.players.strangers import Last
from tests.catanbot.players.test_game_order import listing
from tests.catanbot.tournaments.running import contents, short_tournament, wait_until
from tests.support.cli import run, start
from tests.support.judging import YARDSTICK, real_views


class Haggler(Last):
    """Makes offers that are not among the options, which the kernel cannot be told by an index."""

    turn = None

    def choose(self, view):
        if view.turn != self.turn and isinstance(listed := view.decision.options[-1], Offer):
            self.turn = view.turn
            return Offer(listed.give, {name: 2 for name, count in listed.get.items() if count})
        return super().choose(view)


class Delegating:
    def __init__(self, engine):
        self.choose = Bot(YARDSTICK, engine=engine).choose


NEIGHBOURS = {
    "house": lambda engine: player("house"),
    "a player with free offers": lambda engine: Haggler(),
    "a guarded bot": lambda engine: Bot(YARDSTICK, guard=True, engine=engine),
    "a player that asks a bot of its own": Delegating,
}


@pytest.fixture
def python_searches(monkeypatch):
    searches, choose = [], RootSearch.choose
    monkeypatch.setattr(RootSearch, "choose", lambda *arguments: searches.append(1) or choose(*arguments))
    return searches


@pytest.mark.parametrize("neighbour", NEIGHBOURS)
def test_a_mixed_table(neighbour, checked_kernel, python_searches):
    def played(engine):
        game, answers = Game(3, 4, max_turns=40), []
        players = Bot(YARDSTICK, depth=2, engine=engine), NEIGHBOURS[neighbour](engine), player("random")
        return play_game(game, players, answers, engine), answers, game.record()

    native = played("native")
    assert not python_searches
    assert native == played("python")
    assert python_searches
    assert any(isinstance(answer, Offer) for answer in native[1]) == ("free offers" in neighbour)


@pytest.mark.slow
def test_beside_an_agent(python_searches):
    arguments = "play", "starter", "far", "--agent", f"far={ours('random')}", "--seed", 1, "--max-turns", 12, "--json"
    native = run(*arguments, "--engine", "native").stdout
    assert not python_searches
    assert native == run(*arguments, "--engine", "python").stdout


def test_the_house_steps_in_for_a_bot_that_cannot_judge_one_move(monkeypatch):
    monkeypatch.setattr(Bot, "_limit", 2_000)
    games = {engine: Game(2, 1, max_turns=20) for engine in ("native", "python")}
    stats = [play_game(game, [Bot(YARDSTICK), player("random")], engine=engine) for engine, game in games.items()]
    assert stats[0] == stats[1]
    assert stats[0][0].out_of_steps
    assert games["native"].record() == games["python"].record()


def test_a_hosts_own_list_of_options(checked_kernel, python_searches):
    views = [
        listing(view, view.decision.options[::-1][:: 1 + place % 3]) for place, view in enumerate(real_views(3)[::3])
    ]
    python_searches.clear()
    native = list(map(Bot(YARDSTICK, depth=2, engine="native").decide, views))
    assert len(python_searches) < len(views) / 2  # those whose lists hold only trades that it does not want
    assert native == list(map(Bot(YARDSTICK, depth=2).decide, views))


def test_threads_share_one_bot():
    bot, views = Bot(YARDSTICK, depth=2, engine="native"), real_views(4)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(bot.decide, views * 3)) == list(map(bot.decide, views)) * 3


def test_a_run_is_native_unless_told_otherwise(python_searches):
    settings = {"games": 4, "seed": 1, "target": 4, "workers": 1}
    native = compare("starter", "house", **settings)
    assert not python_searches
    assert native == compare("starter", "house", engine="python", **settings)


@pytest.mark.parametrize("engines", [("native", "python"), ("python", "native")])
def test_a_file_started_on_one_engine_continues_on_the_other(engines, tmp_path):
    short_tournament(tmp_path / "whole.db", games=12)
    for games, engine in zip((6, 12), engines, strict=True):
        short_tournament(tmp_path / "parts.db", games=games, engine=engine)
    assert contents(tmp_path / "parts.db") == contents(tmp_path / "whole.db")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_a_game_that_would_go_on_for_hours():
    arguments = "random", "random", "--target", 1000, "--max-turns", 10**9, "--seed", 1, "--engine", "native"
    with start("play", *arguments) as process:
        assert process.stdout.readline() == b"seed 1\n"
        wait_until(lambda: any("llvmlite" in each.path for each in psutil.Process(process.pid).memory_maps()))
        begun = psutil.Process(process.pid).cpu_times().user
        wait_until(lambda: psutil.Process(process.pid).cpu_times().user > begun + 0.5)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, b"Traceback" in errors) == (130, False)
