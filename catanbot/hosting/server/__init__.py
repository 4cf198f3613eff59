"""The hosting server: an ASGI app that takes bots from strangers, and seats them beside people and programs.

`app` and `routes` speak HTTP. They stand on `service`, which knows nothing of it: the `lobby` keeps each `table`, a
`dealer` moves it along, `workers` think and compile, and the `journal` keeps what has been acknowledged.
"""

from typing import TYPE_CHECKING

from catanbot.hosting.server.config import Config, Limits

if TYPE_CHECKING:
    from catanbot.hosting.server.app import create_app

__all__ = ["Config", "Limits", "create_app"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Workers and the command line import this package, and need no web framework.
        if name != "create_app":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from catanbot.hosting.server.extra import require_extra

        require_extra()
        from catanbot.hosting.server.app import create_app

        return create_app
