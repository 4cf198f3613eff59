"""Moves a worker's bots to the native engine, each once its work on the closures has cost as much as compiling will.

A thread compiles while the worker goes on deciding, and uses only a kernel that is already built. So no decision
waits for either.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary, WeakSet

from catanbot.engines.choice import Engine, kernel_for
from catanbot.formulas.compiling import CompiledBot

# Compiling to machine code takes about this long, by the size of the bot's generated Python.
_SECONDS_FOR_ANY_BOT, _SECONDS_PER_CHARACTER = 0.1, 25e-6


class EngineSwitch:
    def __init__(self) -> None:
        self.lacks_kernel = False
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="native")
        self._seconds: WeakKeyDictionary[CompiledBot, float] = WeakKeyDictionary()
        self._tried: WeakSet[CompiledBot] = WeakSet()
        self._ready: WeakSet[CompiledBot] = WeakSet()

    def engine_for(self, bot: CompiledBot) -> Engine:
        return "native" if bot in self._ready else "python"

    def charge(self, bot: CompiledBot, seconds: float) -> None:
        """Counts work that the bot did on the closures."""
        self._seconds[bot] = self._seconds.get(bot, 0) + seconds
        cost = _SECONDS_FOR_ANY_BOT + _SECONDS_PER_CHARACTER * len(bot.source)
        if self._seconds[bot] >= cost and bot not in self._tried:
            self._seconds[bot] = 0
            self._tried.add(bot)
            self._thread.submit(self._compile, bot)

    def _compile(self, bot: CompiledBot) -> None:
        self.lacks_kernel = not is_kernel_built()
        if self.lacks_kernel:
            self._tried.discard(bot)
        elif kernel_for("native") and bot._native:  # None for a bot that is too large
            self._ready.add(bot)


def is_kernel_built() -> bool:
    try:
        from catanbot.engines.kernel_cache import read_kernel

        return read_kernel(_kernel_path()) is not None
    except (ImportError, OSError):
        return False


@cache
def _kernel_path() -> Path:
    from catanbot.engines.kernel_cache import kernel_path

    return kernel_path()
