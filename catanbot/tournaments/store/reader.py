"""Reading a stored run, which may still be going on."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from catanbot.players.agents.forfeit import marked
from catanbot.tournaments.entrants import Entrant
from catanbot.tournaments.fixtures import Recorded
from catanbot.tournaments.game_codec import play_answers
from catanbot.tournaments.store import rows
from catanbot.tournaments.store.database import connect, damage, errors_blamed_on
from catanbot.tournaments.store.rows import Header, Row
from catanbot.tournaments.worker import engine_version
from catanbot_runtime.errors import FormatError
from catanbot_runtime.game.game import new_game
from catanbot_runtime.game.record import Record


class Reader:
    """Players and rotations count from 0, and games from 1. Whatever is wrong with the file raises `BadFile`."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path, self._connection = path, connection
        with errors_blamed_on(path):
            self.header: Header = rows.header_from(self._row("SELECT * FROM run"))
            self.players, self.rotations, self.games, last_game = self._connection.execute(
                """SELECT (SELECT coalesce(max(player) + 1, 0) FROM players),
                          (SELECT coalesce(max(rotation) + 1, 0) FROM rotations),
                          (SELECT coalesce(max(game), 0) FROM games),
                          coalesce((SELECT last_game FROM rotations ORDER BY rotation DESC), 0)"""
            ).fetchone()
            if self.games != last_game or self.players < self.header.players:
                raise damage("rows are missing")

    def entrant(self, index: int) -> Entrant:
        with errors_blamed_on(self.path):
            return rows.player_from(index, self._row("SELECT * FROM players WHERE player = ?", index))

    def label(self, index: int) -> str:
        with errors_blamed_on(self.path):
            return rows.label_from(index, self._row("SELECT * FROM players WHERE player = ?", index))

    def rotation(self, index: int) -> Recorded:
        with errors_blamed_on(self.path):
            rotation = self._row("SELECT * FROM rotations WHERE rotation = ?", index)
            if rotation is None:
                raise damage(f"rotation {index} cannot be found")
            span, query = rotation[2:4], self._connection.execute
            games = query("SELECT * FROM games WHERE game BETWEEN ? AND ? ORDER BY game", span).fetchall()
            seats = query("SELECT * FROM seats WHERE game BETWEEN ? AND ? ORDER BY game, seat", span).fetchall()
            forfeits = query("SELECT * FROM forfeits WHERE game BETWEEN ? AND ? ORDER BY game, seat", span).fetchall()
            return rows.rotation_from(index, rows.RotationRows(rotation, games, seats, forfeits))

    def record(self, number: int) -> Record:
        """A game played through again from its seed, and checked against its stored result."""
        with errors_blamed_on(self.path):
            if not 1 <= number <= self.games:
                held = f"its games run from 1 to {self.games:,}" if self.games else "it holds no games yet"
                raise FormatError(f"there is no game {number:,}: {held}")
            query = "SELECT rotation, game - first_game FROM games JOIN rotations USING (rotation) WHERE game = ?"
            found = self._row(query, number)
            if found is None:
                raise damage(f"game {number} cannot be found")
            recorded, place = self.rotation(found[0]), found[1]
            if not 0 <= place < len(recorded.answers):
                raise damage(f"game {number} is not in its rotation")
            return self._replayed(recorded, place)

    def _replayed(self, recorded: Recorded, place: int) -> Record:
        outcome = recorded.rotation.games[place]
        game = new_game(self.header.rules, recorded.seed)
        try:
            play_answers(game, recorded.answers[place])
            record = game.record(marked((self.label(seat.player) for seat in outcome.seats), outcome.forfeits))
            stored = True, outcome.winner, tuple(seat.points for seat in outcome.seats)
            if (game.over, game.winner, record.result.points) != stored:
                raise FormatError("its answers lead to another result")
        except FormatError as error:
            maker = engine_version(self.header.version, self.header.judgement)
            raise FormatError(f"the game was played by {maker}, and here {error}") from None
        return record

    def _row(self, query: str, *values: object) -> Row | None:
        # Fetching them all ends the query, which would otherwise keep a writer waiting.
        return next(iter(self._connection.execute(query, values).fetchall()), None)


@contextmanager
def open_reader(path: Path) -> Iterator[Reader]:
    with errors_blamed_on(path):
        connection = connect(path, create=False)
    with closing(connection):
        yield Reader(path, connection)
