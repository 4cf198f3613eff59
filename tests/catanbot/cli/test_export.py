"""`catanbot export`, and a tournament's games in Python."""

import json
import signal
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from pyarrow import parquet

import catanbot
from catanbot.env import FEATURES, action_of, encode
from catanbot.export import decisions
from catanbot.tournaments.game_codec import pack_answers
from catanbot.tournaments.store import reader
from catanbot_runtime.model.moves import Offer
from tests.catanbot.hosting.server.serving import eventually
from tests.catanbot.tournaments.running import short_tournament
from tests.support.cli import run, run_json, start

SAMPLES = Path(__file__).parents[1] / "tournaments" / "samples"
HAGGLER = "tests.catanbot.env.test_environments:Haggler"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    file = tmp_path_factory.mktemp("export") / "games.db"
    return short_tournament(file, ["starter", HAGGLER, "random"], seats=3, games=6, max_turns=20)


def exported(file, folder, *options):
    said = run_json("export", file, folder / "out.parquet", "--overwrite", *options)
    table = parquet.read_table(folder / "out.parquet")
    assert said["rows"] == len(table)
    return table


def test_results_give_their_games_and_records(results):
    games, records = list(results.games()), list(results.records())
    assert [game.game for game in games] == [1, 2, 3, 4, 5, 6]
    assert [(game.players, game.winner, tuple(seat.points for seat in game.seats)) for game in games] == [
        (record.players, record.result.winner, record.result.points) for record in records
    ]
    assert list(catanbot.tournament(results.file).games()) == games


def test_results_need_their_own_file(tmp_path):
    with pytest.raises(ValueError, match="were not stored"):
        short_tournament(games=2, site=tmp_path / "site").games()
    first = short_tournament(file := tmp_path / "games.db", games=2)
    short_tournament(file, games=4)
    assert len(list(first.records())) == 2
    file.unlink()
    short_tournament(file, ["house", "novice", "random"], games=2)
    with pytest.raises(catanbot.BadFile, match="no longer holds"):
        list(first.games())


def test_games_have_a_row_for_each_seat(results, tmp_path):
    table = exported(results.file, tmp_path)
    assert [(row["game"], row["player"], row["won"], row["points"], row["offers"]) for row in table.to_pylist()] == [
        (game.game, game.players[seat], game.winner == seat, outcome.points, outcome.offers)
        for game in results.games()
        for seat, outcome in enumerate(game.seats)
    ]
    assert table.schema.metadata[b"format"] == b"1"
    assert json.loads(table.schema.metadata[b"settings"])["target"] == 4


@pytest.mark.usefixtures("checked_kernel")
def test_decisions_are_the_records_views_and_moves(results, tmp_path, monkeypatch):
    monkeypatch.setattr(decisions, "_ROWS", 50)
    monkeypatch.setattr(decisions, "_PLIES_AT_ONCE", 7)
    table = exported(results.file, tmp_path, "--decisions", "--all-seats")
    assert json.loads(table.schema.metadata[b"features"]) == list(FEATURES)
    arrays = {key: table[key].combine_chunks().flatten().to_numpy() for key in ("observation", "action_mask")}
    rows, unlisted = iter(enumerate(table.drop_columns(list(arrays)).to_pylist())), 0
    for number, record in enumerate(results.records(), 1):
        for event, game in zip(record.events, record.steps(), strict=False):
            is_free = isinstance(event.move, Offer) and event.move.get.total > 1
            unlisted += is_free
            for seat in range(3):
                (place, row), view, decides = next(rows), game.view(seat), seat == event.seat
                assert (row["game"], row["ply"], row["seat"]) == (number, event.ply, seat)
                assert (row["player"], row["won"]) == (record.players[seat], record.result.winner == seat)
                assert row["move"] == (event.move.move if decides else None)
                assert row["action"] == (action_of(event.move, view) if decides and not is_free else None)
                for key, expected in encode(view).items():
                    assert np.array_equal(arrays[key][place * len(expected) :][: len(expected)], expected)
    assert unlisted
    assert next(rows, None) is None


def test_decisions_can_be_thinned(results, tmp_path):
    moves = Counter(event.move.move for record in results.records() for event in record.events)
    chosen = exported(results.file, tmp_path, "--decisions", "--move", "roll", "--move", "offer")
    assert Counter(chosen["move"].to_pylist()) == {"roll": moves["roll"], "offer": moves["offer"]}
    assert abs(len(exported(results.file, tmp_path, "--decisions", "--every", "10")) - moves.total() / 10) < 6
    assert not exported(results.file, tmp_path, "--decisions", "--every", 10**12)


@pytest.mark.parametrize("name", ["format1-six-seats", "format2-from-position", "format3-tuning", "format1-comparison"])
def test_stored_runs_of_every_kind_export(name, tmp_path):
    with reader.open_reader(SAMPLES / f"{name}.db") as stored:
        plies = len(stored.record(1).events)
    games = exported(SAMPLES / f"{name}.db", tmp_path, "--decisions")["game"].to_pylist()
    assert (games.count(1), games[-1]) == (plies, stored.games)


@pytest.mark.parametrize("answers", [[0, 0, 999], [0, 0], [-1], [2**64 - 1], [Offer({"ore": 1}, {"wool": 1})]])
def test_answers_that_do_not_replay_leave_no_file(answers, results, tmp_path, monkeypatch):
    unpack = decisions.unpack_answers
    monkeypatch.setattr(decisions, "unpack_answers", lambda packed: unpack(pack_answers(answers)))
    assert "game 1 does not replay" in run("export", results.file, tmp_path / "out", "--decisions", status=1).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.long
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_an_export_that_is_stopped_leaves_only_the_old_file(tmp_path):
    file = catanbot.tournament(["random"] * 2, games=400, seed=1, out=tmp_path / "games.db", workers=1).file
    (folder := tmp_path / "exports").mkdir()
    (out := folder / "out.parquet").write_text("mine")
    for stop in signal.SIGINT, signal.SIGTERM:
        with start("export", file, out, "--decisions", "--overwrite") as process:
            eventually(lambda: any(part.stat().st_size for part in folder.glob(".*.part")))
            process.send_signal(stop)
            _, errors = process.communicate()
        assert [each.read_bytes() for each in folder.iterdir()] == [b"mine"]
        assert (process.returncode, b"Traceback" in errors) == (130, False)


def test_it_replaces_a_file_only_if_asked_and_never_a_run(results, tmp_path):
    (out := tmp_path / "out.parquet").write_text("mine")
    assert "add --overwrite" in run("export", results.file, out, status=1).stderr
    assert "never replaced" in run("export", out, results.file, "--overwrite", status=1).stderr
    assert "already exists" in run("export", results.file, tmp_path, "--overwrite", status=1).stderr
    run("export", tmp_path / "missing.db", out, "--overwrite", status=1)
    assert out.read_text() == "mine"


@pytest.mark.parametrize("options", ["--every 2", "--all-seats", "--move roll", "--decisions --move trade"])
def test_wrong_usage(options, results, tmp_path):
    run("export", results.file, tmp_path / "out", *options.split(), status=2)
