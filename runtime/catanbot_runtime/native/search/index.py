"""A hash index over an array that only grows. The caller compares whole keys, so a collision never changes a result."""

from typing import Annotated

from catanbot_runtime.abi import READING_STEPS
from catanbot_runtime.native.memory import Array, Struct, Word
from catanbot_runtime.search.evaluator import LONGER_STEP_LIMIT

CAPACITY = LONGER_STEP_LIMIT // READING_STEPS // 2  # the most positions that a decision can pay two seats' scores for
_BUCKETS = 1024


class Index(Struct):
    """Items are numbered from 1, and 0 means none."""

    count: int
    emptied: int  # how many items it has ever dropped
    full: bool
    latest: Annotated[Array[int], _BUCKETS]  # counting the dropped items too, so that emptying clears nothing
    previous: Annotated[Array[Word], CAPACITY + 1]  # in the same bucket


def empty(index: Index) -> None:
    index.emptied += index.count
    index.count, index.full = 0, False


def latest(index: Index, hash_: int) -> int:
    return max(0, index.latest[hash_ & _BUCKETS - 1] - index.emptied)


def add(index: Index, hash_: int) -> int:
    """The number of a new item. A full index gives 0, and the root then leaves the decision to the Python engine."""
    if index.count == CAPACITY:
        index.full = True
        return 0
    index.count += 1
    index.previous[index.count] = latest(index, hash_)
    index.latest[hash_ & _BUCKETS - 1] = index.emptied + index.count
    return index.count
