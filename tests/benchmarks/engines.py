"""Compares the two engines at far more length than the suite has time for.

python -m tests.benchmarks.engines games [SEED]          every conformance bot, at each table size and depth
python -m tests.benchmarks.engines values [BOTS] [SEED]  random bots' values and steps
"""

import random
import sys
from itertools import product

from catanbot import Bot, bots, compile_bot
from tests.support import conformance
from tests.support.agreement import some_views
from tests.support.engines import assert_same_game, assert_same_values, random_table
from tests.support.random_bots import random_bot, random_nested_walk


def games(seed=0):
    """The bot of a case has every other seat, and others of depth 1 have the rest."""
    texts = conformance.bots() | {name: entry.text for name, entry in bots().items() if entry.text}
    for case in product(texts, range(2, 7), range(1, 5)):
        name, seats, depth = case
        rng = random.Random(f"{seed}{case}")
        players = [
            Bot(rng.choice(list(texts.values())), seat, 1) if seat % 2 else Bot(texts[name], seat, depth)
            for seat in range(seats)
        ]
        yield case, assert_same_game, random_table(rng.random(), seats, max_turns=100), players


def values(count=20_000, first=0):
    for seed in range(first, first + count):
        rng = random.Random(seed)
        text = random_bot(rng) if seed % 10 else random_nested_walk(rng)
        yield seed, assert_same_values, compile_bot(text), some_views(rng, 4), rng


if __name__ == "__main__":
    faults = compared = 0
    for case, check, *arguments in {"games": games, "values": values}[sys.argv[1]](*map(int, sys.argv[2:])):
        try:
            compared += bool(check(*arguments))
        except Exception as error:
            faults += 1
            print(f"{case}: {error!r}", flush=True)
        if compared % 100 == 0:
            print(f"{compared:,} so far", file=sys.stderr)
    print(f"{compared:,} agreed, and {faults} did not")
    sys.exit(faults > 0)
