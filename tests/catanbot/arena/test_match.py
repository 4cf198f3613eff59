"""Matches, and the command that plays them."""

import random
import subprocess
import sys

import pytest

from catanbot.arena import match
from catanbot.arena.catanatron_compat import Opponent
from catanbot.arena.player_adapter import PlayerAdapter
from catanbot.players.spec import PlayerSpec
from tests.support.cli import run, run_json


def test_a_rotation_gives_the_player_each_seat_of_one_board(monkeypatch):
    seated = []

    def adapter(player, game, seat):
        seated.append((seat, [(tile.resource, tile.number) for tile in game.state.board.map.land_tiles.values()]))
        return PlayerAdapter(player, game, seat)

    monkeypatch.setattr(match, "PlayerAdapter", adapter)
    before = random.getstate()
    score = match.ArenaMatch(PlayerSpec.parse("house"), Opponent.RANDOM, seats=3, seed=0).play_rotation(0)
    assert seated == [(seat, seated[0][1]) for seat in range(3)]
    assert (score.games, score.unmapped) == (3, 0)
    assert random.getstate() == before


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_the_command_reports_whole_rotations(workers):
    result = run_json("arena", "house", "--games", 7, "--seed", 1, "--workers", workers)
    rate = result["win_rate"]
    assert (rate["games"], result["unmapped"], result["seed"], result["catanatron"]) == (8, 0, "1", "3.2.1")
    assert rate["low"] < rate["value"] == rate["wins"] / 8 > 0.5
    assert min(result["decisions"].values()) > 8


def test_the_command_speaks_plainly():
    output = run("arena", "starter", "--games", 2, "--seed", 1).stdout
    assert "of 2 games against 1 random player in Catanatron 3.2.1" in output
    assert "0 decisions unmapped" in output


@pytest.mark.slow
@pytest.mark.parametrize(("name", "code"), [("Dying", "bad_worker"), ("Crashing", "bad_player")])
@pytest.mark.long
def test_a_failure_in_a_worker_is_reported(name, code):
    player = f"tests.catanbot.players.strangers:{name}"
    (refusal,) = run_json("arena", player, "--games", 40, "--workers", 2, status=1)["refused"]
    assert refusal["code"] == code


def test_a_missing_player_names_the_version_that_has_it():
    assert "has no alphabeta player: install 3.3.0" in run("arena", "house", "--against", "alphabeta", status=1).stderr


def test_a_missing_catanatron_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "catanatron", None)
    (refusal,) = run_json("arena", "house", status=1)["refused"]
    assert refusal["code"] == "missing_peer"
    assert "pip install -e '.[arena]'" in refusal["message"]


@pytest.mark.parametrize("arguments", [["--seats", 5], ["--against", "nobody"], ["--games", 0]])
def test_wrong_usage(arguments):
    assert arguments[0] in run("arena", "house", *arguments, status=2).stderr


@pytest.mark.slow
def test_the_command_line_loads_without_catanatron():
    script = "import sys, catanbot.cli; print('catanatron' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_the_command_starts_no_more_workers_than_its_container_allows(monkeypatch):
    asked = []
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # loky takes the least of this, the affinity and the cgroup's quota
    monkeypatch.setattr(match.ArenaMatch, "rotations", lambda self, count, workers: asked.append(workers) or ())
    run("arena", "house", status=130)
    assert asked == [1]
