"""The files that a command may replace, and what it keeps of them."""

import shutil
import stat
from pathlib import Path

import pytest

from catanbot.cli import tournament
from tests.catanbot.tournaments.running import command
from tests.catanbot.tournaments.test_samples import SAMPLES
from tests.support.cli import run

QUICK = {"games": 2, "max_turns": 1}
TUNE = "tune novice --generations 1 --population 4 --games 2 --check-games 2 --max-turns 1 --workers 1 --overwrite"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("option", "name", "contents"),
    [
        ("csv", "results.csv", "name,score\nAda,3\n"),
        ("csv", "results.csv", '"player","games","notes"\n"Ada",3,"good"\n'),
        ("html", "index.html", '<!doctype html>\n<html lang="en">\n<head>\n<title>Catan tournament</title>'),
        ("html", "index.htm", "<p>mine</p>"),
    ],
)
def test_a_users_own_file_is_refused_before_any_game(option, name, contents):
    Path(name).write_text(contents)
    assert "not a report that catanbot wrote" in run(*command("a.db", **QUICK, **{option: name}), status=1).stderr
    assert (Path(name).read_text(), list(Path().iterdir())) == (contents, [Path(name)])


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text + "my notes\n",
        lambda text: text + '"mine",1,2\n',
        lambda text: text + '"a note"' + ',""' * text.partition("\n")[0].count(",") + "\n",
        lambda text: text.replace("\n", ',"note"\n'),
        lambda text: text.removesuffix("\n") + ",7\n",
        lambda text: text.replace(',""', ',"ask Ada"'),
        lambda text: text * 2,
    ],
    ids=["text", "short row", "row of text", "column", "cell", "note in a cell", "second report"],
)
def test_a_csv_report_that_was_added_to_is_kept(edit):
    run(*command(None, csv="a.csv", **QUICK))
    Path("a.csv").write_text(edited := edit(Path("a.csv").read_text()))
    assert "has been added to" in run(*command(None, csv="a.csv", **QUICK), status=1).stderr
    assert Path("a.csv").read_text() == edited


def test_a_file_that_appears_during_the_games_is_kept(monkeypatch):
    monkeypatch.setattr(tournament, "print_rich", lambda results: Path("a.csv").write_text("mine"))
    assert "not a report" in run(*command(None, csv="a.csv", **QUICK), status=1).stderr
    assert Path("a.csv").read_text() == "mine"


@pytest.mark.parametrize("kind", ["csv", "html"])
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_report_of_this_release_or_the_first_is_replaced_and_keeps_its_mode(kind, mode):
    path = Path(shutil.copyfile(SAMPLES / f"format1-noted.{kind}", "report"))
    path.chmod(mode)
    for players in ["random", "novice"], ["random", "starter"]:
        run(*command(None, players, **QUICK, **{kind: path}))
        assert players[1] in path.read_text(encoding="utf-8")
        assert stat.S_IMODE(path.stat().st_mode) == mode


def test_a_tuned_bot_keeps_the_mode_and_the_link_of_the_file_that_it_replaces():
    Path("private.bot").touch(0o600)
    Path("novice.tuned.bot").symlink_to("private.bot")
    run(*TUNE.split())
    assert "victory_points" in Path("private.bot").read_text()
    assert (Path("novice.tuned.bot").is_symlink(), stat.S_IMODE(Path("private.bot").stat().st_mode)) == (True, 0o600)


@pytest.mark.parametrize("words", [TUNE.split(), command(None, csv="novice.tuned.bot", **QUICK)], ids=["tune", "csv"])
def test_a_read_only_file_is_refused_before_any_game(words):
    Path("novice.tuned.bot").touch(0o444)
    result = run(*words, status=1)
    assert (result.stdout, Path("novice.tuned.bot").read_text()) == ("", "")
    assert "read-only" in result.stderr
