"""The registered players that clients may seat. A name from a request is only ever used as a key into this table."""

from catanbot.hosting.server.config import Config
from catanbot.hosting.server.schemas import PolicySeat, Seat
from catanbot.players import registry
from catanbot.players.agents.registration import AGENT_FACTORY, agents_registered
from catanbot.players.entry import Entry
from catanbot.players.shipped.levels import LEVEL_NAMES


class PolicyCatalogue:
    def __init__(self, config: Config) -> None:
        """Raises `ValueError` for a name that is not registered, a bad agent, or a default that is not on offer."""
        names, default = config.policies, config.default_policy
        with agents_registered(config.agents, config.agent_timeout):
            entries = registry.bots().values() if names is None else map(registry.find, names)
            self.entries = {entry.name: entry for entry in entries}
        if not self.entries:
            raise ValueError("at least one policy must be on offer")
        self.default = self.find(default or ("house" if "house" in self.entries else next(iter(self.entries)))).name

    def find(self, name: str | None) -> Entry:
        """Looks a player up by name or level, or gives the default for None. Raises `ValueError`."""
        entry = self.entries.get(self.default if name is None else LEVEL_NAMES.get(name, name))
        if entry is None:
            raise ValueError(f"{name!r} is not on offer; the policies are {', '.join(self.entries)}")
        return entry

    def is_agent(self, seat: Seat) -> bool:
        entry = self.entries.get(seat.name or self.default) if isinstance(seat, PolicySeat) else None
        return entry is not None and entry.factory == AGENT_FACTORY
