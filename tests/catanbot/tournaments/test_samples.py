"""Files in each format, which every later release must open whole. Beside some is the JSON that their command printed.

A stored game is a seed and options' indexes. If a test here fails, a change to the rules, the order of options or a
stream of chance has spoilt users' files: keep the old behaviour for them. Add samples, and never make these again.
"""

import json
import shutil
import sys
from hashlib import sha256
from importlib import metadata
from pathlib import Path

import pytest

import catanbot
from catanbot.players import mcts
from catanbot.players.house import HousePlayer
from catanbot.tournaments.store.reader import open_reader
from catanbot.tournaments.tuning import weights
from catanbot_runtime.search import JUDGEMENT_VERSION
from tests.catanbot.test_samples import holds
from tests.catanbot.tournaments.running import contents, short_tournament
from tests.support.cli import run, run_json

SAMPLES = Path(__file__).with_name("samples")
DIGESTS = {
    "format1-comparison.db": "45fde29f4753ab6f",
    "format1-tuning.db": "0a0ddd9bc31282a0",
    "format1-two-seats.db": "a71a3290c0897923",
    "format1-four-seats.db": "333efad07927a286",
    "format1-six-seats.db": "f70e514e805ee864",
    "format1-python-players.db": "53aefd3c0078f1a4",
    "format1-tuning-against.db": "6376ea0ce744d1dc",
    "format1-random-players.db": "594bc5777d735f0b",
    "format1-noted.db": "ad6faadb91c111e6",
    "format2-comparison.db": "6dbe3ad7c4e44bc0",
    "format2-from-position.db": "d41b78a964e58d4c",
    "format2-tournament.db": "a6b6232d783493f8",
    "format2-tuning.db": "488a6997d1fa2cf8",
    "format3-terms.db": "cf3c7ba7c67f7c72",
    "format3-tuning.db": "3f70230fa9dd8005",
    "format4-contest.db": "ac45284262ff8841",
}
PYTHON_PLAYERS = ["house", "random", "steward", "mcts:formula=novice,simulations=1"]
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


@pytest.mark.slow
def test_every_game_replays_move_for_move():
    games = {path.name: games_in(path.name) for path in SAMPLES.glob("*.db")}
    assert {name: digest(its_games) for name, its_games in games.items()} == DIGESTS
    assert {event["move"]["move"] for each in games.values() for game in each for event in game["moves"]} == MOVES


def test_results_are_read_without_the_players():
    summary = catanbot.tournament(SAMPLES / "format1-two-seats.db").summary
    found = [(each.label, each.games, each.unfinished, each.win_rate.wins) for each in summary.players]
    assert found == [("starter", 4, 1, 3), ("quitter", 4, 2, 0), ("random", 4, 3, 2)]
    assert [(each.cause, each.count) for each in summary.players[1].forfeits] == [("crash", 4)]


@pytest.mark.parametrize("printed", sorted(SAMPLES.glob("*.json")), ids=lambda path: path.stem)
def test_a_report_has_the_figures_that_the_command_printed(printed):
    then = json.loads(printed.read_text())
    then.pop("file", None)
    assert holds(run_json("report", printed.with_suffix(".db")), then)


def set_the_judgement(monkeypatch, version):
    for name, module in list(sys.modules.items()):
        if name.startswith("catanbot") and "JUDGEMENT_VERSION" in vars(module):
            monkeypatch.setattr(module, "JUDGEMENT_VERSION", version)


def raise_the_judgement(monkeypatch):
    """As a later release would, with a house that plays differently."""
    set_the_judgement(monkeypatch, JUDGEMENT_VERSION + 1)
    monkeypatch.setattr(HousePlayer, "fingerprint", "later")


@pytest.mark.parametrize("name", DIGESTS)
def test_a_later_judgement_reports_and_replays_it_and_leaves_it_alone(name, tmp_path, monkeypatch):
    path, readers = shutil.copyfile(SAMPLES / name, tmp_path / name), [("report",), ("replay", "--game", 2)]
    before = [run_json(*words, path) for words in readers]
    raise_the_judgement(monkeypatch)
    assert [run_json(*words, path) for words in readers] == before
    assert digest(games_in(name)) == DIGESTS[name]
    assert (path.read_bytes(), list(tmp_path.iterdir())) == ((SAMPLES / name).read_bytes(), [path])


@pytest.mark.parametrize("name", ["format1-tuning-against.db", "format2-tuning.db"])
def test_a_tuning_is_reported_when_the_language_refuses_its_bot(name, monkeypatch):
    def figures():
        found = run_json("report", SAMPLES / name)
        return found | {"changes": [change | {"context": None} for change in found["changes"]]}

    before = figures()
    monkeypatch.setattr(weights, "scan", lambda text, scan=weights.scan: scan(text + " ?"))
    assert figures() == before
    assert before["changes"]


