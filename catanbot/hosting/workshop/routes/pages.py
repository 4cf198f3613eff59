"""Routes for the static files, the icons, and the configuration that the pages load."""

from functools import cache
from pathlib import Path

from litestar import Response, get, post
from litestar.params import FromPath, JSONBody
from litestar.status_codes import HTTP_200_OK
from msgspec import Struct

from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.games.admission import MAX_OPEN_SEATS_WITH_THINK_LONGER
from catanbot.hosting.server.schemas import (
    HIGHEST_DISCARD_LIMIT,
    HIGHEST_TARGET,
    MAX_NAME_LENGTH,
    OFFERS_LIMIT,
    TURNS_LIMIT,
)
from catanbot.hosting.workshop.depth import text_for_editor
from catanbot.hosting.workshop.schemas import Draft, Rules
from catanbot.hosting.workshop.state import state_of
from catanbot.hosting.workshop.studying.setup import SEAT_NAMES
from catanbot.players.registry import bots
from catanbot.players.spec import PlayerSpec
from catanbot_runtime.abi import MAX_DEPTH
from catanbot_runtime.model.board import DICE_TOTALS
from catanbot_runtime.model.cards import RESOURCES
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS
from catanbot_runtime.model.ruleset import LOWEST_TARGET, PRESETS
from catanbot_runtime.render import draw_resource, draw_seat
from catanbot_runtime.render.art import SEAT_STYLES

_PAGES = Path(__file__).parents[1] / "pages"
_FIRST_EXAMPLE = "starter"
# Not `mimetypes`: some systems map .js to text/plain, and a browser will not run such a module.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


class Example(Struct):
    bot: Draft
    description: str


class Range(Struct):
    min: int
    max: int


class PageConfig(Struct):
    examples: list[Example]  # a new user's editor starts with the first
    depth: Range
    seats: Range
    presets: dict[str, Rules]
    preset_seats: dict[str, int]
    limits: dict[str, Range]  # of the rules that are numbers
    seat_colours: list[str]
    shared_hosts: list[str]
    seat_names: tuple[str, ...] = SEAT_NAMES
    resources: tuple[str, ...] = RESOURCES
    tokens: tuple[int, ...] = tuple(total for total in DICE_TOTALS if total != 7)
    max_name_length: int = MAX_NAME_LENGTH
    max_people_with_think_longer: int = MAX_OPEN_SEATS_WITH_THINK_LONGER


class Key(Struct):
    key: str


@post("/launch", status_code=HTTP_200_OK)
async def launch(request: ApiRequest, data: JSONBody[Key]) -> Key:
    """Exchanges the key that the browser was started with for the owner's."""
    state = state_of(request)
    if not state.launch_key.use(data.key):
        raise ApiError("wrong_token", "this link works only once; open the one that `catanbot workshop` printed")
    return Key(state.library.owner_key)


@get("/")
async def get_index() -> Response[bytes]:
    return _page("index.html")


@get("/pages/{name:path}")
async def get_page(name: FromPath[str]) -> Response[bytes]:
    return _page(name.removeprefix("/"))


@get("/art/{name:str}", response_headers={"Cache-Control": "max-age=3600"})
async def get_art(name: FromPath[str]) -> Response[str]:
    if name not in _icons():
        raise ApiError("not_found", "there is no such picture")
    return Response(_icons()[name], media_type="image/svg+xml")


@get("/config")
async def get_config(request: ApiRequest) -> PageConfig:
    examples = [
        Example(
            Draft(entry.label, text_for_editor(entry.text, PlayerSpec.registered(entry.name).depth)), entry.description
        )
        for entry in sorted(bots().values(), key=lambda entry: entry.name != _FIRST_EXAMPLE)
        if entry.text is not None
    ]
    return PageConfig(
        examples,
        depth=Range(1, MAX_DEPTH),
        seats=Range(MIN_SEATS, MAX_SEATS),
        presets={name: Rules.of(rules) for name, rules in PRESETS.items()},
        preset_seats={name: rules.seats for name, rules in PRESETS.items()},
        limits={
            "target": Range(LOWEST_TARGET, HIGHEST_TARGET),
            "max_offers": Range(0, OFFERS_LIMIT),
            "discard_limit": Range(1, HIGHEST_DISCARD_LIMIT),
            "max_turns": Range(1, TURNS_LIMIT),
        },
        seat_colours=[style.colour for style in SEAT_STYLES],
        shared_hosts=list(request.service.config.hosts or ()),
    )


def _page(name: str) -> Response[bytes]:
    if (path := _files().get(name)) is None:
        raise ApiError("not_found", "there is no such page")
    return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix])


@cache
def _files() -> dict[str, Path]:
    """A request's path is only ever a key into this table, which rules out path traversal."""
    return {path.relative_to(_PAGES).as_posix(): path for path in _PAGES.rglob("*") if path.suffix in _MEDIA_TYPES}


@cache
def _icons() -> dict[str, str]:
    seats = {f"seat-{seat}.svg": draw_seat(seat) for seat in range(MAX_SEATS)}
    return seats | {f"{resource}.svg": draw_resource(resource) for resource in RESOURCES}
