"""Random numbers from SHA-256, so that they are the same on any machine and Python version."""

import secrets
from collections.abc import Iterable
from hashlib import sha256
from random import Random
from typing import TypeVar

T = TypeVar("T")


def word_for(seed: int, seat: int, ply: int) -> int:
    """A player's 32 random bits for one decision."""
    return int.from_bytes(sha256(b"%d:%d:%d" % (seed, seat, ply)).digest()[:4], "big")


def derive_seed(seed: int, purpose: str, index: int = 0) -> int:
    """A 128-bit seed that reveals neither `seed` nor the seeds for other purposes and indexes."""
    return int.from_bytes(sha256(f"{seed}:{purpose}:{index}".encode()).digest()[:16], "big")


def secret_seed() -> int:
    return secrets.randbits(128)


class Shuffler:
    """Uses only `Random.random`, the one method whose results Python promises not to change."""

    def __init__(self, seed: int, purpose: str) -> None:
        self._random = Random(derive_seed(seed, purpose)).random

    def below(self, bound: int) -> int:
        return int(self._random() * bound)

    def shuffled(self, items: Iterable[T]) -> list[T]:
        order, random = list(items), self._random
        for last in range(len(order) - 1, 0, -1):
            other = int(random() * (last + 1))  # `below`, inlined
            order[last], order[other] = order[other], order[last]
        return order
