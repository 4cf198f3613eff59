"""Python players as other people write them, well and badly."""

import os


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


class Dying:
    def choose(self, view):
        os._exit(1)


NOT_A_CLASS = 3
