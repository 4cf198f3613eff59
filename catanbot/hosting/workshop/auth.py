"""Access control. Every request to the workshop passes through this middleware.

Any web site can make a browser send requests to this machine (CSRF), and can read the responses if its name resolves
to this machine (DNS rebinding). So the Host must be one that the owner allowed, and the Origin must match it.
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

from catanbot.hosting.workshop.state import owner_key
from catanbot_runtime.formats.codec import encode

KEY_HEADER = "Workshop-Key"

# A guest may fetch the pages, and any game whose id it knows. Every other route needs the owner's key.
_GUEST_PATHS = re.compile(r"/|/(pages|art)/[\w/-]+\.\w+|/api/games/\w+(/\w+)?|/seat/\w+")

_CSP = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    *(f"{directive} 'none'" for directive in ("base-uri", "form-action", "frame-ancestors")),
    "require-trusted-types-for 'script'",
    "trusted-types server-markup",
)
_SECURITY_HEADERS = {
    "Content-Security-Policy": "; ".join(_CSP),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class AuthMiddleware(ASGIMiddleware):
    def __init__(self, hosts: Collection[str]) -> None:
        self._hosts = hosts

    async def handle(self, scope: Scope, receive: Receive, send: Send, next_app: ASGIApp) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableScopeHeaders.from_message(message)
                for name, value in _SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if denial := self._denial(scope):
            body = encode(dict(zip(("code", "message"), denial, strict=True)))
            next_app = ASGIResponse(body=body, status_code=HTTPStatus.FORBIDDEN, media_type=MediaType.JSON)
        await next_app(scope, receive, send_with_headers)

    def _denial(self, scope: Scope) -> tuple[str, str] | None:
        headers = Headers.from_scope(scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if host_name(host) not in self._hosts:
            return "wrong_host", "the workshop does not answer to this name; start it with --allow-host NAME"
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return "wrong_origin", "another site's page may not use the workshop"
        is_owner = hmac.compare_digest(headers.get(KEY_HEADER, "").encode(), owner_key(scope["litestar_app"]).encode())
        if not (is_owner or _GUEST_PATHS.fullmatch(scope["path"])):
            return "not_owner", "this is for the workshop's owner; open the link that `catanbot workshop` printed"
        return None


def host_name(authority: str) -> str | None:
    """The lower-case host in `name`, `name:port` or `[address]:port`. Returns None for any other form."""
    try:
        parts = urlsplit(f"//{authority}")
        return parts.hostname if parts.netloc == authority and "@" not in authority and parts.port != 0 else None
    except ValueError:
        return None
