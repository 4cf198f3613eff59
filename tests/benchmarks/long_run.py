"""Long runs of the yardstick: memory, games that finish, trades, and wins against random play. Unix only.

python -m tests.benchmarks.long_run [GAMES]
"""

import resource
import sys

from catanbot import Bot, Game, player
from tests.benchmarks.matches import report_match
from tests.support.games import played_out
from tests.support.judging import YARDSTICK


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def four_yardsticks(games):
    finished = trades = with_a_trade = 0
    for played in range(1, games + 1):
        game = played_out(Game(4, played), Bot(YARDSTICK, seed=played))
        closed = sum(event.move.move == "confirm" for event in game.events(None))
        finished, trades, with_a_trade = (
            finished + (game.winner is not None),
            trades + closed,
            with_a_trade + bool(closed),
        )
        if played in (games // 10, games // 2, games):
            print(f"peak memory after {played:,} games: {peak_megabytes():.1f} MB", flush=True)
    print(f"{finished:,} of {games:,} finished; {trades / games:.1f} trades a game, and some in {with_a_trade:,} games")


if __name__ == "__main__":
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    four_yardsticks(games)
    report_match(
        "yardstick against random", lambda seed: Bot(YARDSTICK, seed), lambda seed: player("random", seed), games // 2
    )
