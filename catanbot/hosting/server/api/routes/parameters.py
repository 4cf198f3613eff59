"""The parameters, and the statements of who may call, that several routes share."""

from typing import Annotated, Any

from litestar.openapi.spec import SecurityRequirement
from litestar.params import PathParameter, QueryParameter

LONGEST_WAIT = 60
LAST_PLY = 10**9
# Litestar checks the bounds of an optional parameter, but leaves them out of its schema.
OPTIONAL_PLY: dict[str, Any] = {"ge": 0, "le": LAST_PLY, "schema_extra": {"minimum": 0, "maximum": LAST_PLY}}

GameId = Annotated[str, PathParameter(description="The `id` that the game was given when it opened.")]
Since = Annotated[int, QueryParameter(ge=0, le=LAST_PLY, description="The first ply that is wanted.")]
AtPly = Annotated[int | None, QueryParameter(description="An earlier ply to look back at.", **OPTIONAL_PLY)]
Wait = Annotated[float, QueryParameter(ge=0, le=LONGEST_WAIT, description="Seconds to wait, at most.")]

FOR_A_SEAT: list[SecurityRequirement] = [{"seat": []}]
FOR_A_SEAT_OR_A_SPECTATOR: list[SecurityRequirement] = [{"seat": []}, {}]
