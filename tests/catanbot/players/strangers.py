"""Python players as other people write them, well and badly."""

import os
import sys
from asyncio import CancelledError


class Last:
    """Takes no seed. It ends every turn, and declines every offer."""

    def choose(self, view):
        options = view.decision.options
        return max(index for index, option in enumerate(options) if option.move != "offer")


class Tunable(Last):
    def __init__(self, seed, greed=0, motto="", bold=False):
        if greed < 0:
            raise ValueError("greed cannot be negative")
        self.given = seed, greed, motto, bold


class Needy(Last):
    def __init__(self, model):
        pass


class Mute:
    pass


class OutOfRange:
    def choose(self, view):
        return len(view.decision.options)


class Crashing:
    def choose(self, view):
        return {}["plan"]


class Exiting:
    def choose(self, view):
        sys.exit(0)


class Cancelled:
    def choose(self, view):
        raise CancelledError


class ExitingWhenBuilt(Last):
    """Passes the check before the first game, which has seed 0."""

    def __init__(self, seed, always=False):
        if seed or always:
            sys.exit(0)


class Dying:
    def choose(self, view):
        os._exit(1)


NOT_A_CLASS = 3
