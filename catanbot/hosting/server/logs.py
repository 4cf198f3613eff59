"""The server's log. Each message is a dict with an `event`, and none holds a token or a card that is still hidden."""

import logging
import sqlite3
from traceback import extract_tb
from typing import Any

from pythonjsonlogger.json import JsonFormatter

log = logging.getLogger("catanbot.server")


def failure(error: BaseException) -> dict[str, object]:
    """An error's type and stack. Its message could quote a hand, and is given only if it comes from the system."""
    stack = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in extract_tb(error.__traceback__)]
    reason = {"reason": str(error)} if isinstance(error, sqlite3.Error | OSError) else {}
    return {"error": type(error).__name__, **reason, "stack": stack}


def log_as_json(level: str) -> None:
    """Sends this process's log to standard error, as one JSON object a line."""
    handler, names = logging.StreamHandler(), {"levelname": "level", "name": "logger"}
    handler.setFormatter(_Formatter("%(levelname)s %(name)s", rename_fields=names, timestamp="time"))
    logging.basicConfig(handlers=[handler])
    log.setLevel(level.upper())


class _Formatter(JsonFormatter):
    """Holds other libraries' records to the same rule."""

    def format(self, record: logging.LogRecord) -> str:
        fields: dict[str, Any]
        if record.name == "uvicorn.access" and isinstance(record.args, tuple):
            client, method, url, _, status = record.args
            path = str(url).partition("?")[0]  # a client may have put its token in the query by mistake
            fields = {"event": "request", "client": client, "method": method, "path": path, "status": status}
        elif isinstance(record.msg, dict):
            fields = dict(record.msg)
        else:
            fields = {"event": "message", "message": record.getMessage().partition("\n")[0]}
        if record.exc_info and record.exc_info[1]:
            fields |= failure(record.exc_info[1])
        kept = {name: getattr(record, name) for name in ("name", "levelname", "created")}
        return super().format(logging.makeLogRecord(kept | {"msg": fields}))
