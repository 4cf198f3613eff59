"""The parameters and security requirements that several routes share."""

from typing import Annotated, Any

from litestar.openapi.spec import SecurityRequirement
from litestar.params import PathParameter, QueryParameter

MAX_WAIT = 60
MAX_PLY = 10**9
# Litestar checks the bounds of an optional parameter, but leaves them out of its schema.
OPTIONAL_PLY: dict[str, Any] = {"ge": 0, "le": MAX_PLY, "schema_extra": {"minimum": 0, "maximum": MAX_PLY}}

GameId = Annotated[str, PathParameter(description="The `id` that the game was given when it opened.")]
Since = Annotated[int, QueryParameter(ge=0, le=MAX_PLY, description="The first ply that is wanted.")]
AtPly = Annotated[int | None, QueryParameter(description="An earlier ply to look back at.", **OPTIONAL_PLY)]
Wait = Annotated[float, QueryParameter(ge=0, le=MAX_WAIT, description="Seconds to wait, at most.")]

TOKEN_REQUIRED: list[SecurityRequirement] = [{"seat": []}]
TOKEN_OPTIONAL: list[SecurityRequirement] = [{"seat": []}, {}]
OPERATOR_ONLY: list[SecurityRequirement] = [{"operator": []}]
