"""What every request passes through: the limit on its head, the checks on where it comes from, and HEAD.

Any web site can make a browser send requests to this machine (CSRF), and can read the responses if its name resolves
to this machine (DNS rebinding). So the Host must be one that the operator allowed, and so must the Origin.
"""

from collections.abc import Collection
from functools import lru_cache
from typing import cast
from urllib.parse import urlsplit

from litestar.datastructures import Headers
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from catanbot.hosting.server.config import LOOPBACK_HOSTS
from catanbot.hosting.server.errors import ApiError

MAX_HEAD_BYTES = 65_536

_DEFAULT_HEADERS = {
    b"cache-control": b"no-store",
    b"x-content-type-options": b"nosniff",
    b"cross-origin-resource-policy": b"same-origin",
}


def gate(app: ASGIApp, hosts: Collection[str] | None) -> ASGIApp:
    """`hosts` are the names that it answers to besides loopback, or None for any."""

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        _check_size(scope)
        if hosts is not None:
            _check_source(scope, hosts)
        await app(scope, receive, send)

    return checked


def with_head_and_headers(app: ASGIApp) -> ASGIApp:
    """Answers HEAD as GET without the body, and gives every response the default headers."""

    async def handle(scope: Scope, receive: Receive, send: Send) -> None:
        is_head = scope.get("method") == "HEAD"

        async def send_adjusted(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = list(message.get("headers", ()))
                given = {name.lower() for name, _ in headers}
                message["headers"] = headers + [each for each in _DEFAULT_HEADERS.items() if each[0] not in given]
                await send(message)
                if is_head:  # ended here, since a stream's body may not end for hours
                    await send({"type": "http.response.body", "body": b"", "more_body": False})
            elif not is_head:
                await send(message)

        await app(cast(Scope, {**scope, "method": "GET"}) if is_head else scope, receive, send_adjusted)

    return handle


def _check_size(scope: Scope) -> None:
    """The parser limits only a head that is unfinished, and a large one can arrive whole."""
    header_bytes = sum(len(name) + len(value) + len(": \r\n") for name, value in scope["headers"])
    if len(scope["path"]) + len(scope["query_string"]) + header_bytes > MAX_HEAD_BYTES:
        raise ApiError("bad_request", f"a request's URL and headers may have {MAX_HEAD_BYTES:,} bytes at most")


def _check_source(scope: Scope, hosts: Collection[str]) -> None:
    headers = Headers.from_scope(scope)
    host, origin = headers.get("host", "").lower(), headers.get("origin")
    own_address = (scope.get("server") or ("",))[0]  # by which a load balancer checks on its health
    if _host_name(host) not in (*LOOPBACK_HOSTS, own_address, *hosts):
        raise ApiError("wrong_host", "the server does not answer to this name; start it with --allow-host NAME")
    if origin is not None:
        scheme, _, authority = origin.lower().partition("://")
        # A proxy may have replaced the Host, so a page from any allowed name counts as the server's own.
        if scheme not in ("http", "https") or not (authority == host or _host_name(authority) in hosts):
            raise ApiError("wrong_origin", "another site's page may not use the server; for yours, add --allow-host")


@lru_cache(16)
def _host_name(authority: str) -> str | None:
    """The lower-case host in `name`, `name:port` or `[address]:port`. Returns None for any other form."""
    try:
        parts = urlsplit(f"//{authority}")
        return parts.hostname if parts.netloc == authority and "@" not in authority and parts.port != 0 else None
    except ValueError:
        return None
