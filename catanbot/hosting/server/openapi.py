"""The OpenAPI document. It is served as JSON alone, since every viewer of it loads scripts from another host."""

from typing import Any

from litestar import MediaType
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, OpenAPIType, Schema, SecurityScheme
from litestar.plugins import OpenAPISchemaPlugin
from litestar.typing import FieldDefinition

from catanbot.hosting.server.forms import API_VERSION
from catanbot_runtime.cards import RESOURCES, Cards


def openapi_config() -> OpenAPIConfig:
    token = SecurityScheme("http", scheme="bearer", description="An open seat's token, from `POST /api/games`.")
    return OpenAPIConfig(
        title="catanbot",
        version=str(API_VERSION),
        description="Upload Catan bots, and seat them beside people and programs.",
        path="/api/openapi.json",
        render_plugins=[JsonRenderPlugin(media_type=MediaType.JSON)],
        components=Components(security_schemes={"seat": token}),
        use_handler_docstrings=True,
    )


class CardsSchema(OpenAPISchemaPlugin):
    @staticmethod
    def is_plugin_supported_type(value: Any) -> bool:
        return value is Cards

    def to_openapi_schema(self, field_definition: FieldDefinition, schema_creator: object) -> Schema:
        return Schema(type=OpenAPIType.OBJECT, properties=dict.fromkeys(RESOURCES, Schema(type=OpenAPIType.INTEGER)))
