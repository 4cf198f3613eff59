"""A run's header, players and rotations as table rows, and back.

SQLite does not notice a value that has changed on disk, so each row ends with a checksum.
"""

import json
import re
import sqlite3
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, Self

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, astuple

from catanbot.formulas.copies import copies_among
from catanbot.formulas.folders import LeftOut
from catanbot.players.agents.forfeit import Forfeit
from catanbot.players.loader import fingerprint_of
from catanbot.players.registry import find, is_player_name
from catanbot.players.settings import Setting, parse_settings
from catanbot.players.spec import PlayerSpec, split_settings
from catanbot.stats.outcomes import GameOutcome, Rotation, SeatOutcome
from catanbot.support.sqlite import damage
from catanbot.tournaments.entrants import Entrant
from catanbot.tournaments.fixtures import Generation, Recorded
from catanbot_compiler.syntax.source import normalise, text_hash
from catanbot_runtime.errors import FormatError
from catanbot_runtime.game.view import View
from catanbot_runtime.model.ruleset import Ruleset

Row = tuple[Any, ...]

# The columns that are read, written and covered by the checksums. A column that is not named here changes nothing.
_COLUMNS = {
    "run": "kind, seed, players, planned_games, rules, settings, version, judgement, checksum",
    "players": "player, label, name, hash, fingerprint, text, settings, checksum",
    "rotations": "rotation, seed, first_game, last_game, checksum",
    "games": "game, rotation, winner, turns, answers",
    "seats": """game, seat, player, points, settlements, cities, roads, cards_bought, bank_trades, offers,
        player_trades, discarded, decisions, steps, out_of_steps""",
    "forfeits": "game, seat, ply, cause, detail",
    "generations": "generation, seconds, games, results, pool_games, over_par, checksum",
    "members": "player, name, version, status, checksum",
    "scores": "score, judgement, rotation, players, wins, id, posted, checksum",
}


class Header(Struct, frozen=True):
    """Describes a run. `kind` is the command that made it, and `settings` holds that command's own, as JSON values."""

    kind: str
    seed: int
    players: int  # at the start
    planned_games: int | None  # format 1 did not store it
    rules: Ruleset
    settings: Mapping[str, Any]
    version: str  # of the catanbot that began the run
    judgement: int
    start: View | None = None  # the position that every game is dealt from
    left_out: tuple[LeftOut, ...] = ()  # by the last command that ran it

    @property
    def all_settings(self) -> dict[str, object]:
        return {"seats": self.rules.seats, **self.settings, **asdict(self.rules), "judgement": self.judgement}


class StoredPlayer(Struct, frozen=True):
    """What identifies a player in a file. It holds no module path of ours, so that our code can move."""

    label: str
    name: str  # as the user wrote it
    fingerprint: str | None
    text: str | None
    settings: Mapping[str, Setting]

    @classmethod
    def of(cls, entrant: Entrant) -> Self:
        spec = entrant.spec
        return cls(entrant.label, spec.name, spec.fingerprint, spec.text or spec.formula_text, spec.settings)

    def spec(self) -> PlayerSpec:
        """Raises `ValueError` for a Python class, since a file must not choose a module to import."""
        settings = dict(self.settings)
        if self.depth is not None:
            names = parse_settings(str(settings["short_names"])) if "short_names" in settings else None
            short_names = None if names is None else tuple((short, str(full)) for short, full in names.items())
            return PlayerSpec(
                self.name, self.text, self.depth, guard=bool(settings.get("guard")), short_names=short_names
            )
        if not is_player_name(source := split_settings(self.name)[0]):
            raise ValueError(f"{self.label} is a Python player or an agent, whose code is not stored")
        entry = find(source)
        settings = {name: value for name, value in settings.items() if name not in entry.private_arguments}
        spec = replace(PlayerSpec.of(self.name, entry, settings), formula_text=self.text)
        return replace(spec, fingerprint=fingerprint_of(str(spec.factory), replace(spec, guard=False).build(0)))

    @property
    def depth(self) -> int | None:
        """The depth that a bot played at. A note in its text may say another."""
        return None if self.text is None or self.fingerprint else int(self.settings["depth"])

    @property
    def hash(self) -> str | None:
        return None if self.text is None else text_hash(normalise(self.text))


def copies_in(players: Iterable[StoredPlayer]) -> tuple[tuple[str, ...], ...]:
    """Their labels. A player that was named twice, and so numbered, is meant to be its own copy."""
    bots = {(each.name, re.sub(r" #\d+$", "", each.label)): each for each in players if each.depth}.values()
    return copies_among((each.label, str(each.text), frozenset(each.settings.items())) for each in bots)


