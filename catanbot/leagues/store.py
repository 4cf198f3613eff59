"""A league in a run's file. Each change is one short transaction, so bots can join while games are being played."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from catanbot.support.files import BadFile
from catanbot.support.sqlite import damage
from catanbot.tournaments.fixtures import Recorded
from catanbot.tournaments.store import rows
from catanbot.tournaments.store.formats import RUN_FILE
from catanbot.tournaments.store.reader import Reader
from catanbot.tournaments.store.rows import Header, StoredPlayer
from catanbot_runtime.search import JUDGEMENT_VERSION

KIND, ANCHOR, ANCHOR_NAME = "league", 0, "house"

Status = Literal["active", "retired", "person"]

_ROWS_PER_QUERY = 10_000  # a query keeps a writer waiting
_NUMBERS = msgspec.json.Decoder(list[int])


class Member(NamedTuple):
    """One version of a bot, or a person. `player` is its index among the file's players."""

    player: int
    name: str
    version: int | None
    status: Status

    @property
    def label(self) -> str:
        return self.name if self.version is None else f"{self.name}@{self.version}"


class Score(NamedTuple):
    """Who sat and who won in a rotation, or in one posted game. A player's wins stand at its first seat."""

    rotation: int | None
    players: list[int]
    wins: list[int]


class LeagueFile:
    """`stored`, `members` and `scores` are as the file was when it was opened."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._connection, self.stored = connection, Reader(path, connection)
        if (kind := self.stored.header.kind) != KIND:
            raise BadFile(path, f"it was made by {kind}, and is no league; `catanbot report` gives its results")
        found = rows.select(connection, "members", "1 ORDER BY player")
        self.members = [Member(*rows.verified([row], f"member {row[0]}")) for row in found]
        (self.last_score,) = connection.execute("SELECT coalesce(max(score), 0) FROM scores").fetchone()
        if [member.player for member in self.members] != list(range(self.stored.players)):
            raise damage("rows are missing")
        self._games, self._next_score = self.stored.games, self.last_score + 1

    def scores(self, judgement: int, after: int = 0) -> Iterator[Score]:
        for first in range(after + 1, self.last_score + 1, _ROWS_PER_QUERY):
            last = min(first + _ROWS_PER_QUERY - 1, self.last_score)
            found = rows.select(self._connection, "scores", "score BETWEEN ? AND ? ORDER BY score", first, last)
            if len(found) != last - first + 1:
                raise damage("rows are missing")
            for row in found:
                _, its_judgement, rotation, players, wins, *_ = rows.verified([row], "a score")
                if its_judgement == judgement:
                    yield Score(rotation, _NUMBERS.decode(players), _NUMBERS.decode(wins))

    def judgements(self) -> list[int]:
        """Those that have any game."""
        return sorted(each for (each,) in self._connection.execute("SELECT DISTINCT judgement FROM scores").fetchall())

    def posted_as(self, id_: str) -> tuple[str, int] | None:
        """What was posted with that id, and its judgement version."""
        if not (found := rows.select(self._connection, "scores", "id = ?", id_)):
            return None
        _, judgement, *_, posted = rows.verified(found, "a score")
        return posted, judgement

    def add_member(self, name: str, version: int | None, status: Status, player: StoredPlayer) -> Member:
        member = Member(len(self.members), name, version, status)
        _insert_member(self._connection, member, player)
        self.members.append(member)
        return member

    def set_status(self, member: Member, status: Status) -> None:
        self.members[member.player] = member = member._replace(status=status)
        self._connection.execute("DELETE FROM members WHERE player = ?", [member.player])
        rows.insert(self._connection, "members", [rows.signed(tuple(member))])

    def add_rotation(self, recorded: Recorded) -> None:
        for table, its_rows in rows.rotation_rows(recorded, first_game=self._games + 1).items():
            rows.insert(self._connection, table, its_rows)
        self._games += len(recorded.answers)
        leaders = [game.leader for game in recorded.rotation.games]
        self._add_score(JUDGEMENT_VERSION, recorded.rotation.index, recorded.fixture.players, leaders)

    def add_posted(self, id_: str, posted: str, judgement: int, players: Sequence[int], winner: int | None) -> None:
        self._add_score(judgement, None, players, [winner], id_, posted)

    def _add_score(
        self,
        judgement: int,
        rotation: int | None,
        players: Sequence[int],
        winners: Sequence[int | None],
        id_: str | None = None,
        posted: str | None = None,
    ) -> None:
        wins = [winners.count(player) * (players.index(player) == seat) for seat, player in enumerate(players)]
        lists = (msgspec.json.encode(each).decode() for each in (players, wins))
        rows.insert(
            self._connection, "scores", [rows.signed((self._next_score, judgement, rotation, *lists, id_, posted))]
        )
        self._next_score += 1


@contextmanager
def reading(path: Path) -> Iterator[LeagueFile]:
    with RUN_FILE.open(path, write=False) as connection, RUN_FILE.errors_explained(path):
        league = LeagueFile(path, connection)
        connection.commit()  # an open transaction would keep a writer waiting
        yield league


@contextmanager
def changing(path: Path, new: tuple[Header, StoredPlayer] | None = None) -> Iterator[LeagueFile]:
    """All of the block's changes are stored, or none. `new` has the header and the anchor for a new file."""
    with RUN_FILE.errors_explained(path):
        is_new = not path.exists()
        if new is None:
            path.stat()
    try:
        with RUN_FILE.open(path, write=True, wait=True) as connection, RUN_FILE.errors_explained(path):
            if new and not any(connection.execute(f"SELECT 1 FROM {each}").fetchone() for each in ("run", "players")):
                rows.insert(connection, "run", [rows.header_row(new[0])])
                _insert_member(connection, Member(ANCHOR, ANCHOR_NAME, None, "active"), new[1])
            yield LeagueFile(path, connection)
            connection.commit()
    finally:
        with suppress(OSError):
            if is_new and not path.stat().st_size:  # SQLite made it, and nothing was stored
                path.unlink()


def _insert_member(connection: sqlite3.Connection, member: Member, player: StoredPlayer) -> None:
    rows.insert(connection, "players", [rows.player_row(member.player, replace(player, label=member.label))])
    rows.insert(connection, "members", [rows.signed(tuple(member))])
