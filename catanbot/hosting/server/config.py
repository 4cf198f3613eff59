"""The operator's settings. No request can change them."""

import math
from dataclasses import asdict, dataclass, field
from pathlib import Path

from catanbot.engines.choice import Engine, checked_engine


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """Bounds on the server's memory, disk use and processes. A rate of 0 means no limit."""

    body_bytes: int = 131_072  # room for the longest bot, even with every character escaped
    uploads_a_minute: int = 60  # from one address
    games_a_minute: int = 60  # from one address
    stored_bots: int = 10_000
    stored_games: int = 20_000  # ended games; the oldest are deleted first
    live_tables: int = 256
    agent_seats: int = 16  # each is a process
    streams: int = 256
    idle_seconds: float = 3_600  # how long a table waits for an open seat to move
    table_seconds: float = 86_400  # a table's whole lifetime

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            _check_amount(name, value, may_be_zero=not name.endswith(("_bytes", "_seconds")))


@dataclass(frozen=True, slots=True, kw_only=True)
class Config:
    data: Path | str  # the folder that holds the games and the bots
    policies: tuple[str, ...] | None = None  # the registered players that a client may seat; by default, all
    default_policy: str | None = None  # by default `house`, or else the first of `policies`
    allow_seeds: bool = False  # let a table with an open seat choose its seed
    seat_timeout: float | None = None  # for tables that set none
    beat: float = 0.01  # at a table with an open seat, bots' moves appear on multiples of this many seconds
    workers: int | None = None  # processes that compute bots' moves; by default, one per core
    engine: Engine = "python"  # that they compute them on
    fsync: bool = False  # sync the database to disk after each move
    limits: Limits = field(default_factory=Limits)

    def __post_init__(self) -> None:
        if isinstance(self.policies, str):
            raise TypeError(f"policies is a tuple of names, such as ({self.policies!r},)")
        checked_engine(self.engine)
        _check_amount("beat", self.beat, may_be_zero=True)
        for name, value in (("seat_timeout", self.seat_timeout), ("workers", self.workers)):
            if value is not None:
                _check_amount(name, value, may_be_zero=False)


def _check_amount(name: str, value: float, *, may_be_zero: bool) -> None:
    if not (0 < value < math.inf or (may_be_zero and value == 0)):
        raise ValueError(f"{name} must be {'0 or more' if may_be_zero else 'above 0'}, not {value!r}")
