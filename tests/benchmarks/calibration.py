"""How often the intervals and the sequential test are right, by simulation.

python -m tests.benchmarks.calibration rates|ratings|errors|power
"""

import sys
from random import Random
from statistics import fmean, median

from tests.catanbot.stats.simulated import rate_coverage, rating_coverage, sequential_trial

LUCKS = -0.5, 0, 0.5  # luck cancels, games are independent, the board picks the winner


def rates(generator):
    for strengths in [1, 1], [1, 1, 1, 1], [1, 6, 6, 7]:
        for rotations in 5, 25, 200:
            shares = (rate_coverage(generator, strengths, rotations, luck, trials=2000) for luck in LUCKS)
            yield (
                f"{len(strengths)} seats, true rate {1 / sum(strengths):.0%}, {rotations} rotations",
                *percents(shares),
            )


def ratings(generator):
    for players, seats, rotations, trials in (4, 4, 25, 200), (8, 2, 400, 100), (100, 4, 250, 10):
        shares = (rating_coverage(generator, players, seats, rotations, luck, trials) for luck in LUCKS)
        yield f"{players} players, {seats} seats, {rotations} rotations", *percents(shares)


def errors(generator):
    shares = (
        fmean(sequential_trial(generator, 0, 2, luck, cap=4000)[0].verdict() != "undecided" for _ in range(300))
        for luck in LUCKS
    )
    yield "equal bots called different within 4,000 games", *percents(shares)


def power(generator):
    for edge in 0.02, 0.03, 0.05, 0.1, 0.2:
        tests, games = zip(*(sequential_trial(generator, edge, 2, 0, cap=4000) for _ in range(200)), strict=True)
        found = fmean(test.verdict() == "better" for test in tests)
        yield f"true rate {0.5 + edge:.0%}", f"called better {found:.0%}", f"median games {median(games):,.0f}"


def percents(shares):
    return (f"{share:.1%}" for share in shares)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        for row in {"rates": rates, "ratings": ratings, "errors": errors, "power": power}[name](Random(1)):
            print(*row, sep=" | ", flush=True)
