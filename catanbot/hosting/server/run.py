"""Runs the app under uvicorn, until a signal stops it."""

import asyncio
import signal
import socket
from collections.abc import Callable

import uvicorn
from litestar import Litestar

from catanbot.hosting.server.api.header_limit import BoundedHeads
from catanbot.support.files import BadFile

_SECONDS_TO_FINISH_REQUESTS = 3
_SECONDS_TO_KEEP_A_CONNECTION = 75  # a person may think that long between two requests


def listen(app: Litestar, host: str, port: int, *, ready: Callable[[str], None], access_log: bool = False) -> None:
    """`ready` is told the URL. Raises `OSError` for an address that cannot be had, and `BadFile` for unusable data."""
    config = uvicorn.Config(
        app,
        lifespan="off",
        http=BoundedHeads,
        ws="none",
        log_config=None,
        access_log=access_log,
        server_header=False,
        timeout_keep_alive=_SECONDS_TO_KEEP_A_CONNECTION,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH_REQUESTS,
    )
    with _bound(host, port) as listener, asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
        server = _Server(config, app, started=lambda: ready(_url_of(listener)))
        # uvicorn has these only while it serves, and then raises them again. Either must leave time to close the app.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
        try:
            runner.run(server.serve([listener]))
        except ExceptionGroup as group:  # Litestar's lifespan wraps whatever it meets
            raise (group.exceptions[0] if isinstance(group.exceptions[0], BadFile) else group) from None


class _Server(uvicorn.Server):
    """It runs the lifespan itself, so that a failure to start is raised and not merely logged."""

    def __init__(self, config: uvicorn.Config, app: Litestar, *, started: Callable[[], None]) -> None:
        super().__init__(config)
        self._app, self._announce = app, started

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        async with self._app.lifespan():
            await super().serve(sockets)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._announce()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._app.state.service.lobby.release()  # or uvicorn would wait for every long poll and stream
        await super().shutdown(sockets)


def _bound(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0].lower()
        raise OSError(f"cannot listen on {host} port {port}: {reason}") from None
    # Connections inherit this. Without it a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
