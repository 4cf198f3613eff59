"""The operator's settings. No request can change them."""

import math
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from ipaddress import ip_address
from pathlib import Path

from catanbot.engines.choice import Engine, checked_engine
from catanbot.hosting.server.tokens import TOKEN_FORM, is_well_formed
from catanbot.players.agents.player import DEFAULT_TIMEOUT

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")

_HOST_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """Bounds on the server's memory, disk use and processes. For one address, 0 means no limit."""

    body_bytes: int = 131_072  # room for the longest bot, even with every character escaped
    uploads_a_minute: int = 60  # from one address
    games_a_minute: int = 60  # from one address
    stored_bots: int = 10_000
    stored_games: int | None = None  # ended games; those that ended first are deleted first
    live_tables: int = 256
    tables_per_address: int = 64
    agent_seats: int = 16  # each is a process
    agent_seats_per_address: int = 8
    streams: int = 256
    streams_per_address: int = 64
    idle_seconds: float = 3_600  # how long a table waits for an open seat to move
    table_seconds: float = 86_400  # a table's whole lifetime, without the time for which the server was stopped

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if value is not None or name != "stored_games":
                _check_amount(name, value, may_be_zero=not name.endswith(("_bytes", "_seconds")))


@dataclass(frozen=True, slots=True, kw_only=True)
class Config:
    data: Path | str  # the folder that holds the games and the bots
    policies: tuple[str, ...] | None = None  # the registered players that a client may seat; by default, all
    default_policy: str | None = None  # by default `house`, or else the first of `policies`
    agents: tuple[str, ...] = field(default=(), repr=False)  # outside programs to offer, each as NAME=COMMAND
    agent_timeout: float = DEFAULT_TIMEOUT
    hosts: tuple[str, ...] | None = None  # the names that it answers to besides loopback; by default, any
    allow_seeds: bool = False  # let a table with an open seat choose its seed
    seat_timeout: float | None = None  # for tables that set none
    beat: float = 0.01  # at a table with an open seat, bots' moves appear on multiples of this many seconds
    workers: int | None = None  # processes that think and compile; by default, one per core
    engine: Engine = "native"  # they use it for each bot that has done enough work to repay compiling it
    fsync: bool = True  # sync each move to disk before anybody sees it
    operator_token: str | None = field(default=None, repr=False)  # by default, the one in the data folder
    keep_games_days: float | None = None  # from a game's end; by default, for ever
    keep_bots_days: float | None = None  # from a bot's last use; by default, for ever
    limits: Limits = field(default_factory=Limits)

    def __post_init__(self) -> None:
        for name in ("policies", "agents", "hosts"):
            if isinstance(given := getattr(self, name), str):
                raise TypeError(f"{name} is a tuple, such as ({given!r},)")
        if self.hosts is not None:
            object.__setattr__(self, "hosts", tuple(map(checked_host, self.hosts)))
        checked_engine(self.engine)
        _check_amount("beat", self.beat, may_be_zero=True)
        if self.operator_token is not None and not is_well_formed(self.operator_token):
            raise ValueError(f"the operator's token must be {TOKEN_FORM}")
        for name in ("seat_timeout", "workers", "keep_games_days", "keep_bots_days"):
            if (value := getattr(self, name)) is not None:
                _check_amount(name, value, may_be_zero=False)


def checked_host(written: str) -> str:
    """Validates a host name or address, and returns it as a browser would send it in a Host header."""
    with suppress(ValueError):
        return str(ip_address(written.strip("[]")))
    if not _HOST_NAME.fullmatch(written.lower()):
        raise ValueError(
            f"{written!r} is not a name or an address; give one such as 192.168.1.20, with no http:// or port"
        )
    return written.lower()


def _check_amount(name: str, value: float, *, may_be_zero: bool) -> None:
    if not (0 < value < math.inf or (may_be_zero and value == 0)):
        raise ValueError(f"{name} must be {'0 or more' if may_be_zero else 'above 0'}, not {value!r}")
