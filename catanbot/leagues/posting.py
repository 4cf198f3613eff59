"""Results of games that were played elsewhere."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from catanbot.leagues.roster import Roster
from catanbot.leagues.store import LeagueFile
from catanbot_runtime.errors import FormatError
from catanbot_runtime.formats.json_text import json_text, repeated_field
from catanbot_runtime.search import JUDGEMENT_VERSION


class Person(Struct, forbid_unknown_fields=True):
    person: str


class Result(Struct, forbid_unknown_fields=True):
    id: Annotated[str, Meta(min_length=1, max_length=200)] | int
    players: list[str | Person]  # in turn order
    winner: int | None  # a seat
    judgement: Annotated[int, Meta(ge=1, le=JUDGEMENT_VERSION)] | None = None


class Posted(Struct, frozen=True):
    """The ids that were new, and those that the league had already."""

    counted: tuple[str, ...]
    repeated: tuple[str, ...]


def read_results(data: str | bytes | Mapping[str, Any] | Iterable[Mapping[str, Any]]) -> list[Result]:
    """One result or a list of them, as JSON or as plain data. Raises `FormatError`."""
    try:
        if not isinstance(data, str | bytes):
            data = msgspec.json.encode(dict(data) if isinstance(data, Mapping) else list(data))
        text = json_text(data)
        found: Result | list[Result] = msgspec.json.decode(text, type=Result | list[Result])
    except (msgspec.MsgspecError, TypeError, UnicodeError, RecursionError) as error:
        raise FormatError(f"it is not a result, or a JSON list of them: {error}") from None
    if repeated := repeated_field(text):
        raise FormatError(f"{repeated}: it is given twice; keep the one that is meant")
    return found if isinstance(found, list) else [found]


def post(league: LeagueFile, results: Iterable[Result]) -> Posted:
    roster, counted, repeated = Roster(league), [], []
    for result in results:
        # A name means whichever version is active, so a repeat is told by what was posted and not by who was found.
        id_, posted = str(result.id), msgspec.json.encode([result.players, result.winner]).decode()
        try:
            if (earlier := league.posted_as(id_)) is None:
                players = _seated(result, roster, league.stored.header.rules.seats)
                league.add_posted(
                    id_,
                    posted,
                    result.judgement or JUDGEMENT_VERSION,
                    players,
                    None if result.winner is None else players[result.winner],
                )
                counted.append(id_)
            elif earlier == (posted, result.judgement or earlier[1]):
                repeated.append(id_)
            else:
                raise FormatError("that id was posted with other players, another winner or another judgement")
        except FormatError as error:
            raise FormatError(f"result {id_!r}: {error}. None of these results was counted") from None
    return Posted(tuple(counted), tuple(repeated))


def _seated(result: Result, roster: Roster, seats: int) -> list[int]:
    if len(result.players) != seats:
        raise FormatError(f"the league's games have {seats} seats, and it lists {len(result.players)}")
    if result.winner not in (None, *range(seats)):
        raise FormatError(f"winner is a seat from 0 to {seats - 1}, or null")
    members = [roster.bot(each) if isinstance(each, str) else roster.person(each.person) for each in result.players]
    if len(set(members)) == 1:
        raise FormatError("it has one player in every seat")
    return [member.player for member in members]
