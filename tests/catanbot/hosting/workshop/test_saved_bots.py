"""Saved bots: a stored format, which must never lose a text."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from catanbot import BadFile
from catanbot.hosting.workshop.saved_bots import Library
from catanbot.hosting.workshop.schemas import Draft

SAMPLE = Path(__file__).parent / "samples" / "format1.sqlite"


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(SAMPLE, tmp_path / "workshop.sqlite"))


def contents(library):
    return {
        (bot.name, bot.listed): [(each.number, each.text, each.depth, each.think_longer) for each in bot.versions]
        for bot in library.bots()
    }


def test_the_first_format_still_opens(path):
    with Library.opened(path) as library:
        assert contents(library) == {
            ("Broken", False): [(1, "score: (", 1, False)],
            ("Räuber <b>", True): [(2, "# 🎲\n100 * victory_points", 2, True), (1, "victory_points", 1, False)],
        }


def test_versions_and_the_key_outlast_the_workshop(tmp_path):
    drafts = [Draft("a", "1"), Draft("a", "1"), Draft("a", "1", 2), Draft("a", "(\0'; --\r\n"), Draft("a", "1")]
    with Library.opened(tmp_path / "new") as library:
        assert [library.save(draft).number for draft in drafts] == [1, 1, 2, 3, 4]
        key = library.owner_key
    with Library.opened(tmp_path / "new") as library:
        assert [text for _, text, _, _ in contents(library)["a", True]] == ["1", "(\0'; --\r\n", "1", "1"]
        assert library.owner_key == key
    assert (tmp_path / "new").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("text", "given", "depth", "editor_text"),
    [
        ("1", None, 1, "1"),
        ("1 # catanbot: depth=3", None, 3, "1 # catanbot: depth=3"),
        ("1 # catanbot: depth=3", 1, 1, "1 # catanbot: depth=1"),
        ("1", 2, 2, "# catanbot: depth=2\n1"),
        ("1 # catanbot: depth=9", 2, 2, "1 # catanbot: depth=9"),
    ],
)
def test_a_version_keeps_its_text_and_its_depth(path, text, given, depth, editor_text):
    with Library.opened(path) as library:
        version = library.save(Draft("a", text, given))
    assert (version.text, version.depth, version.editor_text) == (text, depth, editor_text)


def test_a_bot_that_was_put_away_comes_back_with_its_versions(path):
    with Library.opened(path) as library:
        assert not library.set_listed("nobody", False)
        library.save(Draft("Broken", "1"))
        assert contents(library)["Broken", True] == [(2, "1", 1, False), (1, "score: (", 1, False)]


def with_pragma(pragma):
    def change(path):
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(f"PRAGMA {pragma}")

    return change


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (with_pragma("user_version = 3"), "format 3 and this catanbot reads format 2; upgrade"),
        (with_pragma("application_id = 7"), "not a catanbot workshop's file"),
        (lambda path: path.write_text("score: 1\n" * 50), "not a catanbot workshop's file"),
        (lambda path: path.write_bytes(path.read_bytes()[:1500]), "malformed"),
    ],
    ids=["newer", "foreign", "text", "cut short"],
)
def test_a_file_that_cannot_be_read_is_refused_and_left_alone(path, spoil, complaint):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(BadFile, match=complaint), Library.opened(path):
        pass
    assert path.read_bytes() == before


@pytest.mark.parametrize("fault", [{"name": ""}, {"name": "x" * 41}, {"depth": 5}, {"text": None}, {"colour": 1}])
def test_a_malformed_save_changes_nothing(workshop, fault):
    before = workshop.read("/bots")
    assert workshop.post("/save", json={"name": "Malformed", "text": "1", **fault}).status_code == 400
    assert workshop.read("/bots") == before
