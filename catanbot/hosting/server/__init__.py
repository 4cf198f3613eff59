"""The game server: an ASGI app that takes bots from untrusted users, and seats them beside people and programs."""

from typing import TYPE_CHECKING

from catanbot.hosting.server.config import Config, Limits

if TYPE_CHECKING:
    from catanbot.hosting.server.app import create_app

__all__ = ["Config", "Limits", "create_app"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Imported late, because workers and the command line import this package and need no web framework.
        if name != "create_app":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from catanbot.support.extras import require_extra

        require_extra("server", "the server")
        from catanbot.hosting.server.app import create_app

        return create_app
