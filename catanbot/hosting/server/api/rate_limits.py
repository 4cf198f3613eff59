"""Middleware that limits the request rate of each address, and the number of open event streams."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import cast

from cachetools import TTLCache
from litestar.middleware import ASGIMiddleware
from litestar.middleware.rate_limit import RateLimitConfig
from litestar.stores.base import Store
from litestar.types import ASGIApp, Message, Middleware, Receive, Scope, Send

from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.config import Limits
from catanbot.hosting.server.errors import ApiError

_MAX_ADDRESSES = 10_000
_SEND_TIMEOUT = 30  # seconds


def rate_limit(name: str, per_minute: int) -> Sequence[Middleware]:
    config = RateLimitConfig(
        ("minute", per_minute), store=name, identifier_for_request=lambda request: cast(ApiRequest, request).client_name
    )
    return [config.middleware] if per_minute else []


class ExpiringStore(Store):
    """A store for Litestar's rate limiter. Litestar's own drops an expired address only when it is read again."""

    def __init__(self) -> None:
        self._histories: TTLCache[str, bytes] = TTLCache(_MAX_ADDRESSES, ttl=60)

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
    """Refuses a stream when too many are open, and disconnects a client that has stopped reading."""

    def __init__(self, limits: Limits) -> None:
        self._limit, self._per_address = limits.streams, limits.streams_per_address
        self._open: Counter[str] = Counter()

    async def handle(self, scope: Scope, receive: Receive, send: Send, next_app: ASGIApp) -> None:
        client = ApiRequest(scope).client_name
        if 0 < self._per_address <= self._open[client]:
            raise ApiError("too_many_streams", f"one address may have {self._per_address:,} streams open; poll instead")
        if self._open.total() >= self._limit:
            raise ApiError("too_many_streams", f"all {self._limit:,} of this server's streams are open; poll instead")
        loop = asyncio.get_running_loop()

        async def send_in_time(message: Message) -> None:
            timeout.reschedule(loop.time() + _SEND_TIMEOUT)
            await send(message)
            timeout.reschedule(None)

        self._open[client] += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(None) as timeout:
                    await next_app(scope, receive, send_in_time)
        finally:
            self._open -= Counter([client])  # which also drops a count of 0
