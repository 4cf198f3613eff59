"""The players that can be seated by name: those shipped, those installed, and those that a host adds.

Nothing here imports a player or reads a file that a name points at, so any name from anyone is safe to look up.
"""

import re
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from importlib import metadata

from catanbot.players.entry import Entry
from catanbot.players.shipped.claims import measurements
from catanbot.players.shipped.entries import shipped_entries
from catanbot.players.shipped.levels import LEVEL_NAMES, LEVELS, level_for

ENTRY_POINT_GROUP = "catanbot.players"

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,39}")  # never a path, a class or a setting
_added: dict[str, Entry] = {}


def bots() -> dict[str, Entry]:
    """Every registered player, by name."""
    return _shipped() | _installed() | _added


def player_names() -> list[str]:
    """All that `find` knows: the registered names, and the levels."""
    return [*bots(), *LEVEL_NAMES]


def is_player_name(name: str) -> bool:
    """Whether `find` knows it. For a shipped name or a path, this avoids scanning the installed packages."""
    return is_shipped(name) or (bool(_NAME.fullmatch(name)) and name in bots())


def is_shipped(name: str) -> bool:
    return name in LEVEL_NAMES or name in _shipped()


def find(name: str) -> Entry:
    """The entry for a registered name or a level. Anything else raises `ValueError`."""
    # Looking for installed players takes a scan of every package, which the shipped ones can do without.
    entry = _shipped().get(LEVEL_NAMES.get(name, name)) or bots().get(name)
    if entry is None:
        nearest = get_close_matches(str(name).lower(), player_names(), n=1)
        guess = f" (did you mean {nearest[0]!r}?)" if nearest else ""
        names = f"{', '.join(bots())} and level{LEVELS[0]} to level{LEVELS[-1]}"
        raise ValueError(f"there is no player named {name!r}{guess}; the names are {names}")
    return entry


def register(entry: Entry) -> None:
    """Add a player in this process. Workers need not know it, since they are sent its factory and arguments."""
    if not _NAME.fullmatch(entry.name):
        raise ValueError(f"{entry.name!r} cannot be a name: use up to 40 letters, digits, - and _, a letter first")
    if is_player_name(entry.name):
        raise ValueError(f"there is already a player named {entry.name}")
    _added[entry.name] = entry


def unregister(name: str) -> None:
    """Undo `register`."""
    del _added[name]


@cache
def _shipped() -> dict[str, Entry]:
    measured = measurements()
    return {
        entry.name: replace(
            entry,
            levels=tuple(level for level in LEVELS if level_for(level) == entry.name),
            cost=measured.costs.get(entry.name),
            claims=tuple(claim for claim in measured.claims if claim.player.partition(":")[0] == entry.name),
        )
        for entry in shipped_entries()
    }


@cache
def _installed() -> dict[str, Entry]:
    """A package cannot take a shipped name, which would pass its player off as the one that was measured."""
    points = sorted(metadata.entry_points(group=ENTRY_POINT_GROUP), key=lambda point: (point.name, point.value))
    return {
        point.name: Entry(name=point.name, label=point.name, description=_summary_of(point), factory=point.value)
        for point in points
        if _NAME.fullmatch(point.name) and not is_shipped(point.name)
    }


def _summary_of(point: metadata.EntryPoint) -> str:
    assert point.dist is not None
    summary = point.dist.metadata.get_all("Summary") or []
    return " ".join([*summary, f"(from {point.dist.name} {point.dist.version})"])
