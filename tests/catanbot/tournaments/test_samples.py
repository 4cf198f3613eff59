"""Files that catanbot 0.1.0 wrote, which every later release must open whole.

A stored game is a seed and options' indexes. If a test here fails, a change to the rules, the order of options or a
stream of chance has spoilt users' files: keep the old behaviour for them. Add samples, and never make these again.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest
from msgspec.structs import replace

import catanbot
from catanbot.tournaments.store import rows
from catanbot.tournaments.store.reader import open_reader
from tests.catanbot.tournaments.running import command, short_tournament, sql
from tests.support.cli import run, run_json

SAMPLES = Path(__file__).with_name("samples")
DIGESTS = {
    "format1-comparison.db": "45fde29f4753ab6f",
    "format1-tuning.db": "0a0ddd9bc31282a0",
    "format1-two-seats.db": "a71a3290c0897923",
    "format1-four-seats.db": "333efad07927a286",
    "format1-six-seats.db": "f70e514e805ee864",
}
MOVES = {
    *("roll", "end_turn", "settlement", "city", "road", "buy_card", "bank_trade", "discard", "robber"),
    *("knight", "road_building", "year_of_plenty", "monopoly", "offer", "accept", "decline", "confirm", "cancel"),
}


def games_in(name):
    with open_reader(SAMPLES / name) as stored:
        return [json.loads(stored.record(number).to_json()) for number in range(1, stored.games + 1)]


def digest(games):
    """Of the boards and every move, since another game could end with the same points."""
    boards = [(game["board"]["hexes"], game["board"]["harbours"]) for game in games]
    moves = [[(event["seat"], event["move"], event["outcome"]) for event in game["moves"]] for game in games]
    return sha256(json.dumps([boards, moves], sort_keys=True).encode()).hexdigest()[:16]


def test_every_game_replays_move_for_move():
    games = {path.name: games_in(path.name) for path in SAMPLES.glob("*.db")}
    assert {name: digest(its_games) for name, its_games in games.items()} == DIGESTS
    assert {event["move"]["move"] for each in games.values() for game in each for event in game["moves"]} == MOVES


def test_results_are_read_without_the_players():
    summary = catanbot.tournament(SAMPLES / "format1-two-seats.db").summary
    found = [(each.label, each.games, each.unfinished, each.win_rate.wins) for each in summary.players]
    assert found == [("starter", 4, 1, 3), ("quitter", 4, 2, 0), ("random", 4, 3, 0)]
    assert [(each.cause, each.count) for each in summary.players[1].forfeits] == [("crash", 4)]


@pytest.fixture(params=[{"version": "0.0.1"}, {"judgement": 0}], ids=["catanbot", "judgement"])
def older(request, tmp_path):
    """A sample as another version would have written it, whose players had a setting that they now lack."""
    path = shutil.copyfile(SAMPLES / "format1-four-seats.db", tmp_path / "older.db")
    with open_reader(path) as stored:
        header = rows.header_row(replace(stored.header, **request.param))
    players = [rows._signed((*row[:-2], '{"patience": 3}')) for row in sql(path, "SELECT * FROM players")]
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DELETE FROM run")
        connection.execute(f"INSERT INTO run VALUES ({', '.join('?' * len(header))})", header)
        connection.executemany("REPLACE INTO players VALUES (?, ?, ?, ?, ?, ?, ?)", players)
    return path


def test_another_versions_file_can_be_read(older):
    sample, moment = SAMPLES / "format1-four-seats.db", ("--game", 2, "--ply", 16)
    assert run("replay", older, "--game", 2).stdout == run("replay", sample, "--game", 2).stdout
    assert run("show", older, *moment).stdout == run("show", sample, *moment).stdout
    assert run("why", "starter", older, *moment).stdout == run("why", "starter", sample, *moment).stdout
    results = run_json("tournament", older)
    assert results["players"] == run_json("tournament", sample)["players"]
    assert [(results["settings"]["judgement"],)] == sql(older, "SELECT judgement FROM run")


def test_another_versions_file_is_not_resumed(older):
    before = older.read_bytes()
    with pytest.raises(catanbot.BadFile, match=r"played by catanbot .* can still be read"):
        short_tournament(older)
    run(*command(older), status=1)
    assert older.read_bytes() == before
