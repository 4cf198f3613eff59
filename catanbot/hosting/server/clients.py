"""Tells clients apart, and makes them take turns."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address
from weakref import WeakValueDictionary


@lru_cache(4096)
def client_at(address: str) -> str:
    """A client is an IPv4 address or an IPv6 /64, since one subscriber can use any address in that."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address


class TurnLock:
    """A lock that goes round the clients, however many of each one's tasks are waiting."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def held_by(self, client: str) -> AsyncIterator[None]:
        async with self._queues.setdefault(client, asyncio.Lock()), self._lock:
            yield
