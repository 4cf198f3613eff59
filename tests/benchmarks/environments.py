"""A step of the environments against their peers', and the memory of an export. Unix only.

python -m tests.benchmarks.environments [steps | opponents | export] [COUNT]

`steps` needs Catanatron 3.3.0, and fastcatan, which needs Python 3.12.
"""

import os
import random
import subprocess
import sys
import time
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from catanbot import tournament
from catanbot.env import CatanEnv, CatanVectorEnv
from tests.benchmarks.native import fastcatan_steps
from tests.benchmarks.timing import Meter, peer_games, print_machine, timed
from tests.catanbot.env.playing import random_actions

GAMES = 256


def _vector_steps(rounds, settings, seed):
    """From the first deal on, so every reset is timed. Choosing the actions is not."""
    env, rng = CatanVectorEnv(GAMES, **settings), np.random.default_rng(seed)
    seconds, (observation, _) = timed(env.reset, seed=seed)
    count = GAMES * rounds
    for _ in range(rounds):
        taken, (observation, _, terminated, truncated, _) = timed(
            env.step, random_actions(observation["action_mask"], rng)
        )
        seconds, count = seconds + taken, count - (terminated | truncated).sum()  # the next step only resets those
    return seconds, int(count)


def _single_steps(make, legal, steps, seed):
    env, rng = make(), random.Random(seed)
    seconds, (observation, info) = timed(env.reset, seed=seed + 1)
    for _ in range(steps):
        taken, (observation, _, terminated, truncated, info) = timed(env.step, rng.choice(legal(observation, info)))
        seconds += taken
        if terminated or truncated:
            taken, (observation, info) = timed(env.reset)
            seconds += taken
    return seconds, steps


def _our_env():
    return CatanEnv(4, max_offers=0)


def _peer_env():
    import catanatron
    from catanatron.gym.envs.catanatron_env import CatanatronEnv

    rivals = [color for color in catanatron.Color if color != catanatron.Color.BLUE]
    return CatanatronEnv({"enemies": list(map(catanatron.RandomPlayer, rivals))})


def _in_mask(observation, info):
    return observation["action_mask"].nonzero()[0]


def _in_info(observation, info):
    return info["valid_actions"]


def _meter(work, *arguments, library="catanbot.env"):
    return Meter(partial(work, *arguments), library, times_itself=True)


def steps(rounds=5):
    meters = {
        "Catanatron, a bare action": peer_games(),
        "fastcatan's BatchedEnv": _meter(fastcatan_steps, library="numpy"),
        "CatanVectorEnv": _meter(_vector_steps, 8000, {}),
        "CatanVectorEnv, no offers": _meter(_vector_steps, 4000, {"max_offers": 0}),
        "Catanatron's environment": _meter(_single_steps, _peer_env, _in_info, 1500, library="catanatron"),
        "CatanEnv": _meter(_single_steps, _our_env, _in_mask, 30_000),
        "CatanVectorEnv, three random": _meter(_vector_steps, 1500, {"max_offers": 0, "opponents": "random"}),
    }
    for meter in meters.values():
        meter.warm_up(rounds)
    for seed, (name, meter) in product(range(rounds), meters.items()):
        for game in range(20 if "bare" in name else 1):
            meter.run(20 * seed + game)
    costs = {name: meter.seconds_an_action for name, meter in meters.items()}
    for name, cost in costs.items():
        ratios = (f"{costs[peer] / cost:.2f}x {peer}" for peer in costs if not peer.startswith(("CatanV", "CatanE")))
        print(f"{name}: {cost * 1e9:,.0f} ns a step; {', '.join(ratios)}")


def opponents(rounds=300):
    for name in "starter", "general", "champion", "house":
        seconds, count = _vector_steps(rounds // (10 if name == "house" else 1), {"opponents": name}, 0)
        print(f"against three of {name}: {seconds / count * 1e6:.1f} us a step of the learner")


def export(games=400):
    """Each run is a process of its own, so that its peak is its own."""
    with TemporaryDirectory() as folder:
        for count, options in product((games, 10 * games), (["--decisions"], [])):
            count *= 1 if options else 20
            file, out = Path(folder, f"{count}.db"), Path(folder, "out.parquet")
            tournament(["starter", "general"], games=count, seed=1, out=file)
            started = time.monotonic()
            process = subprocess.Popen([sys.executable, "-m", "catanbot", "export", file, out, "--overwrite", *options])
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = status
            assert not status
            sizes = f"{usage.ru_maxrss / 1024:.0f} MB at the peak, {out.stat().st_size / 1e6:.1f} MB on disk"
            print(f"  {time.monotonic() - started:.1f} s, {sizes}")


PARTS = {part.__name__: part for part in (steps, opponents, export)}

if __name__ == "__main__":
    print_machine()
    for part in sys.argv[1:2] or PARTS:
        PARTS[part](*map(int, sys.argv[2:]))
