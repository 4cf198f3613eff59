"""Runs the app under uvicorn, until a signal stops it."""

import asyncio
import signal
import socket
from collections.abc import Callable

import uvicorn
from litestar import Litestar

from catanbot.files import BadFile

_SECONDS_TO_FINISH_REQUESTS = 3
_SECONDS_TO_KEEP_A_CONNECTION = 75  # a person may think that long between two requests


def listen(app: Litestar, host: str, port: int, *, ready: Callable[[str], None], access_log: bool = False) -> None:
    """`ready` is told the URL. Raises `OSError` for an address that cannot be had, and `BadFile` for unusable data."""
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=access_log,
        server_header=False,
        timeout_keep_alive=_SECONDS_TO_KEEP_A_CONNECTION,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH_REQUESTS,
    )
    # uvicorn raises the signal again once it has stopped, and the default for this one would skip our own closing.
    signal.signal(signal.SIGTERM, lambda *_: None)
    with _bound(host, port) as listener, asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
        try:
            runner.run(_serve(app, config, listener, ready))
        except ExceptionGroup as group:
            cause: Exception = group
            while isinstance(cause, ExceptionGroup):
                cause = cause.exceptions[0]
            raise (cause if isinstance(cause, BadFile) else group) from None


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


async def _serve(app: Litestar, config: uvicorn.Config, listener: socket.socket, ready: Callable[[str], None]) -> None:
    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            host, port, *_ = listener.getsockname()
            ready(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            app.state.service.lobby.release()  # or uvicorn would wait for every long poll and stream
            await super().shutdown(sockets)

    async with app.lifespan():
        await Server(config).serve([listener])
