"""Reads any formula's scores as chances to win."""

from contextlib import ExitStack
from functools import lru_cache
from math import fsum, sqrt
from statistics import median

from catanbot_runtime.game.game import Game
from catanbot_runtime.native.kernel import Kernel, NativePlayer
from catanbot_runtime.native.simulator import Leaf, Simulator

_BOARDS, _WORLDS, _TURNS = 16, 8, 40
_SCALE_PER_LEAD = 0.85


def chance_to_win(leaf: Leaf, seat: int, scale: float) -> float:
    """With two seats, a lead of `scale` is a chance of 85%."""
    if leaf.is_over:
        return float(leaf.winner == seat)
    own = leaf.scores[seat]
    return 1 / fsum([_odds((score - own) / scale) for score in leaf.scores])


def _odds(lead: float) -> float:
    root = lead + sqrt(lead * lead + 1)
    return root * root


@lru_cache(maxsize=16)
def scale_of(kernel: Kernel, player: NativePlayer) -> float:
    """Authors choose their own units. So this measures them, by the usual lead in the middle of the formula's games."""
    leads = []
    for board in range(_BOARDS):
        view = Game(2, board).view(0)
        choice = kernel.decide(player, view)
        with ExitStack() as stack:
            simulator = Simulator(kernel, player, view, stack)
            for world in range(_WORLDS):
                simulator.deal(board * _WORLDS + world)
                first, second = simulator.play_out(choice.index if choice else 0, _TURNS).scores
                leads.append(abs(first - second))
    return _SCALE_PER_LEAD * median([lead for lead in leads if lead] or [1.0])
