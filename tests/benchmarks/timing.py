"""What the benchmarks share. They time by CPU, and alternate with the peer so that both meet the same machine."""

import platform
import sys
import time
from importlib import metadata
from pathlib import Path

from catanbot import Game
from tests.support.games import played_out


def timed(work, *arguments, **settings):
    start = time.process_time()
    result = work(*arguments, **settings)
    return time.process_time() - start, result


class Meter:
    """Adds up games of one sort."""

    def __init__(self, play):
        self._play = play
        self.seconds = self.games = self.actions = 0

    def run(self, seed):
        seconds, actions = timed(self._play, seed)
        self.seconds += seconds
        self.games += 1
        self.actions += actions

    @property
    def games_a_second(self):
        return self.games / self.seconds

    @property
    def seconds_an_action(self):
        return self.seconds / self.actions


def our_games(make_player, **settings):
    return Meter(lambda seed: played_out(Game(4, seed, **settings), make_player(seed)).ply)


def peer_games():
    """Catanatron's four random players."""
    try:
        import catanatron
    except ImportError:
        sys.exit("The benchmarks compare with Catanatron: pip install -e '.[arena]'")

    def play(seed):
        game = catanatron.Game([catanatron.RandomPlayer(colour) for colour in catanatron.Color], seed=seed + 1)
        game.play()
        return len(game.state.actions)

    return Meter(play)


def print_machine():
    info = Path("/proc/cpuinfo")
    models = (
        [line.partition(": ")[2] for line in info.read_text().splitlines() if "model name" in line]
        if info.exists()
        else []
    )
    processor = models[0] if models else platform.processor()
    print(f"{processor}; Python {platform.python_version()}; Catanatron {metadata.version('catanatron')}")
