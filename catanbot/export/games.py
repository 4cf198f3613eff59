"""A row for each seat of each game."""

from collections.abc import Callable, Iterator
from itertools import islice

import pyarrow as pa
from msgspec.structs import asdict

from catanbot.stats.outcomes import SeatOutcome
from catanbot.tournaments.store.games import StoredGame, stored_games
from catanbot.tournaments.store.reader import Reader

_GAMES_IN_A_BATCH = 2048

# What a row of decisions has too.
SEAT_COLUMNS = pa.schema(
    {
        "game": pa.int64(),
        "rotation": pa.int64(),
        "seat": pa.int8(),
        "player": pa.string(),
        "won": pa.bool_(),
        "finished": pa.bool_(),
        "forfeited": pa.bool_(),
        "turns": pa.int64(),
        "points": pa.int64(),
    }
)
_COUNTS = [pa.field(name, pa.int64()) for name in SeatOutcome.__struct_fields__ if name not in SEAT_COLUMNS.names]
SCHEMA = pa.schema([*SEAT_COLUMNS, *_COUNTS])


def game_batches(stored: Reader, progress: Callable[[int], None]) -> Iterator[pa.RecordBatch]:
    games = stored_games(stored)
    while batch := list(islice(games, _GAMES_IN_A_BATCH)):
        yield pa.RecordBatch.from_pylist([row for game in batch for row in seat_rows(game)], SCHEMA)
        progress(batch[-1].game)


def seat_rows(game: StoredGame) -> Iterator[dict[str, object]]:
    common = {"game": game.game, "rotation": game.rotation, "finished": game.winner is not None, "turns": game.turns}
    for seat, outcome in enumerate(game.seats):
        own = {"seat": seat, "player": game.players[seat], "won": seat == game.winner}
        yield asdict(outcome) | common | own | {"forfeited": game.forfeited[seat]}
