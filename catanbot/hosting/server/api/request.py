"""The request class of every route. It parses bodies strictly, checks tokens, and gives access to the service."""

import asyncio
import codecs
import hmac
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import msgspec
from litestar import Request
from litestar.datastructures import State
from litestar.exceptions import InternalServerException

from catanbot.hosting.server.clients import client_at
from catanbot.hosting.server.errors import ApiError, Code
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.server.service import Service
from catanbot.hosting.server.tokens import digest_of, seat_of
from catanbot_runtime.game.game import Game

BODY_TIMEOUT = 20  # seconds
IS_OPERATOR = "catanbot.is_operator"

# Whole pairs and other escapes are matched first, so that what is left for the group is half a pair.
_ESCAPE = re.compile(rb"\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f][0-9a-f]{2})|\\.", re.IGNORECASE)


class ApiRequest(Request[None, None, State]):
    __slots__ = ()

    @property
    def service(self) -> Service:
        service: Service | None = self.app.state.get("service")
        if service is None:
            raise ApiError("unavailable", "the server is not running; an app that mounts it must run its lifespan")
        return service

    @property
    def bearer_token(self) -> str:
        """Empty if there is none. A proxy in front may have an Authorization scheme of its own."""
        scheme, _, token = self.headers.get("authorization", "").partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""

    @property
    def client_name(self) -> str:
        """Whom its work and its limits are counted against."""
        return client_at(self.client.host if self.client else "")

    @property
    def is_operator(self) -> bool:
        """Middleware that knows the operator in another way sets `IS_OPERATOR` in the scope's state."""
        return bool(self.scope["state"].get(IS_OPERATOR)) or self._has_operators_token

    @property
    def _has_operators_token(self) -> bool:
        return hmac.compare_digest(digest_of(self.bearer_token), self.service.operator_digest)

    def require_operator(self) -> None:
        if not self.is_operator:
            code: Code = "wrong_token" if self.bearer_token else "no_token"
            raise ApiError(code, "this needs the operator's token, in a header: Authorization: Bearer TOKEN")

    async def table(self, game_id: str) -> Table:
        return await self.service.lobby.find(game_id, self.client_name)

    async def game_at(self, table: Table, ply: int | None) -> Game:
        """The game as it stood at `ply`, or the current game if `ply` is None."""
        if ply is None:
            return table.game
        async with self.cancel_on_disconnect():
            return await self.service.lobby.game_at(table, ply, self.client_name)

    @asynccontextmanager
    async def cancel_on_disconnect(self) -> AsyncIterator[None]:
        """Cancels the block if the client disconnects, which frees its place in any queue. Discards the body."""

        async def watch() -> None:
            while (await self.receive())["type"] != "http.disconnect":
                pass
            timeout.reschedule(0)

        try:
            async with asyncio.timeout(None) as timeout:
                watcher = asyncio.create_task(watch())
                try:
                    yield
                finally:
                    watcher.cancel()
        except TimeoutError:
            raise ApiError("bad_request", "the client hung up") from None

    def authenticate(self, table: Table) -> int:
        """The seat that the bearer token belongs to. This also marks the seat as no longer away."""
        if not (token := self.bearer_token):
            raise ApiError("no_token", "send the seat's token in a header: Authorization: Bearer TOKEN")
        seat = seat_of(token, table.setup.token_digests)
        if seat is None:
            raise ApiError("wrong_token", "that token is not for a seat in this game")
        table.note_presence(seat)
        return seat

    def authenticate_optional(self, table: Table) -> int | None:
        """The token's seat, or None for a spectator, who sends no token or the operator's."""
        return self.authenticate(table) if self.bearer_token and not self._has_operators_token else None

    async def body(self) -> bytes:
        try:
            async with asyncio.timeout(BODY_TIMEOUT):
                body = await super().body()
        except TimeoutError:
            raise ApiError("slow_body", f"the body did not arrive within {BODY_TIMEOUT} seconds") from None
        except InternalServerException:  # Litestar raises this when the client disconnects
            raise ApiError("bad_request", "the body was cut short") from None
        if not body and self.route_handler.parsed_data_field is not None:
            raise ApiError("bad_request", "the request needs a JSON body")
        return body

    async def json(self) -> Any:
        """Decodes the body straight into the handler's type. Litestar's own parsing would accept "3" for 3."""
        # A browser sends some other types across origins without a CORS preflight, which would allow CSRF.
        if self.content_type[0].lower() != "application/json":
            raise ApiError("not_json", "send the body with a header: Content-Type: application/json")
        field = self.route_handler.parsed_data_field
        body = (await super().body()).removeprefix(codecs.BOM_UTF8)  # files saved on Windows may start with one
        try:
            return msgspec.json.decode(body, type=Any if field is None else field.annotation)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise ApiError("bad_request", _lone_surrogate_in(body) or str(error)) from None
        except RecursionError:
            raise ApiError("bad_request", "the JSON is nested too deeply") from None


def _lone_surrogate_in(body: bytes) -> str | None:
    """Describes the first one, which msgspec would report as truncated input."""
    half = next(filter(None, _ESCAPE.findall(body)), None)
    return half and f"the body holds {half.decode()}, a lone surrogate: half of a character, which is not text"
