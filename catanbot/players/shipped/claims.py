"""What has been measured of the shipped players. `catanbot ladder` alone writes `claims.json`."""

from functools import cache
from importlib.resources import files
from typing import Literal

import msgspec
from msgspec import Struct

CLAIMS_FILE = "claims.json"


class Claim(Struct, frozen=True):
    """How often `player` won with `opponent` in every other seat. Shares run from 0 to 1; the interval is 95%."""

    player: str
    opponent: str
    seats: int
    games: int
    wins: int
    win_rate: float
    low: float
    high: float
    settings: dict[str, int]  # the table's rules
    command: str  # plays the same games again
    judgement: int


class Cost(Struct, frozen=True):
    """The cost of a decision with more than one option, at a table of four."""

    mean_ms: float
    slowest_ms: float
    mean_steps: int | None  # None for a player that is not a formula
    decisions: int


class Measurements(Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    judgement: int
    machine: str  # on which the costs were timed
    fingerprints: dict[str, str]  # of each player as it was measured
    costs: dict[str, Cost]
    claims: tuple[Claim, ...]


@cache
def measurements() -> Measurements:
    return msgspec.json.decode((files("catanbot.players") / CLAIMS_FILE).read_bytes(), type=Measurements)
