"""What each depth costs and what it buys.

python -m tests.benchmarks.depth [times | budget | matches] [GAMES]
"""

import statistics
import sys

from catanbot import Bot, Game
from catanbot.formulas.compiling import CACHE
from catanbot.game_loop import play_game
from catanbot_compiler.language.builtins import BUILT_IN_VALUES
from catanbot_runtime.abi import MAX_DEPTH
from catanbot_runtime.search.evaluator import EMPTY_CACHE
from tests.benchmarks.matches import report_match
from tests.benchmarks.speed import HEAVY
from tests.benchmarks.timing import peer_games, print_machine, timed
from tests.support import conformance
from tests.support.games import Table
from tests.support.judging import YARDSTICK, searched

# Formulas that get the least work out of a step, or the most positions out of the budget.
SLOW_FORMULAS = {
    "a constant": "1",
    "every built-in value": " + ".join(BUILT_IN_VALUES),
    "rounding, which no memo helps": "sum(c in corners: round(floor(ceil(round(c.building + game.bank.total)))))",
    "memos that miss": "fn f(x) = max(e in game.robber.edges: x); sum(c in corners: f(c.owner.roads) + f(game.deck))",
    "keys that hash alike": (
        "fn f(a, b) = sum(c in game.robber.corners: a); fn g(a) = "
        + "+".join(f"f(a, {2 ** (61 * n)})" for n in range(12))
        + "; sum(n in numbers: "
        + "+".join(f"g({2 ** (61 * n)})" for n in range(12))
        + ")"
    ),
    "long keys on short calls": (
        "".join(f"fn f{n}(x) = f{n + 1}(x);" for n in range(23))
        + f"fn f23(x) = if(x, x, {'+'.join(BUILT_IN_VALUES)} + sum(c in game.robber.corners: c.owner.hand.total));"
        + f"sum(h in hexes, n in numbers: f0(h.number + n.value)) + if(0, {'+'.join(f'f{n}(1)' for n in range(24))}, 0)"
    ),
    "tables that are never read": (
        "".join(
            f"fn t{n}(c: corner, x) = sum(h in c.hexes: h.pips * x + {'+'.join(BUILT_IN_VALUES)});" for n in range(3)
        )
        + "fn f(x) = sum(c in game.robber.corners where c.city: "
        + "+".join(f"t{n}(c, x) + t{n}(c, x)" for n in range(3))
        + "); sum(n in numbers: f(n.value + game.bank.total))"
    ),
    "tables that are never read, under keys that hash alike": (
        "".join(f"fn t{n}(c: corner, a, b) = sum(h in c.hexes: h.pips * a + b);" for n in range(3))
        + "fn f(a, b) = sum(c in game.robber.corners where c.city: "
        + "+".join(f"t{n}(c, a, b) + t{n}(c, a, b)" for n in range(3))
        + "); fn g(a) = "
        + "+".join(f"f(a, {2 ** (61 * n)})" for n in range(7))
        + ";"
        + "+".join(f"g({2 ** (61 * n)} + 0 * game.bank.total) * game.bank.ore" for n in range(7))
    ),
    "who leads": "sum(c in corners, s in seats: s.leads / (1 + game.bank.total + c.owner.leads))",
}


def decision_times(games):
    """Of four yardsticks with offers, over the decisions that have a choice."""
    for depth in range(1, MAX_DEPTH + 1):
        CACHE.clear()
        peer, times, positions, ran_out = peer_games(), [], 0, 0
        for seed in range(games):
            peer.run(seed)
            game, latest = Game(4, seed), [EMPTY_CACHE] * 4
            while not game.over:
                view, index = game.view(game.to_act), 0
                if len(view.decision.options) > 1:
                    settings = {"depth": depth, "seed": seed, "earlier": latest[view.seat]}
                    seconds, (choice, search) = timed(searched, YARDSTICK, view, **settings)
                    latest[view.seat] = search.evaluator.cache
                    times.append(seconds)
                    positions += len(search.evaluator.cache)
                    ran_out += choice.fallback is not None
                    index = choice.index
                game.apply(view.seat, index)
        mean, hundredths = statistics.fmean(times), statistics.quantiles(times, n=100)
        print(
            f"depth {depth}: {positions / sum(times):,.0f} positions/s; mean {mean * 1e3:.2f} ms"
            f" = {mean / peer.seconds_an_action:.1f} Catanatron actions; median {hundredths[49] * 1e3:.2f} ms,"
            f" 99th percentile {hundredths[98] * 1e3:.1f} ms, worst {max(times) * 1e3:.0f} ms;"
            f" out of steps {ran_out / len(times):.2%}",
            flush=True,
        )


def crowded_views():
    """Positions with as many lines as can be, most of them leading to the same few places."""
    cards = dict.fromkeys(("knight", "road_building", "year_of_plenty", "monopoly"), 1)
    pieces = {"settlements": {0: [0, 9, 23, 45]}, "roads": {0: [[0, 4, 8], [9, 14, 19], [23, 29, 34], [45, 49]]}}
    for held in 6, 17:
        hands = {0: dict.fromkeys(("lumber", "brick", "wool", "grain", "ore"), held), 1: {"ore": 1}}
        for devs in {}, {0: cards}:
            yield f"{5 * held} cards", Table.arranged(2, hands=hands, devs=devs, target=99, **pieces).view
    hands = {0: {"wool": 19, "ore": 19, "grain": 12}}
    yield "a hand to trade", Table.arranged(2, settlements={0: [0]}, hands=hands, deck={}).view
    rings = {0: [[18, 13, 9, 14, 19, 24, 18, 23, 29, 34], [24, 30, 35]]}
    hands = {0: {"lumber": 19, "brick": 19}}
    yield "a tangle of roads", Table.arranged(2, settlements={0: [18, 30]}, roads=rings, hands=hands).view
    yield "the opening", Game(2, 0).view(0)


def budget(games):
    for name, text in conformance.bots().items():
        if len(text) > HEAVY:
            efforts = [each for seed in range(games) for each in play_game(Game(4, seed), [Bot(text, seed=seed)] * 4)]
            share = sum(effort.out_of_steps for effort in efforts) / sum(effort.decisions for effort in efforts)
            print(f"{name} runs out of steps on {share:.2%} of its decisions with a choice", flush=True)
    trials = []
    for name, text in SLOW_FORMULAS.items():
        for situation, view in crowded_views():
            CACHE.clear()
            seconds, choice = timed(Bot(text, depth=MAX_DEPTH).decide, view)
            trials.append((seconds, f"{name}, {situation}, {choice.steps:,} steps"))
    for seconds, trial in sorted(trials, reverse=True)[:3]:
        print(f"slowest decisions: {seconds:.2f} s for {trial}")


def matches(games):
    for depth in range(2, MAX_DEPTH + 1):
        deeper, shallower = (lambda seed, each=each: Bot(YARDSTICK, seed, each) for each in (depth, depth - 1))
        report_match(f"depth {depth} against depth {depth - 1}", deeper, shallower, games)


PARTS = {"times": (decision_times, 20), "budget": (budget, 20), "matches": (matches, 1000)}

if __name__ == "__main__":
    print_machine()
    for part in sys.argv[1:2] or PARTS:
        run, games = PARTS[part]
        run(int(sys.argv[2]) if len(sys.argv) > 2 else games)
