"""The OpenAPI document. It is served only as JSON, because every HTML viewer loads scripts from another host."""

from functools import cache
from typing import Any

import msgspec
from litestar import MediaType, Request
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme

from catanbot.hosting.server.errors import STATUSES
from catanbot.hosting.server.schemas import API_VERSION, BODIES
from catanbot_runtime.model.cards import RESOURCES


def openapi_config() -> OpenAPIConfig:
    token = SecurityScheme("http", scheme="bearer", description="An open seat's token, from opening or joining.")
    operator = SecurityScheme("http", scheme="bearer", description="The operator's token.")
    return OpenAPIConfig(
        title="catanbot",
        version=str(API_VERSION),
        description="Upload Catan bots, and seat them beside people and programs.",
        path="/api/openapi.json",
        render_plugins=[_MsgspecSchemas(media_type=MediaType.JSON)],
        components=Components(security_schemes={"seat": token, "operator": operator}),
        use_handler_docstrings=True,
    )


class _MsgspecSchemas(JsonRenderPlugin):
    """Replaces Litestar's body schemas with msgspec's.

    Litestar's own allow unknown fields, and get variable-length tuples wrong.
    """

    def render(self, request: Request[Any, Any, Any], openapi_schema: dict[str, Any]) -> bytes:
        openapi_schema["components"]["schemas"] |= _schemas()
        return super().render(request, openapi_schema)


@cache
def _schemas() -> dict[str, Any]:
    cards = {"type": "object", "properties": {name: {"type": "integer"} for name in RESOURCES}}
    _, schemas = msgspec.json.schema_components(
        BODIES, schema_hook=lambda _: cards, ref_template="#/components/schemas/{name}"
    )
    schemas["Intent"]["oneOf"] = [
        {"required": [field], "properties": {field: {"not": {"type": "null"}}}} for field in ("index", "offer")
    ]
    schemas["ChooseRequest"]["properties"]["view"] = {"$ref": "#/components/schemas/PartialViewForm"}
    schemas["Refused"]["properties"]["code"] = {"enum": sorted(STATUSES)}  # one list, not one for each status
    return schemas
