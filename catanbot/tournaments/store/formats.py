"""The formats of a run's file, and the migrations between them.

A migration spells out its own columns and constants, because it must do the same in every later release.
"""

import json
import sqlite3

from catanbot.support.sqlite import FileKind, run_script
from catanbot.tournaments.store.rows import signed, verified

_FORMAT_2_TABLES = """
DROP TABLE IF EXISTS {schema}.run;
DROP TABLE IF EXISTS {schema}.players;
CREATE TABLE {schema}.run (kind TEXT NOT NULL, seed TEXT NOT NULL, players INTEGER NOT NULL, planned_games INTEGER,
    rules TEXT NOT NULL, settings TEXT NOT NULL, version TEXT NOT NULL, judgement INTEGER NOT NULL,
    checksum INTEGER NOT NULL);
CREATE TABLE {schema}.players (player INTEGER PRIMARY KEY, label TEXT NOT NULL, name TEXT NOT NULL, hash TEXT,
    fingerprint TEXT, text TEXT, settings TEXT NOT NULL, checksum INTEGER NOT NULL);
"""

# Only catanbot 0.1.0 wrote format 1. These are the fingerprints of its players, and the hashes of its bots.
_FORMAT_1_PLAYERS = {
    "catanbot.players.uniform:RandomPlayer": "d7918c3439f8",
    "catanbot.players.house:HousePlayer": "a95379a26897",
    "catanbot.players.mcts:TreeSearch": "61dd5092a94a",
}
_FORMAT_1_BOTS = {
    "champion": "5406e98b1819c78b",
    "general": "4a201b1c544070bc",
    "merchant": "295de8996e1bcb3e",
    "novice": "9f1d958c6cc784e5",
    "pioneer": "86c3c5c9bb3b30ee",
    "starter": "5e2d79a8f6e76c17",
}


def _to_format_2(connection: sqlite3.Connection, schema: str) -> None:
    """The rules become one value, and fingerprints replace module paths. The games keep their rows and checksums."""
    query = connection.execute
    run = query(
        "SELECT kind, seed, players, target, max_offers, max_turns, settings, version, judgement, checksum FROM run"
    )
    kind, seed, count, target, max_offers, max_turns, settings, *versions = verified(run.fetchall(), "the settings")
    players = query("SELECT player, label, name, hash, text, settings, checksum FROM players").fetchall()
    run_script(connection, _FORMAT_2_TABLES.format(schema=schema))

    settings = json.loads(settings)
    rules = {"seats": settings.pop("seats"), "target": target, "max_offers": max_offers, "max_turns": max_turns}
    header = kind, seed, count, None, json.dumps(rules), json.dumps(settings), *versions
    query("INSERT INTO run VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", signed(header))
    for row in players:
        *identity, text, spec = verified([row], f"player {row[0]}")
        spec = json.loads(spec)
        fingerprint = _FORMAT_1_PLAYERS.get(spec["factory"])  # that of an agent or a user's own class is unknown
        if spec["factory"] == "catanbot.players.mcts:TreeSearch":
            fingerprint = f"{fingerprint} {_FORMAT_1_BOTS.get(spec['arguments'].get('formula', 'champion'))}"
        settings = spec["arguments"] if text is None else {"depth": spec["depth"]}
        settings |= {"guard": True} if spec["guard"] else {}
        player = *identity, fingerprint, text, json.dumps(settings)
        query("INSERT INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?)", signed(player))


def _to_format_3(connection: sqlite3.Connection, schema: str) -> None:
    """A tuning's search gets a table."""
    connection.execute(
        f"""CREATE TABLE {schema}.generations (generation INTEGER PRIMARY KEY, seconds REAL NOT NULL,
        games INTEGER NOT NULL, results TEXT NOT NULL, pool_games INTEGER NOT NULL, over_par REAL NOT NULL,
        checksum INTEGER NOT NULL)"""
    )


def _to_format_4(connection: sqlite3.Connection, schema: str) -> None:
    """A league gets its tables."""
    run_script(
        connection,
        f"""CREATE TABLE {schema}.members (player INTEGER PRIMARY KEY, name TEXT NOT NULL, version INTEGER,
            status TEXT NOT NULL, checksum INTEGER NOT NULL);
        CREATE TABLE {schema}.scores (score INTEGER PRIMARY KEY, judgement INTEGER NOT NULL, rotation INTEGER,
            players TEXT NOT NULL, wins TEXT NOT NULL, id TEXT UNIQUE, posted TEXT, checksum INTEGER NOT NULL)""",
    )


_BUSY = "another run or program is using it; try again when that has ended"
RUN_FILE = FileKind(
    "tournament file", b"Ctan", __package__, _BUSY, migrations=[_to_format_2, _to_format_3, _to_format_4]
)
