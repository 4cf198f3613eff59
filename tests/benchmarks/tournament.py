"""Tournaments: two workers against one, the cost of storing, growth with the number of games, and a large run on paper.

python -m tests.benchmarks.tournament [workers | storing | growth] [GAMES]

Unix only. `workers` needs two cores with nothing else on them.
"""

import json
import os
import platform
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from catanbot.game_loop import play_game
from catanbot.tournaments.entrants import entrants_from
from catanbot.tournaments.game_codec import pack_answers
from catanbot.tournaments.rotation import Job, play_rotation
from catanbot.tournaments.schedule import Schedule
from catanbot.tournaments.store.rows import Header, StoredPlayer
from catanbot.tournaments.store.writer import open_writer
from catanbot_runtime.game.game import new_game
from catanbot_runtime.model.ruleset import Ruleset

SEATS = 4
BOTS = ["starter", "pioneer", "general", "merchant"]
QUICK = ["house"] * SEATS  # the quicker the games, the more any overhead shows
LARGE_RUN_GAMES, LARGE_RUN_CORES = 1_000_000, 100


class Cost(NamedTuple):
    games: int
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of the largest process
    file_bytes: int


def seconds_and_result(work, *arguments):
    """By the clock, to count the wait for the disk."""
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def command_cost(players, games, workers, options=""):
    """Of the whole command, as a user runs it."""
    with TemporaryDirectory() as folder:
        out, start = Path(folder, "games.db"), time.perf_counter()
        options = f"--games {games} --workers {workers} --seed 1 --json {options}".split()
        command = [sys.executable, "-m", "catanbot", "tournament", *players, *options, "--out", out]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            played = json.load(process.stdout)["games"]
            _, _, usage = os.wait4(process.pid, 0)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Cost(played, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes, out.stat().st_size)


def report_workers(games):
    one, two = (command_cost(BOTS, games, workers) for workers in (1, 2))
    print(f"{one.games:,} games of the example bots: {one.seconds:.1f} s on one worker, {two.seconds:.1f} s on two")
    print(f"  two workers against one: {one.seconds / two.seconds:.2f}x")
    report_large_run(two)


def report_storing(players, games):
    """Timed piece by piece, since the difference between two whole runs is mostly noise."""
    entrants, schedule, rules = entrants_from(players), Schedule(len(players), SEATS, seed=1), Ruleset(SEATS)
    stored, playing, storing = list(map(StoredPlayer.of, entrants)), 0, 0
    with (
        TemporaryDirectory() as folder,
        open_writer(Path(folder, "games.db"), Header("benchmark", 1, SEATS, games, rules, {}, "0", 0), stored) as file,
    ):
        answers = []
        play_game(new_game(rules, 1), [entrant.spec.build(1) for entrant in entrants], answers)
        for index in range(max(1, games // SEATS)):
            fixture = schedule.fixture(index)
            job = Job(index, fixture, tuple(entrants[player].spec for player in fixture.players), rules)
            seconds, recorded = seconds_and_result(play_rotation, job)
            packing = SEATS * seconds_and_result(pack_answers, answers)[0]  # part of the rotation, so timed again
            storing += packing + seconds_and_result(file.add_rotation, recorded)[0]
            playing += seconds - packing
    print(f"storing, as a share of play, for {', '.join(players)}: {storing / playing:.2%}")


def report_growth(games):
    small, large = (command_cost(QUICK, count, workers=2) for count in (games, 10 * games))
    for cost in small, large:
        milliseconds, size = 1000 * cost.cpu_seconds / cost.games, cost.file_bytes / cost.games
        each = f"{milliseconds:.1f} ms of CPU and {size:,.0f} bytes a game"
        print(f"{cost.games:,} games of house on two workers: {each}, {cost.megabytes:.0f} MB at the peak")


def report_large_run(cost):
    seconds, size = cost.cpu_seconds / cost.games, cost.file_bytes / cost.games
    minutes, rate = LARGE_RUN_GAMES * seconds / LARGE_RUN_CORES / 60, LARGE_RUN_CORES / seconds / SEATS
    print(f"the example bots take {1000 * seconds:.0f} ms of one core and {size:,.0f} bytes a game")
    print(
        f"  on paper, {LARGE_RUN_GAMES:,} games on {LARGE_RUN_CORES} cores: {minutes:.0f} minutes and "
        f"{LARGE_RUN_GAMES * size / 1e9:.2f} GB, if the scheduler passes {rate:.0f} rotations a second"
    )


def report_storing_for_each(games):
    for players in ["random"] * SEATS, QUICK, BOTS:
        report_storing(players, games)


PARTS = {"workers": (report_workers, 200), "storing": (report_storing_for_each, 60), "growth": (report_growth, 1000)}

if __name__ == "__main__":
    print(f"{platform.machine()}, {os.cpu_count()} cores; Python {platform.python_version()}")
    for part in sys.argv[1:2] or PARTS:
        run, games = PARTS[part]
        run(int(sys.argv[2]) if len(sys.argv) > 2 else games)
