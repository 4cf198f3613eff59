"""Files as people save and name them, and files of the wrong sort, through every command that reads one."""

import io
import os
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path
from threading import Thread

import pytest

import catanbot
from catanbot.formulas.folders import read_folder
from tests.support.cli import run, run_json
from tests.support.games import random_game
from tests.support.views import play_on

BOT = "# Zoë's\n100 * victory_points + 2 * production\n"
GAME = play_on(catanbot.Game(2, seed=1), catanbot.player("house"), 3)
VIEW, RECORD = GAME.view(GAME.to_act).to_json(), GAME.record().to_json()
STORED = Path(__file__).parents[1] / "tournaments" / "samples" / "format1-two-seats.db"
FAULTS = Path(__file__).parents[2] / "faults"
SHORT = ["--seed", 1, "--max-turns", 1]

FILE = object()
BOT_READERS = {
    "check": ["check", FILE],
    "compile": ["compile", FILE],
    "store": ["compile", FILE, "--store", "store"],
    "eval": ["eval", FILE, "view.json"],
    "play": ["play", FILE, "house", *SHORT],
    "why": ["why", FILE, "view.json"],
    "tournament": ["tournament", FILE, "house", "--workers", 1, *SHORT],
    "compare": ["compare", FILE, "house", "--workers", 1, *SHORT],
    "tune": ["tune", FILE, "--workers", 1, *SHORT],
}
JSON_READERS = {
    "eval position": ["eval", "starter", FILE],
    "replay": ["replay", FILE],
    "why view": ["why", "starter", FILE],
    "show": ["show", FILE],
}
READERS = BOT_READERS | JSON_READERS

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs pipes, devices or any byte in a name")


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_view(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("view.json").write_text(VIEW)


def saved(name, contents):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return name


def refusal(reader, path):
    [refused] = run_json(*(path if word is FILE else word for word in READERS[reader]), status=1)["refused"]
    return refused["message"]


def zipped(member):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(member, BOT)
    return data.getvalue()


@pytest.mark.parametrize("reader", READERS)
def test_every_command_refuses_a_file_that_is_not_text(reader):
    message = refusal(reader, saved("mine.docx", zipped("word/document.xml")))
    assert ("not UTF-8 text" if reader in BOT_READERS else "not valid JSON: line 1, column 1") in message


@pytest.mark.parametrize("text", ["1 # {\\rtf1 PK", "#\0 \0\n1"])
def test_a_note_may_hold_any_byte(text):
    assert run_json("compile", saved("mine.bot", text))["hash"] == catanbot.compile_bot(text).hash


@pytest.mark.parametrize(
    ("reader", "name", "contents", "cause"),
    [
        ("eval position", "game.json", RECORD, "this is a game record, not a view"),
        ("replay", "other.json", VIEW, "this is a view, not a game record"),
        ("eval position", "mine.bot", BOT, "the view is not valid JSON: line 1, column 1"),
        ("eval position", "games.db", STORED.read_bytes(), "it is an SQLite database, and not a view"),
        ("show", "game.json", RECORD[:90], "line 1, column 91: input data was truncated"),
        ("show", "cut.json", VIEW[:-9], "input data was truncated"),
    ],
    ids=["record", "view", "bot", "tournament", "cut record", "cut view"],
)
def test_a_view_or_record_that_is_not_one(reader, name, contents, cause):
    assert cause in refusal(reader, saved(name, contents))


@pytest.mark.parametrize("reader", READERS)
def test_a_gigabyte_is_refused_without_being_read(reader):
    refusal(reader, "gone.bot")  # so that the command's imports are not counted
    with Path("huge.bot").open("wb") as file:
        file.truncate(10**9)
    peaks = []
    for name in "gone.bot", "huge.bot", "huge.bot":  # the first gives what Typer takes to build the commands
        tracemalloc.start()
        try:
            message = refusal(reader, name)
            peaks.append(tracemalloc.get_traced_memory()[1])
        finally:
            tracemalloc.stop()
    assert "far too big" in message
    # One run may pay for the growth of a table of Python's own, but reading the file would show in both.
    assert min(peaks[1:]) - peaks[0] < 300_000  # far under the smallest limit


@posix_only
def test_devices():
    assert "far too big" in refusal("check", "/dev/zero")
    assert "it is empty" in refusal("show", "/dev/null")


@posix_only
def test_a_named_pipe_is_read_once():
    os.mkfifo("pipe")
    Thread(target=Path("pipe").write_text, args=[RECORD], daemon=True).start()
    assert run_json("replay", "pipe")["result"]["plies"] == 3


@posix_only
def test_an_agent_without_standard_input_says_so():
    done = subprocess.run(["sh", "-c", '"$0" -m catanbot agent house <&-', sys.executable], capture_output=True)
    assert (done.returncode, b"one of them is closed" in done.stderr) == (2, True)


@posix_only
def test_a_folder_gives_only_its_own_bots():
    for name in "a.bot", "B.BOT", "._a.bot", "~$a.bot", "a.bot~":
        saved(f"bots/{name}", BOT)
    Path("bots/old.bot").mkdir()
    os.mkfifo("bots/pipe.bot")
    Path("bots/broken.bot").symlink_to("gone")
    bots, not_taken = read_folder("bots")
    assert bots == ["bots/B.BOT", "bots/a.bot", "bots/broken.bot"]
    assert [each.name for each in not_taken] == ["._a.bot", "a.bot~", "old.bot", "pipe.bot", "~$a.bot"]


@posix_only
@pytest.mark.parametrize("settings", ["", ":depth=1"])
def test_names_with_spaces_accents_and_colons(settings):
    saved("Zoë's bots 12:30/café noir.bot", BOT.encode("cp1252"))
    players = run_json("tournament", f"Zoë's bots 12:30{settings}", "house", "--games", 2, "--workers", 1, *SHORT)
    assert {player["label"] for player in players["players"]} == {f"café noir{settings}", "house"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems take some of these for one name")
@pytest.mark.parametrize(
    ("there", "shown"),
    [("café.bot.txt", "'café.bot.txt'"), ("cafe\u0301.bot", r"'cafe\u0301.bot'"), ("Café.bot ", r"'Caf\xe9.bot '")],
)
def test_a_missing_file_points_to_its_look_alike(there, shown):
    saved(there, BOT)
    assert refusal("check", "café.bot") == f"no such file, but its folder has {shown}"


def test_a_folder_of_bots_saved_by_notepad():
    saved("bots/mine.bot.txt", BOT)
    assert "mine.bot.txt is not taken, since its name must end in .bot" in refusal("tournament", "bots")


def test_a_tournaments_file_that_lacks_its_last_byte():
    assert "cut short" in refusal("replay", saved("games.db", STORED.read_bytes()[:-1]))


def test_a_tournaments_file_cannot_be_piped():
    assert "not standard input" in run("replay", "-", "--game", 1, stdin=STORED.read_bytes(), status=2).stderr


@posix_only
@pytest.mark.parametrize("command", [["tournament", "house", "random", "--csv"], ["tune", "starter", "--out"]])
def test_a_loop_of_links_is_no_place_to_write(command):
    Path("loop").symlink_to("loop")
    assert run(*command, "loop", "--workers", 1, status=1).stderr.startswith("loop: ")


def test_an_empty_path():
    assert "the path is empty" in refusal("check", "")


def test_a_position_typed_with_sheep_is_the_position_with_wool():
    typed = (FAULTS / "sheep.json").read_text()
    clean = saved("wool.json", typed.replace("sheep", "wool"))
    assert run_json("eval", "starter", FAULTS / "sheep.json") == run_json("eval", "starter", clean)


def test_a_move_out_of_turn_says_what_was_being_decided():
    assert "seat 0 has a 'discard' decision" in refusal("replay", FAULTS / "discard-limit-9.json")


@pytest.mark.slow
def test_the_longest_game_of_the_default_limits_fits_the_cap_on_a_record():
    record = random_game(6, seed=1, target=99).record().to_json()
    assert len(record) > 1_500_000
    assert run_json("show", saved("long.json", record))["ply"] > 20_000
    assert "over 3 MB" in refusal("show", saved("padded.json", record.ljust(3_000_001)))
