"""A run's header, players and rotations as rows, and back. SQLite misses a changed value, so each has a checksum."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from catanbot.players.agents.forfeit import Forfeit
from catanbot.players.spec import PlayerSpec
from catanbot.stats.outcomes import GameOutcome, Rotation, SeatOutcome
from catanbot.tournaments.entrants import Entrant
from catanbot.tournaments.fixtures import Recorded
from catanbot.tournaments.store.database import damage
from catanbot_compiler.syntax.source import normalise, text_hash
from catanbot_runtime.model.ruleset import Ruleset

Row = tuple[Any, ...]


class Header(Struct, frozen=True):
    """What a run is. `settings` is whatever else its kind depends on, as JSON values."""

    kind: str
    seed: int
    players: int  # at the start
    rules: Ruleset
    settings: Mapping[str, object]
    version: str
    judgement: int

    @property
    def all_settings(self) -> dict[str, object]:
        return {**self.settings, **msgspec.structs.asdict(self.rules), "judgement": self.judgement}


class RotationRows(NamedTuple):
    rotation: Row
    games: Sequence[Row]
    seats: Sequence[Row]
    forfeits: Sequence[Row]


def header_row(header: Header) -> Row:
    kind, seed, players, rules, settings, version, judgement = astuple(header)
    return _signed((kind, str(seed), players, *astuple(rules)[1:], json.dumps(settings), version, judgement))


def header_from(row: Row | None) -> Header:
    kind, seed, players, *rules, settings, version, judgement = _verified(row, "the settings")
    settings = json.loads(settings)
    return Header(kind, int(seed), players, Ruleset(settings["seats"], *rules), settings, version, judgement)


def player_row(index: int, entrant: Entrant) -> Row:
    settings = asdict(entrant.spec)
    name, text = settings.pop("name"), settings.pop("text")
    bot_hash = None if text is None else text_hash(normalise(text))
    return _signed((index, entrant.label, name, bot_hash, text, json.dumps(settings)))


def player_from(index: int, row: Row | None) -> Entrant:
    _, label, name, _, text, settings = _verified(row, f"player {index}")
    return Entrant(label, PlayerSpec(name, text, **json.loads(settings)))


def label_from(index: int, row: Row | None) -> str:
    """Unlike the whole player, this can be had from any version's row, whatever settings players had then."""
    label: str = _verified(row, f"player {index}")[1]
    return label


def rotation_rows(recorded: Recorded, first_game: int) -> RotationRows:
    index, numbered = recorded.rotation.index, list(enumerate(recorded.rotation.games, first_game))
    games = [
        (number, index, game.winner, game.turns, answers)
        for (number, game), answers in zip(numbered, recorded.answers, strict=True)
    ]
    seats = [(number, seat, *astuple(outcome)) for number, game in numbered for seat, outcome in enumerate(game.seats)]
    forfeits = [(number, *astuple(forfeit)) for number, game in numbered for forfeit in game.forfeits]
    rotation = index, str(recorded.seed), first_game, first_game + len(games) - 1
    return RotationRows(_signed(rotation, games, seats, forfeits), games, seats, forfeits)


def rotation_from(index: int, rows: RotationRows) -> Recorded:
    _, seed, _, _ = _verified(rows.rotation, f"rotation {index}", rows.games, rows.seats, rows.forfeits)
    tables = (tuple(SeatOutcome(*row[2:]) for row in table) for _, table in groupby(rows.seats, lambda row: row[0]))
    games = (
        GameOutcome(seats, winner, turns, tuple(Forfeit(*row[1:]) for row in rows.forfeits if row[0] == number))
        for seats, (number, _, winner, turns, _) in zip(tables, rows.games, strict=True)
    )
    return Recorded(Rotation(index, tuple(games)), int(seed), tuple(row[-1] for row in rows.games))


def _signed(row: Row, *dependants: Sequence[Row]) -> Row:
    return *row, zlib.crc32(msgspec.msgpack.encode((row, *dependants)))


def _verified(row: Row | None, what: str, *dependants: Sequence[Row]) -> Row:
    if not row:
        raise damage(f"{what} cannot be found")
    if _signed(row[:-1], *dependants) != row:
        raise damage(f"the checksum of {what} is wrong")
    return row[:-1]
