"""JSON text to and from typed forms. Whatever is wrong with the text becomes a `FormatError` naming the field."""

from collections.abc import Mapping
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from catanbot_runtime.errors import FormatError, require
from catanbot_runtime.formats.json_text import decoded, repeated_field, syntax_fault, with_plain_blanks
from catanbot_runtime.model.cards import Counts
from catanbot_runtime.model.ruleset import LARGEST_NUMBER, LOWEST_TARGET

T = TypeVar("T")
Sort = Literal["view", "record"]
Natural = Annotated[int, Meta(ge=0, le=LARGEST_NUMBER)]
Positive = Annotated[int, Meta(ge=1, le=LARGEST_NUMBER)]
Target = Annotated[int, Meta(ge=LOWEST_TARGET, le=LARGEST_NUMBER)]

_LONGEST_COMPLAINT = 200  # a complaint may quote the input


class Schema(Struct, frozen=True, forbid_unknown_fields=True):
    """A JSON object as it is written, before its fields are checked against each other."""


class _Header(Struct):
    """Enough of a file to tell its sort and version, whatever the rest looks like."""

    format: Positive | UnsetType = UNSET
    seat: Raw = Raw()
    moves: list[Raw] | UnsetType = UNSET


def encode(value: object) -> str:
    return _ENCODER.encode(value).decode()


def decode(data: str | bytes, form: type[T], sort: Sort, version: int) -> T:
    text = _text_of(data, sort)
    try:
        _check_header(_parse(text, _Header, sort), sort, version)
        parsed, repeated = _parse(text, form, sort), repeated_field(text)
    except RecursionError:
        raise FormatError(f"the {sort} is nested too deeply") from None
    if repeated is not None:
        raise FormatError(f"{repeated}: it is given twice; keep the one that is meant")
    return parsed


def _check_header(header: _Header, sort: Sort, version: int) -> None:
    if header.format is UNSET:
        raise FormatError(f"format: it is missing, so this JSON is not a {sort}, or not the whole of one")
    if sort == "view":
        require(header.moves is UNSET, "moves", "this is a game record, not a view; take a view from one of its plies")
    elif header.moves is UNSET:
        require(not header.seat, "seat", "this is a view, not a game record")
    require(
        header.format <= version,
        "format",
        f"this {sort} is in format {header.format} and this catanbot reads format {version}; upgrade catanbot",
    )


def _text_of(data: object, sort: Sort) -> str:
    if isinstance(data, bytes | bytearray):
        data = decoded(data)
    if not isinstance(data, str):
        raise FormatError(f"a {sort} is read from JSON text, as str or bytes, not from {type(data).__name__}")
    return with_plain_blanks(data)


def _parse(text: str, form: type[T], sort: Sort) -> T:
    try:
        return msgspec.json.decode(text, type=form, dec_hook=_read_counts)
    except msgspec.ValidationError as error:
        complaint, at, path = str(error).rpartition(" - at `$")
        field, complaint = (path.strip(".`"), complaint) if at else (f"the {sort}", path)
        raise FormatError(f"{field}: {complaint[:1].lower()}{complaint[1:_LONGEST_COMPLAINT]}") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise FormatError(f"the {sort} is not valid JSON: {syntax_fault(text, error)}") from None


def _read_counts(kind: type[Counts], counts: Mapping[str, int]) -> Counts:
    return kind.of(counts)


_ENCODER = msgspec.json.Encoder(enc_hook=dict)  # counts of cards are the only values it does not know
