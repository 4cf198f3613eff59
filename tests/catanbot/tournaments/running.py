"""Short tournaments, and ways to watch the processes that play them."""

import sqlite3
import time
from contextlib import closing, suppress

import psutil

import catanbot
from catanbot.tournaments.tournament import open_tournament
from catanbot_runtime.model.ruleset import Ruleset

PLAYERS = ["house", "starter", "random"]
OPTIONS = {"target": 4, "max_offers": 1, "max_turns": 60}
RULES = Ruleset(seats=2, **OPTIONS)
SETTINGS = {"games": 24, "seats": 2, "seed": 5, **OPTIONS}


def short_tournament(out=None, players=PLAYERS, **changes):
    workers = {} if changes.keys() & {"executor", "scheduler"} else {"workers": 1}
    return catanbot.tournament(players, out=out, **SETTINGS | workers | changes)


def open_short_tournament(out, games=SETTINGS["games"], **where):
    return open_tournament(PLAYERS, games=games, seats=2, field=False, options=OPTIONS, seed=5, out=out, **where)


def command(out, players=PLAYERS, **changes):
    options = SETTINGS | {"workers": 1, "out": out} | changes
    given = {f"--{name.replace('_', '-')}": value for name, value in options.items() if value is not None}
    return ["tournament", *players, *(str(word) for option in given.items() for word in option)]


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def contents(path):
    """Every row of the file."""
    return {table: sql(path, f"SELECT * FROM {table}") for table in ("run", "players", "rotations", "games", "seats")}


def stored_games(path):
    with suppress(sqlite3.OperationalError):
        return sql(path, "SELECT count(*) FROM games")[0][0] if path.exists() else 0
    return 0


def wait_until(condition):
    """The limit only turns a hang into a failure."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def pool_workers(pid=None):
    found = []
    for child in psutil.Process(pid).children():
        with suppress(psutil.NoSuchProcess):
            if any("LokyProcess" in word for word in child.cmdline()):
                found.append(child)
    return found


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
