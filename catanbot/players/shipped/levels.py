"""The five levels of difficulty, weakest first, and the player at each."""

from catanbot.players.shipped.entries import RUNGS
from catanbot_runtime.arguments import as_int

LEVELS = range(1, 6)


def level_for(level: int) -> str:
    """The name of the player at a level, from 1 to 5. A level out of that range counts as the nearest in it."""
    number = as_int(level)
    if number is None:
        raise ValueError(f"a level is a whole number, not {level!r}")
    steps_up = min(max(number, LEVELS[0]), LEVELS[-1]) - LEVELS[0]
    return RUNGS[steps_up * (len(RUNGS) - 1) // (len(LEVELS) - 1)]


LEVEL_NAMES = {f"level{level}": level_for(level) for level in LEVELS}
