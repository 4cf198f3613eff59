"""What a cache costs in CPython, and how large each may be."""

from catanbot_compiler.ir.inputs import Volatility, volatility
from catanbot_compiler.ir.nodes import Function

LOOK_UP = 8  # its work, in the IR's simple operations

# A bot's caches share one allowance of entries, which bounds its memory whatever its text and however long it plays.
_ENTRIES_FOR_A_BOT = 12_000
_ENTRIES_FOR_A_CACHE = 1024
# A game never returns to an earlier board, so more entries would only crowd the processor's cache.
_ENTRIES_WITH_BOARD_KEYS = 256
# An author can pick numbers whose hashes collide, and then every look-up scans the whole cache.
_ENTRIES_WITH_USER_KEYS = 32


def cache_size(function: Function, caches: int) -> int:
    """The entries allowed to one of a bot's `caches` memoised functions."""
    key = *function.parameters, *function.reads
    by_board = set(map(volatility, key)) - {Volatility.GAME} == {Volatility.BOARD}
    entries = min(_ENTRIES_WITH_BOARD_KEYS if by_board else _ENTRIES_FOR_A_CACHE, _ENTRIES_FOR_A_BOT // caches)
    return min(entries, _ENTRIES_WITH_USER_KEYS) if any(each.user_controlled for each in key) else entries
