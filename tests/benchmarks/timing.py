"""What the benchmarks share. They time by CPU, and alternate with the peer so that both meet the same machine."""

import gc
import platform
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module, metadata
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path

from catanbot import Game
from catanbot.arena.catanatron_compat import Opponent, actions_since, opponent_class
from tests.support.games import played_out


def timed(work, *arguments, **settings):
    start = time.process_time()
    result = work(*arguments, **settings)
    return time.process_time() - start, result


class Meter:
    """Adds up games of one sort, played in a process of their own.

    In a shared one, the side that sets off the garbage collector would pay for going through the other's caches.
    """

    def __init__(self, play, library, *, times_itself=False):
        self._play = play if times_itself else partial(timed, play)
        self._process = ProcessPoolExecutor(1, get_context("spawn"), _load, (library,))
        self.seconds = self.games = self.actions = 0

    def warm_up(self, *arguments):
        return self._process.submit(self._play, *arguments).result()

    def run(self, *arguments):
        seconds, actions = self.warm_up(*arguments)
        self.seconds += seconds
        self.games += 1
        self.actions += actions
        return seconds, actions

    @property
    def games_a_second(self):
        return self.games / self.seconds

    @property
    def seconds_an_action(self):
        return self.seconds / self.actions


def _load(library):
    import_module(library)
    gc.freeze()  # so that neither side pays for what is only imported


def _our_game(make_player, settings, seed):
    return played_out(Game(4, seed, **settings), *map(make_player, [seed] * 4)).ply


def _peer_game(opponent, seed):
    import catanatron

    game = catanatron.Game(list(map(opponent_class(opponent), catanatron.Color)), seed=seed + 1)
    game.play()
    return len(actions_since(game.state, 0))


def our_games(make_player, **settings):
    return Meter(partial(_our_game, make_player, settings), "catanbot")


def peer_games(opponent=Opponent.RANDOM):
    """Four of Catanatron's players."""
    return Meter(partial(_peer_game, opponent), "catanatron")


def print_machine():
    if find_spec("catanatron") is None:
        sys.exit("The benchmarks compare with Catanatron: pip install -e '.[arena]'")
    info = Path("/proc/cpuinfo")
    models = (
        [line.partition(": ")[2] for line in info.read_text().splitlines() if "model name" in line]
        if info.exists()
        else []
    )
    processor = models[0] if models else platform.processor()
    print(f"{processor}; Python {platform.python_version()}; Catanatron {metadata.version('catanatron')}")
