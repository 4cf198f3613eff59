"""Resource and development cards: their names, what purchases cost, and the public classes that count them."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, Literal, NoReturn, Self, get_args

from catanbot_runtime.arguments import checked_count
from catanbot_runtime.model.packing import TOTAL, UNIT, count_of, pack, unpack

Resource = Literal["lumber", "brick", "wool", "grain", "ore"]
DevCard = Literal["knight", "victory_point", "road_building", "year_of_plenty", "monopoly"]

RESOURCES: tuple[Resource, ...] = get_args(Resource)
DEV_CARDS: tuple[DevCard, ...] = get_args(DevCard)
RESOURCE_INDEX: Mapping[str, int] = {name: index for index, name in enumerate(RESOURCES)}
RESOURCE_SYNONYMS = {"wood": "lumber", "clay": "brick", "sheep": "wool", "wheat": "grain", "stone": "ore"}
NO_RESOURCE = 5  # of the desert and of a generic harbour
KNIGHT, VICTORY_POINT, ROAD_BUILDING, YEAR_OF_PLENTY, MONOPOLY = range(5)

ROAD_COST = pack((1, 1, 0, 0, 0))
SETTLEMENT_COST = pack((1, 1, 1, 1, 0))
CITY_COST = pack((0, 0, 0, 2, 3))
DEV_CARD_COST = pack((0, 0, 1, 1, 1))
ONE_OF_EACH = pack((1, 1, 1, 1, 1))

FREE_ROADS = 2  # from road building
MOST_OF_A_KIND = 24


def resource_name(index: int) -> Resource | None:
    return None if index == NO_RESOURCE else RESOURCES[index]


class Counts(Mapping[str, int]):
    """Immutable counts by name. As in a `Counter`, a card that is not held reads 0 and is not listed."""

    __slots__ = ("packed",)
    names: ClassVar[tuple[str, ...]]
    packed: int

    def __init__(self, packed: int) -> None:
        object.__setattr__(self, "packed", packed)

    @classmethod
    def of(cls, counts: Mapping[str, int]) -> Self:
        if type(counts) is cls and counts.packed > TOTAL:  # already checked, and not a rival's face-down hand
            return counts
        if not isinstance(counts, Mapping):
            raise ValueError(f"cards are given as counts by name, such as {{{cls.names[-1]!r}: 1}}, not {counts!r}")
        packed = 0
        for name, count in counts.items():
            if name not in cls.names:
                raise ValueError(f"{name!r} is not one of {', '.join(cls.names)}")
            packed += checked_count(f"the count of {name}", count, 0, MOST_OF_A_KIND) * UNIT[cls.names.index(name)]
        return cls(packed)

    @property
    def total(self) -> int:
        return self.packed & TOTAL

    def __getitem__(self, name: str) -> int:
        if name not in self.names:
            raise KeyError(name)
        return count_of(self.packed, self.names.index(name))

    def __getattr__(self, name: str) -> int:
        if name not in self.names:
            raise AttributeError(f"{name!r} is not one of {', '.join(self.names)} or total")
        return self[name]

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(self.get(name))

    def __iter__(self) -> Iterator[str]:
        return (name for name, count in zip(self.names, unpack(self.packed), strict=True) if count)

    def __len__(self) -> int:
        return len(self.names) - unpack(self.packed).count(0)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Counts):
            return self.packed == other.packed and self.names is other.names
        if isinstance(other, Mapping):
            return dict(self) == {name: count for name, count in other.items() if count}
        return NotImplemented

    def __hash__(self) -> int:
        return hash(self.packed)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("counts of cards cannot be changed")

    def __reduce__(self) -> tuple[type[Self], tuple[int]]:
        return type(self), (self.packed,)

    def __repr__(self) -> str:
        return f"<{self.total} face down>" if self.total and not self else repr(dict(self))

    def __str__(self) -> str:
        if self.total and not self:
            return f"{self.total} face down"
        return " and ".join(f"{count} {name.replace('_', ' ')}" for name, count in self.items()) or "nothing"


class Cards(Counts):
    """Resource cards: `cards.ore`, `cards["ore"]`, `cards.total`."""

    __slots__ = ()
    names = RESOURCES


class DevCards(Counts):
    """Development cards: `cards.knight`, `cards["knight"]`, `cards.total`."""

    __slots__ = ()
    names = DEV_CARDS
