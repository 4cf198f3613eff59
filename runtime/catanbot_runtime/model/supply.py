"""What comes in the box for each island."""

from typing import NamedTuple

from catanbot_runtime.model.cards import NO_RESOURCE, ONE_OF_EACH, RESOURCE_INDEX
from catanbot_runtime.model.geometry import LARGE, STANDARD
from catanbot_runtime.model.packing import pack

SETTLEMENTS, CITIES, ROADS = 5, 4, 15  # for each seat


class Supply(NamedTuple):
    tiles: tuple[int, ...]
    tokens: tuple[int, ...]
    harbours: tuple[int, ...]
    bank: int
    deck: int


def _tiles(*counts: int) -> tuple[int, ...]:
    return tuple(resource for resource, count in enumerate(counts) for _ in range(count))


_COMMON_TOKENS = (3, 4, 5, 6, 8, 9, 10, 11)
_HARBOURS = (NO_RESOURCE,) * 4 + tuple(RESOURCE_INDEX.values())

SUPPLIES = {
    STANDARD: Supply(
        tiles=_tiles(4, 3, 4, 4, 3, 1),
        tokens=(2, 12) + _COMMON_TOKENS * 2,
        harbours=_HARBOURS,
        bank=19 * ONE_OF_EACH,
        deck=pack((14, 5, 2, 2, 2)),
    ),
    LARGE: Supply(
        tiles=_tiles(6, 5, 6, 6, 5, 2),
        tokens=(2, 12) * 2 + _COMMON_TOKENS * 3,
        harbours=(*_HARBOURS, NO_RESOURCE, RESOURCE_INDEX["wool"]),
        bank=24 * ONE_OF_EACH,
        deck=pack((20, 5, 3, 3, 3)),
    ),
}