@pytest.fixture
def released(tmp_path):
    """Four games that catanbot 0.1.0 played."""
    return shutil.copyfile(SAMPLES / "format1-python-players.db", tmp_path / "released.db")


@pytest.mark.slow
def test_a_released_tournament_resumes_and_equals_an_unbroken_one(tmp_path, monkeypatch):
    """Only `random` still moves as it did under judgement 1."""
    assert metadata.version("catanbot") != "0.1.0"
    set_the_judgement(monkeypatch, 1)
    released = shutil.copyfile(SAMPLES / "format1-random-players.db", tmp_path / "released.db")
    fresh, players = tmp_path / "fresh.db", ["random"] * 3
    assert short_tournament(released, players, games=8) == short_tournament(fresh, players, games=8)
    assert contents(released) | {"run": None} == contents(fresh) | {"run": None}
    assert catanbot.tournament(released) == catanbot.tournament(fresh)


def test_a_released_file_is_migrated_only_when_it_gains_a_game(released):
    assert short_tournament(released, PYTHON_PLAYERS, games=4).summary == catanbot.tournament(released).summary
    with pytest.raises(catanbot.BadFile, match="seed was 5, and is now 6"):
        short_tournament(released, PYTHON_PLAYERS, seed=6)
    assert released.read_bytes() == (SAMPLES / "format1-python-players.db").read_bytes()


def test_a_released_tree_search_is_not_pooled_with_one_whose_formula_has_changed(released, monkeypatch):
    set_the_judgement(monkeypatch, 1)
    monkeypatch.setattr(HousePlayer, "fingerprint", "a95379a26897")
    monkeypatch.setattr(mcts, "_MOVES", "61dd5092a94a")
    assert short_tournament(released, PYTHON_PLAYERS, games=4).summary.games == 4
    entries = catanbot.bots()
    monkeypatch.setattr(mcts, "bots", lambda: entries | {"novice": entries["starter"]})
    with pytest.raises(catanbot.BadFile, match="the code of mcts:formula=novice,simulations=1 has changed"):
        short_tournament(released, PYTHON_PLAYERS)


def test_an_agent_and_a_users_class_have_no_fingerprint_in_format_1():
    with open_reader(SAMPLES / "format1-two-seats.db") as stored:
        assert (stored.player(1).name, stored.player(1).fingerprint) == ("quitter", None)
    with open_reader(SAMPLES / "format1-six-seats.db") as stored:
        assert (stored.player(2).name, stored.player(2).fingerprint) == ("haggler:Haggler", None)


def test_a_later_judgement_repeats_a_finished_run_and_says_why_it_cannot_extend_it(released, caplog):
    before = released.read_bytes()
    repeated = short_tournament(released, PYTHON_PLAYERS, games=4)
    assert (repeated, repeated.settings["judgement"]) == (catanbot.tournament(released), 1)
    assert "played with judgement version 1" in caplog.text
    with pytest.raises(catanbot.BadFile, match=r"cannot be extended: .* judgement version 1, and this catanbot has"):
        short_tournament(released, PYTHON_PLAYERS, games=6)
    assert released.read_bytes() == before


TUNE = "tune starter --generations 1 --population 4 --games 2"


@pytest.mark.parametrize(
    ("name", "command", "more"),
    [
        ("format1-noted", "tournament noted.bot house --games 2", "--games 4"),
        ("format1-comparison", "compare starter house --games 2 --control", "--games 4"),
        ("format1-tuning", f"{TUNE} --check-games 2", "--check-games 4"),
        ("format1-tuning-against", f"{TUNE} --check-games 6 --against house --against random", "--check-games 8"),
    ],
)
def test_repeating_a_released_command_gives_what_it_printed_then(name, command, more, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("noted.bot").write_text("# catanbot: depth=2\nscore: 100 * victory_points + 60 * cards_per_roll\n")
    words = [*command.split(), "--target", 4, "--workers", 1, "--out", shutil.copyfile(SAMPLES / f"{name}.db", "a.db")]
    assert "cannot be extended" in run(*words, *more.split(), status=1).stderr
    then = json.loads((SAMPLES / f"{name}.json").read_text())
    assert holds(run_json(*words), then)
    assert "file" not in then or Path(then["file"]).read_text() == then["text"]
    assert Path("a.db").read_bytes() == (SAMPLES / f"{name}.db").read_bytes()


def test_a_bot_whose_note_meant_nothing_then_is_reported_at_the_depth_that_it_played():
    assert [each.depth for each in catanbot.tournament(SAMPLES / "format1-noted.db").summary.players] == [1, None]
