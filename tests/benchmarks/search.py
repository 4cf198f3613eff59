"""The strength of `mcts` against its time, in two-seat games against its formula at depth 2.

python -m tests.benchmarks.search [GAMES] [SIMULATIONS]...
"""

import sys
from time import process_time

import catanbot
from tests.benchmarks.timing import print_machine
from tests.benchmarks.tuning import shown
from tests.support.games import decisions

SEED = 417_500
TIMED_GAMES = 6


def milliseconds(name):
    """Processor time for a decision with more than one option, in the formula's own games."""
    player, formula = catanbot.player(name), catanbot.Bot(catanbot.bots()["champion"].text, engine="native")
    games = (catanbot.Game(2, SEED + number) for number in range(TIMED_GAMES))
    views = [view for game in games for view in decisions(game, formula) if len(view.decision.options) > 1]
    player.choose(views[1])  # the first search compiles the formula and measures its scale
    started = process_time()
    for view in views:
        player.choose(view)
    return 1000 * (process_time() - started) / len(views)


def main(games=400, *budgets):
    for simulations in budgets or (64, 512, 2048, 8192):
        name = f"mcts:simulations={simulations}"
        results = catanbot.tournament([name, "champion:depth=2"], field=True, seats=2, games=games, seed=SEED)
        print(f"{name}: {shown(results.summary.players[0].win_rate)}, {milliseconds(name):.1f} ms", flush=True)


if __name__ == "__main__":
    print_machine()
    main(*map(int, sys.argv[1:]))
