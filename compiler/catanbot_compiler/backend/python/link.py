"""The back end in two calls: a checked program to object code, and that to closures that the judgement can run."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple, Protocol

from catanbot_compiler.backend.python import prelude
from catanbot_compiler.backend.python.emit.module import RIVAL_CACHE_KEY
from catanbot_runtime.abi import Position

Entry = Callable[..., tuple[float, int]]


class Memo(Protocol):
    def cache_clear(self) -> None: ...


class ObjectCode(NamedTuple):
    """All that is slow to make, in values that `marshal` can keep."""

    source: str
    bytecode: CodeType
    reads_other_hands: bool
    reads_offers: bool


@dataclass(frozen=True, slots=True)
class Formula:
    """A bot as the judgement runs it. It is safe to share between threads and games."""

    source: str
    score: Entry
    parts: Mapping[str, Entry]
    rival_cache_key: Callable[[Position], Hashable]
    reads_other_hands: bool
    reads_offers: bool
    memos: Sequence[Memo]

    def clear_caches(self) -> None:
        """Give back the memory of the memos. No result changes."""
        for memo in self.memos:
            memo.cache_clear()


def link(code: ObjectCode) -> Formula:
    closures, memos = _closures(code.bytecode)
    rival_cache_key = closures.pop(RIVAL_CACHE_KEY, _whole_position)
    score = closures.pop("score")
    return Formula(code.source, score, closures, rival_cache_key, code.reads_other_hands, code.reads_offers, memos)


def _whole_position(position: Position) -> Position:
    return position


def closures_of(source: str) -> tuple[dict[str, Any], list[Memo]]:
    return _closures(to_bytecode(source))


def to_bytecode(source: str) -> CodeType:
    return compile(source, "<bot>", "exec")


def _closures(bytecode: CodeType) -> tuple[dict[str, Any], list[Memo]]:
    namespace: dict[str, Any] = dict(prelude.NAMES)
    exec(bytecode, namespace)
    memos: list[Memo] = []

    def memoise(entries: int) -> Callable[[Callable[..., object]], Memo]:
        def decorate(function: Callable[..., object]) -> Memo:
            memos.append(lru_cache(entries)(function))
            return memos[-1]

        return decorate

    return namespace["build"](memoise), memos
