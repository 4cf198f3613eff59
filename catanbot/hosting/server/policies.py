"""The registered players that this server offers. A request's word is only ever a key into this table."""

from collections.abc import Sequence

from catanbot.hosting.server.schemas import PolicySeat, Seat
from catanbot.players import registry
from catanbot.players.agents.player import AgentPlayer
from catanbot.players.entry import Entry
from catanbot.players.levels import LEVEL_NAMES

_AGENT_FACTORY = f"{AgentPlayer.__module__}:{AgentPlayer.__name__}"


class PolicyCatalogue:
    def __init__(self, names: Sequence[str] | None, default: str | None) -> None:
        """Raises `ValueError` for a name that is not registered, or a default that is not on offer."""
        entries = registry.bots().values() if names is None else map(registry.find, names)
        self.entries = {entry.name: entry for entry in entries}
        if not self.entries:
            raise ValueError("at least one policy must be on offer")
        self.default = self.find(default or ("house" if "house" in self.entries else next(iter(self.entries)))).name

    def find(self, name: str | None) -> Entry:
        """By its name or its level. None is the default."""
        entry = self.entries.get(self.default if name is None else LEVEL_NAMES.get(name, name))
        if entry is None:
            raise ValueError(f"{name!r} is not on offer; the policies are {', '.join(self.entries)}")
        return entry

    def is_agent(self, seat: Seat) -> bool:
        entry = self.entries.get(seat.name or self.default) if isinstance(seat, PolicySeat) else None
        return entry is not None and entry.factory == _AGENT_FACTORY
