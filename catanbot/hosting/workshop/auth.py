"""Access control. Every request to the workshop passes through this, once the server has checked its Host."""

import hmac
import re
from http import HTTPStatus

from litestar import MediaType
from litestar.datastructures import Headers, MutableScopeHeaders
from litestar.middleware import ASGIMiddleware
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from catanbot.hosting.server.api.request import IS_OPERATOR
from catanbot.hosting.workshop.state import owner_key
from catanbot_runtime.formats.codec import encode

KEY_HEADER = "Workshop-Key"

# A guest may fetch the pages and any game whose id it knows, and try a launch key. The rest needs the owner's key.
_GUEST_PATHS = re.compile(r"/|/(pages|art)/[\w/-]+\.\w+|/api/games/\w+(/\w+)?|/seat/\w+|/launch")

_CSP = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    *(f"{directive} 'none'" for directive in ("base-uri", "form-action", "frame-ancestors")),
    "require-trusted-types-for 'script'",
    "trusted-types server-markup",
)
_SECURITY_HEADERS = {
    "Content-Security-Policy": "; ".join(_CSP),
    "Referrer-Policy": "same-origin",
}
_NOT_OWNER = {
    "code": "not_owner",
    "message": "this is for the workshop's owner; open the link that `catanbot workshop` printed",
}


class AuthMiddleware(ASGIMiddleware):
    async def handle(self, scope: Scope, receive: Receive, send: Send, next_app: ASGIApp) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableScopeHeaders.from_message(message)
                for name, value in _SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        key = Headers.from_scope(scope).get(KEY_HEADER, "")
        is_owner = hmac.compare_digest(key.encode(), owner_key(scope["litestar_app"]).encode())
        scope["state"][IS_OPERATOR] = is_owner
        if not (is_owner or _GUEST_PATHS.fullmatch(scope["path"])):
            next_app = ASGIResponse(
                body=encode(_NOT_OWNER), status_code=HTTPStatus.FORBIDDEN, media_type=MediaType.JSON
            )
        await next_app(scope, receive, send_with_headers)
