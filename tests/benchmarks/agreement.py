"""Far more random bots than the suite has time for: scores against the reference, and choices against plain code.

python -m tests.benchmarks.agreement [BOTS] [FIRST_SEED]
"""

import random
import sys

from catanbot import Bot, compile_bot
from catanbot_compiler import pipeline
from catanbot_compiler.optimise import group_terms, simplify
from tests.support.agreement import assert_agrees, some_views
from tests.support.random_bots import random_bot, random_nested_walk

# Small bots seldom trigger a pass or reach a limit, so the thresholds vary too. The first of each is the real one.
THRESHOLDS = [
    (module, name, (getattr(module, name), *others))
    for module, name, others in (
        (group_terms, "_LEAST_WORK", (0, 3)),
        (group_terms, "_MOST_TERMS", (2, 64)),
        (simplify, "_MOST_COPIED", (30, 6000)),
        (pipeline, "_MOST_NODES_TO_OPTIMISE", (0, 10_000, 10_000)),
    )
]
MOST_STEPS_TO_PLAY = 1500


def check(seed):
    rng = random.Random(seed)
    for module, name, values in THRESHOLDS:
        setattr(module, name, rng.choice(values))
    text, views = random_bot(rng) if seed % 10 else random_nested_walk(rng), some_views(rng, 4)
    assert_agrees(text, views, rng)
    bot, plain = Bot(text), compile_bot(text, optimise=False)
    if plain.max_steps <= MOST_STEPS_TO_PLAY:
        for view in views[:4]:
            assert bot.decide(view) == Bot(plain).decide(view), text


if __name__ == "__main__":
    bots = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    first, faults = int(sys.argv[2]) if len(sys.argv) > 2 else 0, 0
    for seed in range(first, first + bots):
        try:
            check(seed)
        except Exception as error:
            faults += 1
            print(f"seed {seed}: {error!r}", flush=True)
    print(f"{faults} of {bots:,} bots disagreed")
    sys.exit(faults > 0)
