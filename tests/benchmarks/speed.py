"""Whole games beside Catanatron, the optimiser on against off, and compiling.

python -m tests.benchmarks.speed [GAMES]
"""

import statistics
import sys
from functools import partial

from catanbot import Bot, CompiledBot, Game, compile_bot, player
from catanbot.formulas.compiling import CACHE
from catanbot_compiler.language.builtins import MAX_LENGTH
from tests.benchmarks.timing import our_games, peer_games, print_machine, timed
from tests.support import conformance
from tests.support.games import played_out
from tests.support.judging import YARDSTICK

HEAVY = 3000  # characters


def whole_games(games):
    peer = peer_games()
    at_random = our_games(partial(player, "random"), max_offers=0)
    yardsticks = {
        "no offers": our_games(partial(Bot, YARDSTICK), max_offers=0),
        "with offers": our_games(partial(Bot, YARDSTICK)),
    }
    for game in range(games):
        for place, meter in enumerate((peer, at_random, *yardsticks.values())):
            meter.run(place * games + game)
    print(
        f"Catanatron, four random: {peer.seconds_an_action * 1e6:.1f} us an action, {peer.games_a_second:.1f} games/s"
    )
    faster = peer.seconds_an_action / at_random.seconds_an_action
    print(f"four random, no offers: {at_random.seconds_an_action * 1e6:.1f} us an action, {faster:.2f}x faster")
    for name, meter in yardsticks.items():
        ratio = meter.games_a_second / peer.games_a_second
        print(f"four yardsticks, {name}: {meter.games_a_second:.1f} games/s, {ratio:.2f} of Catanatron's")


class _Recorder:
    """A formula that notes each score that the judgement asks for."""

    def __init__(self, formula):
        self._formula, self.asked = formula, []

    def __getattr__(self, name):
        return getattr(self._formula, name)

    def score(self, position, seat):
        self.asked.append((position, seat))
        return self._formula.score(position, seat)


def scores_asked(text, seed):
    """Those of one real game between four of this bot, in order."""
    compiled = compile_bot(text)
    recorder = _Recorder(compiled._formula)
    played_out(Game(4, seed, max_turns=100), Bot(CompiledBot._of(compiled._analysis, recorder), seed=seed))
    return recorder.asked


def score_all(score, asked):
    for position, seat in asked:
        score(position, seat)


def optimiser(sampled=1500):
    """Both builds do the same scores. The plain one keeps nothing between them, so an even sample times it."""
    gains = {}
    for seed, (name, text) in enumerate(conformance.bots().items()):
        asked = scores_asked(text, seed)
        sample = asked[:: max(1, len(asked) // sampled)]
        CACHE.clear()
        on = timed(score_all, compile_bot(text)._formula.score, asked)[0] / len(asked)
        off = timed(score_all, compile_bot(text, optimise=False)._formula.score, sample)[0] / len(sample)
        gains[name] = off / on
        print(f"  {name:26} {off * 1e6:7.1f} us off {on * 1e6:6.2f} us on {off / on:6.1f}x")
    heavy = [gain for name, gain in gains.items() if len(conformance.bots()[name]) > HEAVY]
    print(f"scoring, optimiser on against off: {statistics.geometric_mean(gains.values()):.1f}x over {len(gains)} bots")
    print(f"the {len(heavy)} heavy bots: {statistics.geometric_mean(heavy):.1f}x, the least {min(heavy):.1f}x")


def compiling():
    term = "sum(c in game.robber.corners where c.owner == me: c.building * 1.5) + if(me.hand.ore > 2, vp, 0) + "
    texts = {
        "yardstick": YARDSTICK,
        "the longest heavy bot": max(conformance.bots().values(), key=len),
        "ordinary terms to the limit": (term * (MAX_LENGTH // len(term)) + "1").ljust(MAX_LENGTH),
        "1+1+... to the limit": "1+" * (MAX_LENGTH // 2 - 1) + "11",
    }
    for name, text in texts.items():
        cold = statistics.median(CACHE.clear() or timed(compile_bot, text)[0] for _ in range(7))
        cached = timed(list, map(compile_bot, [text] * 5000))[0] / 5000
        print(f"compiling {name} ({len(text):,} characters): {cold * 1e3:.1f} ms; cached, {cached * 1e6:.1f} us")


if __name__ == "__main__":
    print_machine()
    whole_games(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
    optimiser()
    compiling()
