"""The agent protocol: one JSON object per line. Unknown fields are ignored, so that a version can add fields."""

import codecs
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct

from catanbot_runtime.errors import FormatError
from catanbot_runtime.formats.codec import Natural

PROTOCOL = 1

T = TypeVar("T")


class _Message(Struct, frozen=True, tag_field="type"):
    pass


class Hello(_Message, frozen=True, tag="hello"):
    """Each side sends this once, the host first."""

    protocol: int


class GameStart(_Message, frozen=True, tag="game_start"):
    seat: Natural
    seats: Natural
    seed: Annotated[str, Meta(pattern=r"\A-?[0-9]{1,1233}\Z")]  # many JSON readers would round a number of 128 bits


class Choose(_Message, frozen=True, tag="choose"):
    ply: Natural
    seconds: float
    view: Raw


class GameEnd(_Message, frozen=True, tag="game_end"):
    winner: Natural | None
    view: Raw


class Terms(Struct, frozen=True):
    give: dict[str, int]
    get: dict[str, int]


class Reply(Struct, frozen=True, omit_defaults=True):
    """The answer to `Choose`: an option's index, or any legal offer."""

    ply: int
    index: int | None = None
    offer: Terms | None = None

    def __post_init__(self) -> None:
        if (self.index is None) == (self.offer is None):
            raise ValueError("Object needs either `index` or `offer`")


Request = Hello | GameStart | Choose | GameEnd

REQUESTS: msgspec.json.Decoder[Request] = msgspec.json.Decoder(Request)
HELLOS = msgspec.json.Decoder(Hello)
REPLIES = msgspec.json.Decoder(Reply)


def encode_line(message: Request | Reply) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def decode_line(line: bytes, decoder: msgspec.json.Decoder[T]) -> T:
    """Raises `FormatError`."""
    try:
        return decoder.decode(line.removeprefix(codecs.BOM_UTF8))
    except (msgspec.DecodeError, UnicodeError) as error:
        raise FormatError(str(error)) from None
    except RecursionError:
        raise FormatError("JSON is nested too deeply") from None
