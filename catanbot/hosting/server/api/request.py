"""A request as the routes see it: its body read strictly, and its way to the service, its table and its seat."""

import asyncio
import codecs
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import msgspec
from litestar import Request
from litestar.datastructures import State
from litestar.exceptions import InternalServerException

from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.server.service import Service
from catanbot.hosting.server.tokens import seat_of
from catanbot_runtime.game.game import Game

SECONDS_TO_SEND_A_BODY = 20


class ApiRequest(Request[None, None, State]):
    __slots__ = ()

    @property
    def service(self) -> Service:
        service: Service | None = self.app.state.get("service")
        if service is None:
            raise ApiError("unavailable", "the server is not running; an app that mounts it must run its lifespan")
        return service

    async def table(self, game_id: str) -> Table:
        return await self.service.lobby.find(game_id)

    async def game_at(self, table: Table, ply: int | None) -> Game:
        """As it stood at that ply, or as it stands for None."""
        if ply is None:
            return table.game
        async with self.while_connected():
            return await self.service.lobby.game_at(table, ply)

    @asynccontextmanager
    async def while_connected(self) -> AsyncIterator[None]:
        """Give up waiting if the client hangs up, or it would keep its place in a queue. It discards the body."""

        async def watch() -> None:
            while (await self.receive())["type"] != "http.disconnect":
                pass
            patience.reschedule(0)

        try:
            async with asyncio.timeout(None) as patience:
                watcher = asyncio.create_task(watch())
                try:
                    yield
                finally:
                    watcher.cancel()
        except TimeoutError:
            raise ApiError("bad_request", "the client hung up") from None

    def seat_at(self, table: Table) -> int:
        """The seat whose token came with the request. It has now been heard from, so it is no longer away."""
        scheme, _, token = self.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise ApiError("no_token", "send the seat's token in a header: Authorization: Bearer TOKEN")
        seat = seat_of(token.strip(), table.setup.token_digests)
        if seat is None:
            raise ApiError("wrong_token", "that token is not for a seat in this game")
        table.away.discard(seat)
        return seat

    def viewer_at(self, table: Table) -> int | None:
        """The seat, or None for a spectator, who sends no token."""
        return self.seat_at(table) if "authorization" in self.headers else None

    async def body(self) -> bytes:
        try:
            async with asyncio.timeout(SECONDS_TO_SEND_A_BODY):
                body = await super().body()
        except TimeoutError:
            raise ApiError("slow_body", f"the body did not arrive within {SECONDS_TO_SEND_A_BODY} seconds") from None
        except InternalServerException:  # which is what Litestar makes of a client that hangs up
            raise ApiError("bad_request", "the body was cut short") from None
        if not body and self.route_handler.parsed_data_field is not None:
            raise ApiError("bad_request", "the request needs a JSON body")
        return body

    async def json(self) -> Any:
        """Decoded straight into the handler's form. Litestar's own reading would take "3" for 3."""
        # Another site's page can post any other type without the browser asking leave.
        if self.content_type[0].lower() != "application/json":
            raise ApiError("not_json", "send the body with a header: Content-Type: application/json")
        form = self.route_handler.parsed_data_field
        body = (await super().body()).removeprefix(codecs.BOM_UTF8)  # as a file saved on Windows has
        try:
            return msgspec.json.decode(body, type=Any if form is None else form.annotation)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise ApiError("bad_request", str(error)) from None
        except RecursionError:
            raise ApiError("bad_request", "the JSON is nested too deeply") from None
