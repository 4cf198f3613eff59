"""Runs the app under uvicorn, until a signal stops it."""

import asyncio
import logging
import signal
import socket
from collections.abc import Callable
from ipaddress import ip_address

import uvicorn
from litestar import Litestar

from catanbot.hosting.server.api.gate import MAX_HEAD_BYTES
from catanbot.support.files import BadFile

_SHUTDOWN_TIMEOUT = 3
_FIRST_WORKERS = 2  # started ahead of need with one spare, so that the first rush waits for no import
_KEEP_ALIVE_TIMEOUT = 75  # a person may think that long between two requests


def listen(app: Litestar, host: str, port: int, *, ready: Callable[[str], None], access_log: bool = False) -> None:
    """Serves `app`, and calls `ready` with the URL once it accepts requests.

    Raises `OSError` if it cannot bind the address, and `BadFile` if it cannot use the data folder.
    """
    logging.getLogger("uvicorn.access").setLevel(logging.INFO)
    logging.getLogger("uvicorn.error").addFilter(_is_not_about_an_upgrade)
    config = uvicorn.Config(
        app,
        lifespan="off",
        http="h11",  # httptools drops the body of a request that offers an upgrade to HTTP/2, as Java's client does
        h11_max_incomplete_event_size=MAX_HEAD_BYTES,
        ws="none",
        log_config=None,
        access_log=access_log,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_TIMEOUT,
        timeout_graceful_shutdown=_SHUTDOWN_TIMEOUT,
    )
    with _bind(host, port) as listener, asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
        server = _Server(config, app, started=lambda: ready(_url_of(listener)))
        # uvicorn re-raises these signals when it stops. The default handlers would then interrupt the app's shutdown.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
        try:
            runner.run(server.serve([listener]))
        except ExceptionGroup as group:  # Litestar's lifespan wraps every exception in a group
            raise (group.exceptions[0] if isinstance(group.exceptions[0], BadFile) else group) from None


class _Server(uvicorn.Server):
    """Runs the app's lifespan itself, because uvicorn would only log a failure to start."""

    def __init__(self, config: uvicorn.Config, app: Litestar, *, started: Callable[[], None]) -> None:
        super().__init__(config)
        self._app, self._announce = app, started

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        async with self._app.lifespan():
            await super().serve(sockets)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._announce()
        service = self._app.state.service
        service.workers.start_processes(min(service.config.workers or _FIRST_WORKERS, _FIRST_WORKERS) + 1)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._app.state.service.lobby.release()  # otherwise uvicorn waits for every long poll and stream
        await super().shutdown(sockets)


def is_loopback(host: str) -> bool:
    """Whether a server on `host` can be reached from this machine alone."""
    try:
        return ip_address(socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM)[0][4][0]).is_loopback
    except (OSError, UnicodeError):
        return True  # `listen` will say what is wrong with it


def _is_not_about_an_upgrade(record: logging.LogRecord) -> bool:
    """Declining an upgrade is no fault, but uvicorn warns twice of each."""
    return not str(record.msg).startswith(("Unsupported upgrade request", "No supported WebSocket library"))


def _bind(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0].lower()
        raise OSError(f"cannot listen on {host} port {port}: {reason}") from None
    # Connections inherit this. Without it, Nagle's algorithm delays each response's body by 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
