"""Middleware for the limits that depend on who is connected: rates, and open streams."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from cachetools import TTLCache
from litestar.middleware import ASGIMiddleware
from litestar.middleware.rate_limit import RateLimitConfig
from litestar.stores.base import Store
from litestar.types import ASGIApp, Message, Middleware, Receive, Scope, Send

from catanbot.hosting.server.errors import ApiError

_MOST_ADDRESSES = 10_000
_SECONDS_TO_READ_AN_EVENT = 30


def rate_limit(name: str, a_minute: int) -> Sequence[Middleware]:
    return [RateLimitConfig(("minute", a_minute), store=name).middleware] if a_minute else []


class RecentCallers(Store):
    """For Litestar's rate limits. Its own store keeps an address until that address calls again."""

    def __init__(self) -> None:
        self._histories: TTLCache[str, bytes] = TTLCache(_MOST_ADDRESSES, ttl=60)

    async def set(self, key: str, value: str | bytes, expires_in: int | timedelta | None = None) -> None:
        self._histories[key] = value.encode() if isinstance(value, str) else value

    async def get(self, key: str, renew_for: int | timedelta | None = None) -> bytes | None:
        return self._histories.get(key)

    async def delete(self, key: str) -> None:
        self._histories.pop(key, None)

    async def delete_all(self) -> None:
        self._histories.clear()

    async def exists(self, key: str) -> bool:
        return key in self._histories

    async def expires_in(self, key: str) -> int | None:
        return None


class StreamLimit(ASGIMiddleware):
    """Counts a stream for as long as its connection is served, and drops a client that has stopped reading."""

    def __init__(self, most: int) -> None:
        self._most, self._open = most, 0

    async def handle(self, scope: Scope, receive: Receive, send: Send, next_app: ASGIApp) -> None:
        if self._open >= self._most:
            raise ApiError("too_many_streams", f"all {self._most:,} of this server's streams are open; poll instead")
        loop = asyncio.get_running_loop()

        async def send_in_time(message: Message) -> None:
            patience.reschedule(loop.time() + _SECONDS_TO_READ_AN_EVENT)
            await send(message)
            patience.reschedule(None)

        self._open += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(None) as patience:
                    await next_app(scope, receive, send_in_time)
        finally:
            self._open -= 1
