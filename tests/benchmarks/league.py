"""How soon a league rates a newcomer, and how it scales.

python -m tests.benchmarks.league settling [SEATS] [ROUND_ROBIN_GAMES] | scale
"""

import resource
import shutil
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

import catanbot
from catanbot.leagues.playing import Planner
from catanbot.leagues.store import changing, reading
from catanbot.support.process_pool import ProcessPool
from catanbot_runtime.search import JUDGEMENT_VERSION
from tests.benchmarks.timing import print_machine

SEED = 419_000
BOTS = sorted((Path(__file__).parents[1] / "conformance" / "bots").glob("*.bot"))
SIZES = (100, 20_000), (100, 200_000), (1000, 100_000), (1000, 1_000_000)  # bots and games


def settling(seats=4, games=12_000):
    """Each of five newcomers joins its own copy of a league of 29. In all, that plays a fifth as many games."""
    bots = Random(SEED).sample(BOTS, 34)
    results = catanbot.tournament([*bots, "house"], seats=seats, games=games, seed=SEED)
    long = {each.label: each.rating.value for each in results.summary.players}
    with TemporaryDirectory() as folder:
        before = catanbot.League(Path(folder, "before.db"))
        before.add(bots[:29], seats=seats, seed=SEED + 2)
        before.run(games // 5 - games // 50)
        for bot in bots[29:]:
            league = catanbot.League(shutil.copyfile(before.path, Path(folder, f"{bot.stem}.db")))
            league.add(bot)
            league.run(games // 50)
            standings = {each.name: each for each in league.table().players}
            rating, played = standings[bot.stem].rating, standings[bot.stem].games
            inside = sum(
                holds(each.rating, long[name] - long["house"]) for name, each in standings.items() if each.version
            )
            print(
                f"{bot.stem}, {played} games: {rating.value:.0f} ({rating.low and round(rating.low)} to "
                f"{rating.high and round(rating.high)}); round robin {long[bot.stem] - long['house']:.0f}; "
                f"{inside} of the 30 intervals hold the round robin's rating",
                flush=True,
            )


def holds(rating, value):
    return (rating.low is None or rating.low <= value) and (rating.high is None or value <= rating.high)


def add_made_up_scores(path, bots, games):
    """Ratings read the scores alone, so the games need not be played."""
    random = Random(SEED)
    strengths = [random.lognormvariate(0, 1) for _ in range(bots + 1)]
    with changing(path) as league:
        for rotation in range(games // 4):
            table = random.sample(range(bots + 1), 4)
            winners = random.choices(table, [strengths[each] for each in table], k=4)
            league._add_score(JUDGEMENT_VERSION, rotation, table, winners)


def show(path):
    started = process_time()
    catanbot.League(path).table().to_json()
    return f"{process_time() - started:.1f} s, {megabytes()} MB"


def choose(path):
    """The first round reads every score and compiles the bots. A later one does neither."""
    planner, seconds = Planner(), []
    for _ in range(2):
        started = process_time()
        with reading(path) as league:
            games = 4 * len(planner.next_round(league, 10**6))
        seconds.append(process_time() - started)
    return f"{seconds[0]:.1f} s at first, then {seconds[1]:.2f} s for {games:,} games, {megabytes()} MB"


def megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000


def in_a_new_process(function, *arguments):
    pool = ProcessPool(1)
    try:
        return pool.submit(function, *arguments).result()
    finally:
        pool.close()


def make(path, bots, games):
    catanbot.League(path).add(
        {f"bot {n}": catanbot.compile_bot(f"victory_points + {n + 1} * cards_per_roll") for n in range(bots)}
    )
    add_made_up_scores(path, bots, games)


def scale():
    for bots, games in SIZES:
        with TemporaryDirectory() as folder:
            in_a_new_process(make, path := Path(folder, "league.db"), bots, games)
            print(
                f"| {bots:,} | {games:,} | {in_a_new_process(show, path)} | {in_a_new_process(choose, path)} |",
                flush=True,
            )


if __name__ == "__main__":
    print_machine()
    {"settling": settling, "scale": scale}[sys.argv[1]](*map(int, sys.argv[2:]))
