"""Converts between JSON and typed schemas. Bad JSON raises a `FormatError` that names the field or the place."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, TypeVar, get_args

import msgspec
from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from catanbot_runtime.arguments import LARGEST_NUMBER
from catanbot_runtime.errors import FormatError, require
from catanbot_runtime.formats.json_text import json_text, repeated_field
from catanbot_runtime.formats.unknown_fields import without_unknown_fields
from catanbot_runtime.model.cards import DEV_CARDS, RESOURCE_SYNONYMS, RESOURCES, Counts
from catanbot_runtime.model.ruleset import LOWEST_TARGET, PRESETS
from catanbot_runtime.model.turn_state import DecisionKind

T = TypeVar("T")
Kind = Literal["view", "record"]
Json = str | bytes | Mapping[str, object]  # as text, or as the data that it stands for

Natural = Annotated[int, Meta(ge=0, le=LARGEST_NUMBER)]
Positive = Annotated[int, Meta(ge=1, le=LARGEST_NUMBER)]
Target = Annotated[int, Meta(ge=LOWEST_TARGET, le=LARGEST_NUMBER)]
_Die = Annotated[int, Meta(ge=1, le=6)]
Dice = tuple[_Die, _Die]

_STRING = re.compile(r'"(?P<name>(?:[^"\\]|\\.)*+)"(?P<line>(?i:(?<="board"))\s*:\s*"(?:[^"\\]|\\.)*+")?')
# msgspec refuses a name without listing the right ones. Each pattern matches a field and its message.
_NAMES = {
    r"\S*resource Invalid enum|(hand|bank|\S*\.cards|known\S*) Object contains unknown": ("resources", RESOURCES),
    r"(dev|new_dev|\S*\.played) Object contains unknown": ("development cards", DEV_CARDS),
    r"phase Invalid enum": ("phases", (*get_args(DecisionKind), "over")),
    r"rules Invalid enum": ("presets", tuple(PRESETS)),
}


class Schema(Struct, frozen=True, forbid_unknown_fields=True):
    """A JSON object as it is written, before its fields are checked against each other.

    The server's OpenAPI document shows the names of subclasses, so those that it uses may not change.
    """


class _Header(Struct):
    """The fields that tell a file's kind and version, whatever the rest looks like."""

    format: Positive | UnsetType = UNSET
    seats: Raw = Raw()
    moves: Raw = Raw()


def encode(value: object) -> str:
    return _ENCODER.encode(value).decode()


def decode(data: Json, schema: type[T], kind: Kind, version: int, *, ignore_unknown: bool = False) -> T:
    """`ignore_unknown` is for a view that a later program wrote. In a person's file, an unknown field is a mistake."""
    if not isinstance(data, str | bytes | bytearray | Mapping):
        raise FormatError(f"a {kind} is read from JSON text or a dict, not from {type(data).__name__}")
    text = _text_of(data, kind) if isinstance(data, Mapping) else json_text(data)
    header = _parse(text, _Header, kind)
    _check_header(_Header(header.format) if ignore_unknown else header, kind, version)
    try:
        parsed = _parse(text, schema, kind)
    except FormatError:
        if kind != "view":  # a record holds players' names, which must stay as they are
            raise
        text = _STRING.sub(_standard_name, text)
        known = encode(without_unknown_fields(_parse(text, dict, kind), schema)) if ignore_unknown else text
        parsed = _parse(known, schema, kind)
    if (repeated := repeated_field(text)) is not None:
        raise FormatError(f"{repeated}: it is given twice; keep the one that is meant")
    return parsed


def holds_record(data: bytes) -> bool:
    """For JSON that may be a view or a record."""
    return bool(_parse(json_text(data), _Header, "view or record").moves)


def _text_of(data: Mapping[str, object], kind: Kind) -> str:
    """A dict is read as its JSON would be, so that both get the same checks and messages."""
    try:
        return msgspec.json.encode(data, enc_hook=_plain).decode()
    except (TypeError, ValueError, RecursionError) as error:
        raise FormatError(f"the {kind} cannot be read as JSON: {error}") from None


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        return value.tolist()
    raise TypeError(f"it holds a value of type {type(value).__name__}")


def _check_header(header: _Header, kind: Kind, version: int) -> None:
    if header.format is UNSET and not header.seats:  # a position typed by hand need not give it
        field = "seats" if kind == "view" else "format"
        raise FormatError(f"{field}: it is missing, so this JSON is not a {kind}, or not the whole of one")
    if kind == "view":
        require(not header.moves, "moves", "this is a game record, not a view; take a view from one of its plies")
    elif not header.moves:
        require(not header.seats, "seats", "this is a view, not a game record")
    require(
        header.format is UNSET or header.format <= version,
        "format",
        f"this {kind} is in format {header.format} and this catanbot reads format {version}; upgrade catanbot",
    )


def _parse(text: str, schema: type[T], kind: str) -> T:
    try:
        return msgspec.json.decode(text, type=schema, dec_hook=_read_counts)
    except msgspec.ValidationError as error:
        message, at, path = str(error).rpartition(" - at `$")
        field, message = (path.strip(".`"), message) if at else (f"the {kind}", path)
        names = "".join(
            f"; the {what} are {', '.join(right)}"
            for pattern, (what, right) in _NAMES.items()
            if re.match(pattern, f"{field} {message}")
        )
        raise FormatError(f"{field}: {message[:1].lower()}{message[1:]}{names}") from None
    except msgspec.DecodeError as error:
        raise FormatError(f"the {kind} is not valid JSON: {_placed(str(error), text.encode())}") from None
    except UnicodeError:
        raise FormatError(f"the {kind} is not valid JSON: it holds a lone surrogate, which is not text") from None
    except RecursionError:
        raise FormatError(f"the {kind} is nested too deeply") from None


def _placed(message: str, data: bytes) -> str:
    """msgspec's message, with a line and a column in place of its count of bytes."""
    if not data.strip():
        return "it is empty"
    message, _, offset = message.removeprefix("JSON is malformed: ").partition(" (byte ")
    before = data[: int(offset.rstrip(")"))] if offset else data.rstrip()
    lines = re.split(r"\r\n?|\n", before.decode(errors="ignore"))
    return f"line {len(lines)}, column {len(lines[-1]) + 1}: {message[:1].lower()}{message[1:]}"


def _standard_name(string: re.Match[str]) -> str:
    """A view's strings, but for a board's line, are our names. People type them as `" Sheep"` or `"Victory Point"`."""
    name = "_".join(string["name"].lower().split())
    return f'"{RESOURCE_SYNONYMS.get(name, name)}"{string["line"] or ""}'


def _read_counts(kind: type[Counts], counts: Mapping[str, int]) -> Counts:
    return kind.of(counts)


_ENCODER = msgspec.json.Encoder(enc_hook=dict)  # counts of cards are the only values that msgspec does not know
