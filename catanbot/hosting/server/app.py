"""Builds the ASGI app."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial

from litestar import Litestar
from litestar.plugins import PluginProtocol
from litestar.types import ControllerRouterHandler, Middleware

from catanbot.hosting.server.api.error_handlers import handle_error
from catanbot.hosting.server.api.gate import gate, with_head_and_headers
from catanbot.hosting.server.api.openapi import openapi_config
from catanbot.hosting.server.api.rate_limits import ExpiringStore
from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.api.routes import api
from catanbot.hosting.server.config import Config
from catanbot.hosting.server.policies import PolicyCatalogue
from catanbot.hosting.server.service import Service
from catanbot_runtime.model.cards import Cards


def create_app(
    config: Config,
    *,
    routes: Sequence[ControllerRouterHandler] = (),
    middleware: Sequence[Middleware] = (),
    plugins: Sequence[PluginProtocol] = (),
) -> Litestar:
    """The server, with any extra Litestar routes, middleware and plugins. It serves only while its lifespan runs.

    Raises `ValueError` if `config` names a policy that is not registered, or an agent that cannot run.
    """
    catalogue = PolicyCatalogue(config)

    @asynccontextmanager
    async def serving(app: Litestar) -> AsyncIterator[None]:
        async with Service.running(config, catalogue) as app.state.service:
            try:
                yield
            finally:
                app.state.service = None

    app = Litestar(
        [api(config.limits), *routes],
        middleware=[partial(gate, hosts=config.hosts), *middleware],
        plugins=plugins,
        lifespan=[serving],
        request_class=ApiRequest,
        request_max_body_size=config.limits.body_bytes,
        stores={"uploads": ExpiringStore(), "games": ExpiringStore()},
        type_encoders={Cards: dict},
        exception_handlers={Exception: handle_error},
        openapi_config=openapi_config(),
        logging_config=None,  # the program that runs the app sets up logging
        debug=False,  # overrides LITESTAR_DEBUG, because a traceback may show a player's hand
    )
    app.asgi_handler = with_head_and_headers(app.asgi_handler)  # middleware would run only once a route has matched
    return app
