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
TIMED_GAMES = {2: 6, 4: 1}  # by seats


def milliseconds(names, seats):
    """Processor time for a decision with more than one option, in the formula's own games. The players take turns."""
    formula = catanbot.Bot(catanbot.bots()["champion"].text, engine="native")
    games = (catanbot.Game(seats, SEED + number) for number in range(TIMED_GAMES[seats]))
    views = [view for game in games for view in decisions(game, formula) if len(view.decision.options) > 1]
    players, seconds = {name: catanbot.player(name) for name in names}, dict.fromkeys(names, 0.0)
    players[names[0]].choose(views[1])  # the first search measures the formula's scale
    for view in views:
        for name, player in players.items():
            started = process_time()
            player.choose(view)
            seconds[name] += process_time() - started
    return {name: 1000 * seconds[name] / len(views) for name in names}


def main(games=400, *budgets):
    names = [f"mcts:simulations={simulations}" for simulations in budgets or (64, 512, 2048, 4096, 8192)]
    for seats in TIMED_GAMES:
        print(f"ms with {seats} seats:", *(f"{each:.1f}" for each in milliseconds(names, seats).values()), flush=True)
    for name in names:
        results = catanbot.tournament([name, "champion:depth=2"], field=True, seats=2, games=games, seed=SEED)
        print(f"{name}: {shown(results.summary.players[0].win_rate)}", flush=True)


if __name__ == "__main__":
    print_machine()
    main(*map(int, sys.argv[1:]))
