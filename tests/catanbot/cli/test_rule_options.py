import json
from pathlib import Path

import pytest
from msgspec.structs import asdict

import catanbot
from catanbot_runtime.formats.board_line import write_board_line
from catanbot_runtime.game.rule_options import DEFAULT_OPTIONS
from catanbot_runtime.model.board import shuffled_board
from catanbot_runtime.model.geometry import LARGE
from catanbot_runtime.model.ruleset import DEFAULT_RULES
from tests.support.boards import LINE
from tests.support.cli import run, run_json
from tests.support.rule_options import DUEL, discarded_hands, robbed_points, rolls

pytestmark = pytest.mark.usefixtures("in_tmp_path")

PAIR, BRIEF = ["random", "random"], ["--seed", 1, "--max-turns", 2]
RUNS = {
    "tournament": ["tournament", "random", "house", "random", "--games", 2],
    "compare": ["compare", "random", "house", "--games", 2],
    "tune": ["tune", "novice", "--generations", 1, "--population", 4, "--games", 2, "--check-games", 2, "--overwrite"],
}


@pytest.fixture
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def played(*flags, players=PAIR):
    run("play", *players, "--seed", 1, "--record", "game.json", *flags)
    record = catanbot.Record.from_json(Path("game.json").read_text())
    Path("game.json").unlink()
    return record


def refusal(*arguments, status=2):
    return " ".join(run(*arguments, status=status).stderr.split())


def test_every_rule_is_an_option():
    assert DEFAULT_OPTIONS.keys() - {"rules"} == asdict(DEFAULT_RULES).keys() - {"seats"}


def test_a_flag_overrides_the_preset_even_with_the_standard_value():
    flags = ["--target", 10, "--no-friendly-robber", "--seats", 3, "--rules", "Duel"]
    settings = run_json("play", "random", *BRIEF, *flags)["settings"]
    assert settings == DUEL | {"seats": 3, "target": 10, "friendly_robber": False, "max_turns": 2, "board": None}


def test_a_duel_has_two_seats():
    assert run_json("play", "random", "--rules", "duel", *BRIEF)["settings"]["seats"] == 2
    assert "duel is for 2 players, not 3" in refusal("play", *PAIR, "house", "--rules", "duel")
    assert (catanbot.Game(rules="duel").seats, catanbot.Game(3, rules="duel").seats) == (2, 3)


@pytest.mark.parametrize("limit", [1, 9])
def test_the_discard_limit(limit):
    Path("miser.bot").write_text("cards_in_hand")
    record = played("--discard-limit", limit, "--max-turns", 100, "--max-offers", 0, players=["miser.bot"] * 2)
    assert min(discarded_hands(record)) == limit + 1


def test_the_friendly_robber():
    flags = ["--max-turns", 150, "--max-offers", 0]
    assert min(robbed_points(played(*flags))) == 2 < min(robbed_points(played(*flags, "--friendly-robber")))


def test_balanced_dice():
    flags = ["--max-turns", 24, "--max-offers", 0]
    assert len(set(rolls(played(*flags)))) < 24 == len(set(rolls(played(*flags, "--balanced-dice"))))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--discard-limit", 0], "--discard-limit"),
        (["--discard-limit", 2**63], "discard_limit must be at most"),
        (["--rules", "ranked"], "duel"),
        (["--board", LINE.replace("wool2", "wool")], "missing: 2"),
        (["--board", LINE, "--seats", 5], "for 2 to 4 seats, not 5"),
    ],
)
@pytest.mark.parametrize("command", [["play", *PAIR], *RUNS.values()], ids=lambda command: command[0])
def test_a_bad_option_is_wrong_usage(command, flags, message):
    assert message in refusal(*command, *flags, *(["--out", "games.db"] if command[0] in RUNS else []))
    assert not list(Path().iterdir())


def test_a_bad_keyword_is_refused():
    with pytest.raises(ValueError, match="rules must be 'standard' or 'duel', not 'ranked'"):
        catanbot.tournament(PAIR, rules="ranked")
    with pytest.raises(TypeError, match="friendly"):
        catanbot.compare(*PAIR, friendly=True)


@pytest.mark.parametrize("kind", ["line", "utf-16", "view", "record"])
def test_a_board_comes_from_a_file(kind):
    game, typed = catanbot.Game(4, 1, board=LINE), LINE.replace("wool", "Sheep").replace(" / ", "\r\n")
    text = {"view": game.view(0).to_json(), "record": game.record().to_json()}.get(kind, typed)
    Path("wood").write_text(text, "utf-16" if kind == "utf-16" else "utf-8-sig")
    assert write_board_line(played("--board", "wood", *BRIEF).board) == LINE


def test_a_bad_board_file_is_named():
    Path("table.txt").write_text(LINE.replace("desert", "ore4"))
    (refused,) = run_json("play", *PAIR, "--board", "table.txt", status=1)["refused"]
    assert refused["file"] == "table.txt"
    assert "no desert" in refused["message"]
    assert "wood table.txt: no such file" in refusal("play", *PAIR, "--board", "wood table.txt", status=1)


def test_a_large_board():
    line = write_board_line(shuffled_board(LARGE, 5))
    results = catanbot.tournament(PAIR, games=6, seats=6, board=line, max_turns=1, workers=1)
    assert results.settings["board"] == line
    assert write_board_line(played("--board", line, "--seats", 5, *BRIEF).board) == line


@pytest.mark.parametrize("kind", RUNS)
def test_a_run_keeps_its_rules(kind):
    command = [*RUNS[kind], *BRIEF, "--workers", 1, "--out", "games.db"]
    duel = [*command, "--rules", "duel", "--board", LINE.upper()]
    heading = (
        f"rules: target 15, max offers 0, max turns 2, discard limit 9, friendly robber, balanced dice\nboard: {LINE}\n"
    )
    assert heading in run(*duel).stdout
    assert heading in run("report", "games.db").stdout
    assert run_json("report", "games.db")["settings"].items() >= (DUEL | {"board": LINE}).items()
    record = catanbot.Record.from_json(run("replay", "games.db", "--game", 2, "--json").stdout)
    assert (record.settings.discard_limit, write_board_line(record.board)) == (9, LINE)

    assert "resuming" in run(*command, "--rules", "duel", "--board", LINE.replace("wool", "sheep")).stderr
    assert "board was" in refusal(*command, "--rules", "duel", status=1)
    assert "discard_limit was 9, and is now 8" in refusal(*duel, "--discard-limit", 8, status=1)
    assert "balanced_dice was true, and is now false" in refusal(*duel, "--no-balanced-dice", status=1)


def test_a_stored_tournament_takes_no_rules():
    run(*RUNS["tournament"], *BRIEF, "--workers", 1, "--out", "games.db")
    assert "give no settings" in refusal("tournament", "games.db", "--rules", "duel")


def test_the_standard_rules_have_no_heading():
    assert "rules" not in run("play", "house", "house", "--seed", 1).stdout


def test_a_discard_above_nine_loads_once_the_record_names_its_limit():
    record = json.loads((Path(__file__).parents[2] / "faults" / "discard-limit-9.json").read_text())
    run("replay", "-", stdin=json.dumps(record), status=1)
    record["settings"]["discard_limit"] = 9
    run("replay", "-", stdin=json.dumps(record))
