"""Who may ask for what. Every request passes here first.

A browser lets any site send requests to this machine, and lets a site whose name is made to resolve here read the
replies. So the Host must be one that the owner named, and the Origin must be that host.
"""

import hmac
import re
from collections.abc import Collection
from http import HTTPStatus
from urllib.parse import urlsplit

from litestar import MediaType
from litestar.datastructures import Headers, MutableScopeHeaders
from litestar.middleware import ASGIMiddleware
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from catanbot_runtime.formats.codec import encode

KEY_HEADER = "Workshop-Key"

# A guest gets the pages, and the one game whose id it was given. All else, now and in future, is the owner's.
_OPEN_TO_GUESTS = re.compile(r"/|/(pages|art)/[\w/-]+\.\w+|/api/games/\w+(/\w+)?|/seat/\w+")

_POLICY = (
    "default-src 'none'",
    *(f"{sort}-src 'self'" for sort in ("script", "style", "img", "connect")),
    *(f"{directive} 'none'" for directive in ("base-uri", "form-action", "frame-ancestors")),
    "require-trusted-types-for 'script'",
    "trusted-types drawn",
)
_ON_EVERY_REPLY = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Gate(ASGIMiddleware):
    def __init__(self, hosts: Collection[str]) -> None:
        self._hosts = hosts

    async def handle(self, scope: Scope, receive: Receive, send: Send, next_app: ASGIApp) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableScopeHeaders.from_message(message)
                for name, value in _ON_EVERY_REPLY.items():
                    headers.setdefault(name, value)
            await send(message)

        if refusal := self._refusal(scope):
            body = encode(dict(zip(("code", "message"), refusal, strict=True)))
            next_app = ASGIResponse(body=body, status_code=HTTPStatus.FORBIDDEN, media_type=MediaType.JSON)
        await next_app(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> tuple[str, str] | None:
        headers = Headers.from_scope(scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if host_name(host) not in self._hosts:
            return "wrong_host", "the workshop does not answer to this name; start it with --allow-host NAME"
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return "wrong_origin", "another site's page may not use the workshop"
        key: str = scope["litestar_app"].state.bench.library.owner_key
        is_owner = hmac.compare_digest(headers.get(KEY_HEADER, "").encode(), key.encode())
        if not (is_owner or _OPEN_TO_GUESTS.fullmatch(scope["path"])):
            return "not_owner", "this is for the workshop's owner; open the link that `catanbot workshop` printed"
        return None


def host_name(authority: str) -> str | None:
    """Of `name`, `name:port` or `[address]:port`, in lower case. None for anything else."""
    try:
        parts = urlsplit(f"//{authority}")
        return parts.hostname if parts.netloc == authority and "@" not in authority and parts.port != 0 else None
    except ValueError:
        return None
