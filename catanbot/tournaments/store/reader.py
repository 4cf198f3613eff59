"""Reading a stored run, which may still be going on."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from catanbot.players.agents.forfeit import names_with_forfeits
from catanbot.players.seating import seating_of
from catanbot.stats.outcomes import GameOutcome, Rotation
from catanbot.support.files import BadFile
from catanbot.support.sqlite import damage
from catanbot.tournaments.fixtures import Generation, Recorded
from catanbot.tournaments.game_codec import play_answers
from catanbot.tournaments.rotation import player_seed, rotation_game
from catanbot.tournaments.store import rows
from catanbot.tournaments.store.formats import RUN_FILE
from catanbot.tournaments.store.rows import Header, StoredPlayer
from catanbot_runtime.errors import FormatError
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.record import Record

_MOST_LABELS_LISTED = 30


class Reader:
    """Players and rotations count from 0, and games from 1. Whatever is wrong with the file raises `BadFile`."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path, self._select = path, partial(rows.select, connection)
        with RUN_FILE.errors_explained(path):
            self.header: Header = rows.header_from(self._select("run"))
            self.players, self.rotations, self.games, self._generations, last_game = connection.execute(
                """SELECT (SELECT coalesce(max(player) + 1, 0) FROM players),
                          (SELECT coalesce(max(rotation) + 1, 0) FROM rotations),
                          (SELECT coalesce(max(game), 0) FROM games),
                          (SELECT coalesce(max(generation) + 1, 0) FROM generations),
                          coalesce((SELECT last_game FROM rotations ORDER BY rotation DESC), 0)"""
            ).fetchone()
            if self.games != last_game or self.players < self.header.players:
                raise damage("rows are missing")

    def player(self, index: int) -> StoredPlayer:
        with RUN_FILE.errors_explained(self.path):
            return rows.player_from(index, self._select("players", "player = ?", index))

    def rotation(self, index: int) -> Recorded:
        with RUN_FILE.errors_explained(self.path):
            found = self._select("rotations", "rotation = ?", index)
            span = found[0][2:4] if found else (0, 0)
            games = self._select("games", "game BETWEEN ? AND ? ORDER BY game", *span)
            seats = self._select("seats", "game BETWEEN ? AND ? ORDER BY game, seat", *span)
            forfeits = self._select("forfeits", "game BETWEEN ? AND ? ORDER BY game, seat", *span)
            return rows.rotation_from(index, found, games, seats, forfeits)

    def generations(self) -> list[Generation]:
        with RUN_FILE.errors_explained(self.path):
            found = self._select("generations", "generation < ? ORDER BY generation", self._generations)
            return [rows.generation_from(index, found[index : index + 1]) for index in range(self._generations)]

    def all_rotations(self) -> Iterator[Rotation]:
        return (self.rotation(index).rotation for index in range(self.rotations))

    def all_games(self) -> Iterator[tuple[int, GameOutcome]]:
        return enumerate((game for rotation in self.all_rotations() for game in rotation.games), 1)

    def record(self, number: int) -> Record:
        """Replays a game from its seed and answers, and checks it against its stored result."""
        with RUN_FILE.errors_explained(self.path):
            return self._replayed(*self._rotation_with(number))

    def start_of(self, recorded: Recorded, place: int) -> Game:
        """A rotation's game, before its first answer."""
        return rotation_game(
            replace(self.header.rules, seats=len(recorded.answers)), self.header.start, recorded.seed, place
        )

    def outcome(self, number: int) -> GameOutcome:
        with RUN_FILE.errors_explained(self.path):
            recorded, place = self._rotation_with(number)
            return recorded.rotation.games[place]

    def seeds_in(self, number: int) -> list[int]:
        """The seed of each seat's player in that game."""
        with RUN_FILE.errors_explained(self.path):
            return _player_seeds(*self._rotation_with(number))

    def seats_of(self, player: int) -> list[tuple[int, int]]:
        """Each game and seat that the player had, in order."""
        with RUN_FILE.errors_explained(self.path):
            found = self._select("seats", "player = ? AND game <= ? ORDER BY game, seat", player, self.games)
            return [(game, seat) for game, seat, *_ in found]

    def all_players(self) -> list[StoredPlayer]:
        return [self.player(index) for index in range(self.players)]

    def players_called(self, label: str) -> list[int]:
        """The player with that label, or else every version of a league's bot with that name."""
        labels = [player.label for player in self.all_players()]
        if label in labels:
            return [labels.index(label)]
        is_league = self.header.kind == "league"
        return [
            index for index, each in enumerate(labels) if is_league and re.fullmatch(rf"{re.escape(label)}@\d+", each)
        ]

    def player_labelled(self, label: str) -> int:
        """Of several versions, the latest."""
        if found := self.players_called(label):
            return found[-1]
        labels = [player.label for player in self.all_players()]
        listed = ", ".join(labels[:_MOST_LABELS_LISTED]) + (", ..." if len(labels) > _MOST_LABELS_LISTED else "")
        raise BadFile(self.path, f"it has no entrant {label!r}; it has {listed}")

    def rotation_of(self, game: int) -> int:
        with RUN_FILE.errors_explained(self.path):
            return int(self._row_of_rotation_with(game)[0])

    def _rotation_with(self, number: int) -> tuple[Recorded, int]:
        """With the game's place in it."""
        if not 1 <= number <= self.games:
            held = f"its games run from 1 to {self.games:,}" if self.games else "it holds no games yet"
            raise FormatError(f"there is no game {number:,}: {held}")
        index, _, first_game, *_ = self._row_of_rotation_with(number)
        recorded, place = self.rotation(index), number - first_game
        if not 0 <= place < len(recorded.answers):
            raise damage(f"game {number} is not in its rotation")
        return recorded, place

    def _row_of_rotation_with(self, game: int) -> rows.Row:
        found = self._select("rotations", "rotation = (SELECT rotation FROM games WHERE game = ?)", game)
        if not found:
            raise damage(f"game {game} cannot be found")
        return found[0]

    def _replayed(self, recorded: Recorded, place: int) -> Record:
        outcome, game = recorded.rotation.games[place], self.start_of(recorded, place)
        players = [self.player(seat.player) for seat in outcome.seats]
        try:
            play_answers(game, recorded.answers[place])
            record = game.record(names_with_forfeits((each.label for each in players), outcome.forfeits))
            stored = True, outcome.winner, tuple(seat.points for seat in outcome.seats)
            if (game.over, game.winner, record.result.points) != stored:
                raise FormatError("its answers lead to another result")
        except FormatError as error:
            raise FormatError(f"the run was begun by catanbot {self.header.version}, and here {error}") from None
        seating = (
            seating_of(each.name, each.hash if each.depth else None, each.settings, seed)
            for each, seed in zip(players, _player_seeds(recorded, place), strict=True)
        )
        return replace(record, seating=tuple(seating))


def _player_seeds(recorded: Recorded, place: int) -> list[int]:
    seats = len(recorded.answers)
    return [player_seed(recorded.seed, (place + seat) % seats) for seat in range(seats)]


@contextmanager
def open_reader(path: Path) -> Iterator[Reader]:
    """The reader sees the games that were stored when it was opened, and never changes the file."""
    with RUN_FILE.open(path, write=False) as connection:
        reader = Reader(path, connection)
        connection.commit()  # an open transaction would keep a writer waiting
        yield reader
