"""The ladder: that what is claimed is current and meets its bars, and that measuring works."""

import shlex
import shutil

import msgspec
import pytest
from msgspec.structs import replace

from catanbot.cli import ladder as command
from catanbot.ladder import matches, publishing
from catanbot.ladder.costs import cost_of
from catanbot.ladder.matches import fingerprint
from catanbot.ladder.schedule import Pairing, schedule
from catanbot.players.shipped.claims import Measurements, measurements
from catanbot.players.shipped.entries import shipped_entries
from catanbot.tournaments import worker
from catanbot_runtime.search import JUDGEMENT_VERSION
from tests.support.cli import run, run_json

STALE = "the claims are stale: run `catanbot ladder`"
SMALL = Pairing("house", "random", 2, 8, "a rung above")


def test_the_claims_are_of_the_players_as_they_are():
    assert measurements().fingerprints == {entry.name: fingerprint(entry.name) for entry in shipped_entries()}, STALE


def test_the_claims_are_of_this_judgement_and_this_schedule():
    claims = measurements().claims
    assert {measurements().judgement, *(claim.judgement for claim in claims)} == {JUDGEMENT_VERSION}, STALE
    assert [claim.command for claim in claims] == [match.command for match in schedule()], STALE


def test_the_docs_show_the_claims():
    page = (publishing.CHECKOUT / publishing.PAGE).read_text("utf-8")
    assert page == publishing.with_tables(page, measurements()), STALE


def test_every_match_meets_its_bar():
    assert not list(filter(None, map(Pairing.shortfall, schedule(), measurements().claims)))


@pytest.mark.parametrize(
    ("bar", "seats", "win_rate", "low", "falls_short"),
    [
        ("a rung above", 2, 0.58, 0.53, False),
        ("a rung above", 2, 0.5775, 0.53, True),
        ("stronger", 2, 0.56, 0.5, True),
        ("stronger", 4, 0.32, 0.26, False),
        (None, 2, 0.1, 0.0, False),
    ],
)
def test_a_bar(bar, seats, win_rate, low, falls_short):
    claim = replace(measurements().claims[0], win_rate=win_rate, low=low)
    assert bool(Pairing("a", "b", seats, 400, bar).shortfall(claim)) == falls_short


def test_a_fingerprint_follows_text_settings_and_code(tmp_path, monkeypatch):
    (tmp_path / "other.bot").write_text("victory_points")
    names = "starter", "starter:depth=2", str(tmp_path / "other.bot"), "house", "steward"
    before = {name: fingerprint(name) for name in names}
    assert len(set(before.values())) == len(names)
    monkeypatch.setattr("catanbot.players.house.HousePlayer.fingerprint", "later")
    assert fingerprint("house") != before["house"]


@pytest.mark.slow
def test_a_claims_command_gives_its_figures(tmp_path):
    claim = matches.play_match(Pairing("house", "novice", 3, 6), tmp_path, workers=1)
    rate = run_json(*shlex.split(claim.command)[1:], "--workers", 1)["players"][0]["win_rate"]
    assert (rate["wins"], rate["games"], round(rate["low"], 4)) == (claim.wins, claim.games, claim.low)


def test_a_stored_match_is_not_played_again(tmp_path, monkeypatch):
    first = matches.play_match(SMALL, tmp_path, workers=1)
    monkeypatch.delattr(worker, "play_rotation")
    assert matches.play_match(SMALL, tmp_path, workers=1) == first


def test_only_a_formula_costs_steps():
    novice, house = cost_of("novice", games=1), cost_of("house", games=1)
    assert novice.mean_steps > 0
    assert house.mean_steps is None
    assert house.decisions > 20


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for path in (publishing.CLAIMS, publishing.PAGE, "pyproject.toml"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(publishing.CHECKOUT / path, tmp_path / path)
    monkeypatch.setattr(publishing, "CHECKOUT", tmp_path)
    monkeypatch.setattr(matches, "with_costs", lambda claims: replace(measurements(), claims=tuple(claims)))
    monkeypatch.setattr(command, "schedule", lambda: [SMALL])
    monkeypatch.chdir(tmp_path)
    return tmp_path


def claims_in(checkout):
    return msgspec.json.decode((checkout / publishing.CLAIMS).read_bytes(), type=Measurements).claims


def test_the_command_writes_the_claims_and_the_page(checkout):
    assert "wrote" in run("ladder", "--workers", 1).stdout
    (claim,) = claims_in(checkout)
    assert (claim.player, claim.wins, claim.games) == ("house", 8, 8)
    assert "| `house` | `random` | 2 | 8 | 100.0% |" in (checkout / publishing.PAGE).read_text("utf-8")


def test_a_rung_that_falls_short_is_recorded_and_fails_the_command(checkout, monkeypatch):
    monkeypatch.setattr(command, "schedule", lambda: [Pairing("random", "house", 2, 2, "a rung above")])
    assert "a rung needs 58%" in run_json("ladder", "--workers", 1, status=1)["shortfalls"][0]
    assert claims_in(checkout)[0].wins == 0


def test_a_quick_look_writes_no_claims(checkout):
    result = run_json("ladder", "--games", 2, "--workers", 1)
    assert (result["claims"][0]["games"], result["written"]) == (2, [])
    assert claims_in(checkout) == measurements().claims
