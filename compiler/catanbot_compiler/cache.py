"""Compiles each bot once, however many threads ask for it at the same moment."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from threading import Condition
from typing import Generic, TypeVar

from cachetools import LRUCache, cached

from catanbot_compiler.backend.python.link import Formula, link
from catanbot_compiler.check.typed_ast import Analysis
from catanbot_compiler.diagnostics.errors import BotError, Refusal
from catanbot_compiler.language.builtins import MAX_LENGTH
from catanbot_compiler.language.short_names import DEFAULT_SHORT_NAMES, short_name_table
from catanbot_compiler.pipeline import analyse, translate
from catanbot_compiler.syntax.source import normalise, text_hash

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class _CachedRefusal:
    """The cache holds a refusal as data, because a shared exception would collect every caller's traceback."""

    text: str
    errors: tuple[Refusal, ...]


def _key(text: str, short_names: Mapping[str, str] | None, optimised: bool) -> Hashable:
    usual = short_names is None or short_names == DEFAULT_SHORT_NAMES
    table = None if usual else frozenset(short_name_table(short_names).items())
    return text_hash(normalise(text)), table, optimised


class BotCache(Generic[T]):
    """An LRU cache of `size` bots. It stores `wrap(analysis, formula)` for each."""

    def __init__(self, wrap: Callable[[Analysis, Formula], T], size: int) -> None:
        self._wrap = wrap
        self._bots: LRUCache[Hashable, T | _CachedRefusal] = LRUCache(size)
        self._cached_build = cached(self._bots, key=_key, condition=Condition())(self._build)

    def __len__(self) -> int:
        return len(self._bots)

    def clear(self) -> None:
        self._cached_build.cache_clear()

    def compile(self, text: str, short_names: Mapping[str, str] | None, *, optimised: bool) -> T:
        # A longer text is too long even if every line end is CRLF, and caching it would waste memory.
        build = self._cached_build if len(text) <= 2 * MAX_LENGTH + 1 else self._build
        bot = build(text, short_names, optimised)
        if isinstance(bot, _CachedRefusal):
            raise BotError(bot.text, bot.errors)
        return bot

    def _build(self, text: str, short_names: Mapping[str, str] | None, optimised: bool) -> T | _CachedRefusal:
        try:
            analysis = analyse(text, short_names)
        except BotError as error:
            return _CachedRefusal(error.text, error.errors)
        return self._wrap(analysis, link(translate(analysis, optimised=optimised)))
