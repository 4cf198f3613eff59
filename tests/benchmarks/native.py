"""The native engine's speed, memory and start-up. Unix only.

python -m tests.benchmarks.native [engines | peers | memory | start] [COUNT]

`peers` needs Catanatron 3.3.0, and fastcatan, which needs Python 3.12.
"""

import os
import random
import statistics
import sys
from contextlib import ExitStack
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from catanbot import Bot, Game, bots, player
from catanbot.arena.catanatron_compat import Opponent
from catanbot.formulas.compiling import CACHE
from catanbot.game_loop import _table, play_in_kernel
from tests.benchmarks.timing import Meter, peer_games, print_machine, timed
from tests.benchmarks.tournament import command_cost
from tests.support import conformance
from tests.support.cli import run_json
from tests.support.judging import YARDSTICK
from tests.support.random_bots import random_bot

NATIVE_GAMES_FOR_ONE = 25  # so that both engines play for about as long


def _tournament(text, depth, games, engine, seed):
    """The whole command, with a results file. A first call compiles the bot, and a later one finds it cached."""
    with TemporaryDirectory() as folder:
        Path(folder, "mine.bot").write_text(text)
        options = f"--games {games} --engine {engine} --seed {seed} --workers 1 --out {folder}/games.db"
        return run_json("tournament", *[f"{folder}/mine.bot:depth={depth}"] * 4, *options.split())["games"]


def engines(games=12):
    ratios, texts = {}, conformance.bots() | {"champion": bots()["champion"].text}
    native, python = Meter(_tournament, "catanbot.cli"), Meter(_tournament, "catanbot.cli")
    for seed, (name, depth) in enumerate(product(texts, (1, 2))):
        rates = []
        for meter, engine, count in (native, "native", NATIVE_GAMES_FOR_ONE * games), (python, "python", games):
            if engine == "native" or not seed:
                meter.warm_up(texts[name], depth, 4, engine, seed)
            seconds, played = meter.run(texts[name], depth, count, engine, seed)
            rates.append(played / seconds)
        ratios[name, depth] = rates[0] / rates[1]
        print(f"  {name:26} depth {depth}: {rates[0]:6.1f} and {rates[1]:5.2f} games/s, {ratios[name, depth]:5.1f}x")
    for depth in 1, 2:
        each = [ratios[name, depth] for name in conformance.bots()]
        print(f"depth {depth}: {statistics.geometric_mean(each):.1f}x, from {min(each):.1f}x to {max(each):.1f}x")


def _native_games(make_player, games, seed):
    """From nothing, as the peer's are: a new board, new players and the game."""
    seeds = range(seed * games, (seed + 1) * games)
    return sum(len(play_in_kernel(Game(4, each, max_offers=0), [make_player(each)] * 4, "native")[1]) for each in seeds)


def _kernel_steps(games, seed):
    seconds = steps = 0
    for each in range(seed * games, (seed + 1) * games):
        with ExitStack() as stack:
            taken, answers = timed(
                _table(Game(4, each, max_offers=0), [player("random", each)] * 4, "native", stack).play
            )
        seconds, steps = seconds + taken, steps + len(answers)
    return seconds, steps


def fastcatan_steps(seed, count=256, rounds=1500):
    """Only its masks and steps are timed. Ours also choose the moves."""
    os.environ["OMP_NUM_THREADS"] = "1"
    import fastcatan
    import numpy as np

    games, rng, seconds = fastcatan.BatchedEnv(count, seed), np.random.default_rng(seed), 0
    masks, dones = np.zeros((count, fastcatan.MASK_WORDS), np.uint64), np.zeros(count, np.uint8)
    games.reset()
    for _ in range(rounds):
        seconds += timed(games.write_masks, masks)[0]
        legal = np.unpackbits(masks.view(np.uint8), axis=1, bitorder="little")
        actions = (legal * (1 + rng.random(legal.shape, np.float32))).argmax(axis=1).astype(np.uint32)
        seconds += timed(games.step_autoreset, actions, dones)[0]
    return seconds, count * rounds


def peers(rounds=20):
    meters = {
        "Catanatron, random": peer_games(),
        "random": Meter(partial(_native_games, partial(player, "random"), 200), "catanbot"),
        "fastcatan": Meter(fastcatan_steps, "numpy", times_itself=True),
        "the kernel alone": Meter(partial(_kernel_steps, 200), "catanbot", times_itself=True),
        "Catanatron, value": peer_games(Opponent.VALUE),
        "yardsticks": Meter(partial(_native_games, partial(Bot, YARDSTICK), 100), "catanbot"),
    }
    for meter in meters.values():
        meter.warm_up(rounds)
    for seed, meter in product(range(rounds), meters.values()):
        meter.run(seed)
    for peer, ours in ("Catanatron, random", "random"), ("fastcatan", "the kernel alone"):
        theirs, mine = (meters[name].seconds_an_action * 1e9 for name in (peer, ours))
        print(f"{peer}: {theirs:,.0f} ns an action; {ours}: {mine:,.0f} ns, {theirs / mine:.2f}x as fast")
    theirs, mine = meters["Catanatron, value"].games_a_second, 100 * meters["yardsticks"].games_a_second
    print(f"four value players: {theirs:.2f} games/s; four yardsticks, no offers: {mine:.0f}, {mine / theirs:.0f}x")


def memory(games=100_000):
    for count in games // 100, games // 10, games:
        cost = command_cost(["starter"] * 4, count, workers=1)
        print(f"a tournament of {cost.games:,} games: {cost.megabytes:.0f} MB at the peak", flush=True)
    for seed in range(1, games // 100 + 1):
        Bot(random_bot(random.Random(seed)), engine="native").choose(Game(2, seed).view(0))
        if seed % (games // 1000) == 0:
            resident = psutil.Process().memory_info().rss / 2**20
            print(f"after {seed:,} bots, of which {len(CACHE)} are cached: {resident:.0f} MB", flush=True)


def start(runs=7):
    """One rotation of short games, so that nearly all is start-up. The native side also compiles four bots."""
    seconds = {"native": [], "python": []}
    for _, engine in product(range(runs), seconds):
        options = f"--engine {engine} --max-turns 1"
        seconds[engine].append(command_cost(["starter", "pioneer", "general", "merchant"], 4, 1, options).seconds)
    native, python = map(statistics.median, seconds.values())
    print(f"a warm start: {native:.2f} s, against {python:.2f} s on the Python engine")


PARTS = {part.__name__: part for part in (engines, peers, memory, start)}

if __name__ == "__main__":
    print_machine()
    for part in sys.argv[1:2] or PARTS:
        PARTS[part](*map(int, sys.argv[2:]))
