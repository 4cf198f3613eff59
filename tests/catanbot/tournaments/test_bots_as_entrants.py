"""`Bot` objects and NumPy's numbers as arguments, and the depth that a bot's text carries."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest

import catanbot
from catanbot import Bot, compile_bot
from catanbot.players.shipped.entries import example_bots
from catanbot.tournaments.entrants import entrants_from
from tests.catanbot.tournaments.running import contents, short_tournament
from tests.support.cli import run, run_json

TEXT = "100 * victory_points + 60 * cards_per_roll"
SHORT = {"seed": 1, "target": 3, "max_turns": 8, "max_offers": 0, "workers": 1}
SHORT_OPTIONS = [word for name, value in SHORT.items() for word in (f"--{name.replace('_', '-')}", value)]
SEARCH = {"generations": 1, "population": 4, "games": 2, "check_games": 2}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def moves_of(player):
    record = Path(f"game-{len(list(Path().iterdir()))}.json")
    found = run_json("play", player, "house", "--seed", 1, "--max-turns", 16, "--record", record)["players"][0]
    return json.loads(record.read_text())["moves"], found["steps"], found["depth"]


@pytest.mark.parametrize("name", example_bots())
def test_a_copy_of_a_shipped_bot_plays_the_same_moves_as_its_name(name):
    Path("copy.bot").write_text(example_bots()[name], encoding="utf-8")
    assert moves_of("copy.bot") == moves_of(name)


def test_a_setting_wins_over_the_note():
    Path("deep.bot").write_text(f"# catanbot: depth=3\n{TEXT}")
    Path("plain.bot").write_text(TEXT)
    assert moves_of("deep.bot:depth=1") == moves_of("plain.bot") != moves_of("deep.bot")


@pytest.mark.parametrize(
    ("note", "setting", "depth", "tuned_note"),
    [
        ("", "", 1, ""),
        ("", ":depth=2", 2, "# catanbot: depth=2\r\n"),
        ("#catanbot:depth=2\r\n", "", 2, "#catanbot:depth=2\r\n"),
        ("# catanbot: depth=3\r\n", ":depth=1", 1, "# catanbot: depth=1\r\n"),
    ],
)
def test_a_tuned_file_plays_at_the_depth_that_it_was_tuned_for(note, setting, depth, tuned_note):
    Path("mine.bot").write_bytes(f"\ufeff{note}# café\r\n{TEXT}\r\n".encode("utf-16-le"))
    search = "--generations", 1, "--population", 4, "--games", 2, "--check-games", 2
    found = run_json("tune", f"mine.bot{setting}", *search, *SHORT_OPTIONS)
    points, income = (f"{change['new']:g}" for change in found["changes"])
    expected = f"\ufeff{tuned_note}# café\r\n{points} * victory_points + {income} * cards_per_roll\r\n"
    assert Path("mine.tuned.bot").read_bytes() == expected.replace("+ -", "- ").encode("utf-16-le")
    assert moves_of("mine.tuned.bot") == moves_of(f"mine.tuned.bot:depth={depth}")
    assert [bot["depth"] for bot in found["thinking"]] == [depth, depth]


def test_a_bot_with_no_room_for_the_note_is_refused_before_any_game():
    Path("full.bot").write_text(f"{TEXT} #".ljust(8000, "x"))
    with pytest.raises(catanbot.BadFile, match="too long to take the note"):
        catanbot.tune("full.bot:depth=2", out="games.db", **SEARCH, **SHORT)
    assert not Path("games.db").exists()


def test_every_report_shows_each_bots_depth():
    results = catanbot.tournament(["general", "novice", "house"], games=3, **SHORT)
    assert [each["depth"] for each in json.loads(results.to_json())["players"]] == [2, 1, None]
    rows = csv.DictReader(io.StringIO(results.to_csv()))
    assert {row["player"]: row["depth"] for row in rows} == {"general": "2", "novice": "1", "house": ""}
    assert "<th>depth</th>" in results.to_html()
    for command in ("tournament", "--games", 2, *SHORT_OPTIONS), ("play", "--max-turns", 1):
        headings, *rows = map(
            str.split, run(*command, "general", "house").stdout.replace("n p", "n_p").splitlines()[2:5]
        )
        place = " ".join(headings).replace("win rate", "rate").split().index("depth")
        assert {row[0]: row[place] for row in rows} == {"general": "2", "house": "-"}
    shown = run("compare", "general", "novice", "--games", 2, *SHORT_OPTIONS).stdout
    assert "Depths: 2 for general, 1 for novice." in shown


@pytest.mark.slow
def test_compare_and_tune_say_how_often_a_bot_ran_out_of_steps():
    slow, settings = Path(__file__).parents[2] / "faults" / "out-of-steps.bot", SHORT | {"max_turns": 1, "seats": 4}
    found = catanbot.compare(slow, "novice", games=1, out="games.db", **settings)
    spent, spare = found.thinking
    assert 0 == spare.out_of_steps < spent.out_of_steps
    assert str(found).endswith(
        f" out-of-steps ran out of steps in {spent.out_of_steps} of {spent.decisions} decisions."
    )
    assert str(found) in run("report", "games.db").stdout
    assert " out-of-steps ran out of steps in " in str(catanbot.tune("novice", against=slow, **SEARCH, **settings))


def test_a_bot_plays_as_its_file_does_with_its_depth_and_guard():
    Path("mine.bot").write_text(TEXT)
    short_tournament("objects.db", [Bot(TEXT, depth=2, guard=True), compile_bot(TEXT)], games=2)
    short_tournament("files.db", ["mine.bot:depth=2,guard=true", "mine.bot"], games=2)
    objects, files = contents("objects.db"), contents("files.db")
    assert (objects["games"], objects["seats"]) == (files["games"], files["seats"])
    assert [row[6] for row in objects["players"]] == [row[6] for row in files["players"]]


def test_a_bot_is_labelled_by_its_text_and_the_settings_that_it_adds():
    name = f"bot-{compile_bot(TEXT).hash[:8]}"
    bots = Bot(TEXT), Bot(TEXT, seed=2), Bot(TEXT, depth=2, guard=True), catanbot.player("general", depth=1)
    labels = [f"{name} #1", f"{name} #2", f"{name}:depth=2,guard=true", "general:depth=1"]
    assert [entrant.label for entrant in entrants_from(bots)] == labels


@pytest.mark.slow
def test_a_hosts_short_names_reach_the_workers_the_tuner_and_the_file():
    def bot(meaning):
        return compile_bot("100 * victory_points + 60 * worth", {"worth": meaning})

    short_tournament("short.db", [bot("cards_per_roll"), "house"], games=2, workers=2)
    short_tournament("long.db", [Bot(TEXT), "house"], games=2)
    assert contents("short.db")["games"] == contents("long.db")["games"]
    with pytest.raises(catanbot.BadFile, match=r"worth=cards_per_roll.*worth=cards_in_hand"):
        short_tournament("short.db", [bot("cards_in_hand"), "house"], games=4)
    tunings = [catanbot.tune(each, against=Bot(TEXT), **SEARCH, **SHORT) for each in (bot("cards_per_roll"), Bot(TEXT))]
    assert tunings[0].text.replace("worth", "cards_per_roll") == tunings[1].text
    assert catanbot.compare(bot("cards_per_roll"), Bot(TEXT), games=2, **SHORT).games == 2


class Stubborn(Bot):
    def choose(self, view):
        return 0


@pytest.mark.parametrize("stranger", [Stubborn(TEXT), catanbot.player("house"), 3])
def test_any_other_object_is_refused_with_the_way_to_give_it(stranger):
    with pytest.raises(TypeError, match="module:Class"):
        catanbot.compare(stranger, "house")


def test_a_bot_that_thinks_longer_is_refused():
    with pytest.raises(ValueError, match="think_longer is not allowed"):
        catanbot.compare(Bot(TEXT, think_longer=True), "house")


@pytest.mark.parametrize(
    ("measure", "numbers"),
    [
        (lambda **given: catanbot.tournament(["novice", "house"], **given), {"games": 2}),
        (lambda **given: catanbot.compare("novice", "house", **given), {"games": 2, "error_rate": 0.25}),
        (lambda **given: catanbot.tune("novice", **given), SEARCH | {"spread": 0.5}),
    ],
    ids=["tournament", "compare", "tune"],
)
def test_numpys_numbers_do_as_pythons(measure, numbers):
    plain = SHORT | numbers | {"seats": 2}
    foreign = {name: (np.uint8 if type(value) is int else np.float32)(value) for name, value in plain.items()}
    assert measure(out="foreign.db", **foreign).to_json() == measure(out="plain.db", **plain).to_json()
    assert catanbot.player("novice", depth=np.int64(2)).depth == 2