def select(connection: sqlite3.Connection, table: str, where: str = "1", *values: object) -> list[Row]:
    # Fetching all the rows ends the query, which would otherwise keep a writer waiting.
    return connection.execute(f"SELECT {_COLUMNS[table]} FROM {table} WHERE {where}", values).fetchall()


def insert(connection: sqlite3.Connection, table: str, rows: Sequence[Row]) -> None:
    columns = _COLUMNS[table]
    connection.executemany(f"INSERT INTO {table} ({columns}) VALUES (?{', ?' * columns.count(',')})", rows)


def header_row(header: Header) -> Row:
    kind, seed, players, planned, rules, settings, *versions, start, left_out = astuple(header)
    settings = settings if start is None else {**settings, "start": json.loads(start.to_json())}
    settings = {**settings, "left_out": msgspec.to_builtins(left_out)} if left_out else settings
    return signed((kind, str(seed), players, planned, json.dumps(asdict(rules)), json.dumps(settings), *versions))


def header_from(found: Sequence[Row]) -> Header:
    kind, seed, players, planned, rules, settings, version, judgement = verified(found, "the settings")
    try:
        rules = msgspec.json.decode(rules, type=Ruleset)
    except msgspec.ValidationError as error:
        raise FormatError(f"it has rules that this catanbot does not know ({error}); upgrade catanbot") from None
    settings = json.loads(settings)
    start = View.from_json(settings.pop("start")) if "start" in settings else None
    left_out = tuple(LeftOut(**each) for each in settings.pop("left_out", ()))
    return Header(kind, int(seed), players, planned, rules, settings, version, judgement, start, left_out)


def player_row(index: int, player: StoredPlayer) -> Row:
    label, name, fingerprint, text, settings = astuple(player)
    return signed((index, label, name, player.hash, fingerprint, text, json.dumps(settings)))


def player_from(index: int, found: Sequence[Row]) -> StoredPlayer:
    _, label, name, _, fingerprint, text, settings = verified(found, f"player {index}")
    return StoredPlayer(label, name, fingerprint, text, json.loads(settings))


def generation_row(index: int, generation: Generation) -> Row:
    games, results, *against_the_pool, seconds = astuple(generation)
    return signed((index, seconds, games, json.dumps(results), *against_the_pool))


def generation_from(index: int, found: Sequence[Row]) -> Generation:
    rows = [row for row in found if row[0] == index]
    _, seconds, games, results, pool_games, over_par = verified(rows, f"generation {index}")
    return Generation(games, json.loads(results), pool_games, over_par, seconds)


def rotation_rows(recorded: Recorded, first_game: int) -> dict[str, Sequence[Row]]:
    """The rows for each table."""
    index, numbered = recorded.rotation.index, list(enumerate(recorded.rotation.games, first_game))
    games = [
        (number, index, game.winner, game.turns, answers)
        for (number, game), answers in zip(numbered, recorded.answers, strict=True)
    ]
    seats = [(number, seat, *astuple(outcome)) for number, game in numbered for seat, outcome in enumerate(game.seats)]
    forfeits = [(number, *astuple(forfeit)) for number, game in numbered for forfeit in game.forfeits]
    rotation = signed((index, str(recorded.seed), first_game, first_game + len(games) - 1), games, seats, forfeits)
    return {"rotations": [rotation], "games": games, "seats": seats, "forfeits": forfeits}


def rotation_from(
    index: int, found: Sequence[Row], games: list[Row], seats: list[Row], forfeits: list[Row]
) -> Recorded:
    _, seed, _, _ = verified(found, f"rotation {index}", games, seats, forfeits)
    tables = (tuple(SeatOutcome(*row[2:]) for row in table) for _, table in groupby(seats, lambda row: row[0]))
    outcomes = (
        GameOutcome(table, winner, turns, tuple(Forfeit(*row[1:]) for row in forfeits if row[0] == number))
        for table, (number, _, winner, turns, _) in zip(tables, games, strict=True)
    )
    return Recorded(Rotation(index, tuple(outcomes)), int(seed), tuple(row[-1] for row in games))


def signed(row: Row, *dependants: Sequence[Row]) -> Row:
    """The row, followed by a checksum of it and of the rows that belong to it."""
    return *row, zlib.crc32(msgspec.msgpack.encode((row, *dependants)))


def verified(found: Sequence[Row], what: str, *dependants: Sequence[Row]) -> Row:
    """The one row that a query found, without its checksum. Raises `FormatError` if it is missing or has changed."""
    if not found:
        raise damage(f"{what} cannot be found")
    if signed(found[0][:-1], *dependants) != found[0]:
        raise damage(f"the checksum of {what} is wrong")
    return found[0][:-1]
