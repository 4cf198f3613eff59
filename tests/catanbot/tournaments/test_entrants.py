import os
from pathlib import Path

import pytest

from catanbot.tournaments.entrants import MOST_ENTRANTS, entrants_from


@pytest.fixture(autouse=True)
def bots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {"new/b.bot": "2", "new/A.BOT": "1", "new/._b.bot": "\0", "new/notes.txt": "", "old/b.bot": "3"}
    for name, text in (texts | {"bad/x.bot": "1 +", "bad/y.bot": "victory_pionts", "none/notes.txt": ""}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)


def labels(*players):
    return [entrant.label for entrant in entrants_from(players)]


def test_a_folder_stands_for_its_bots_with_its_settings():
    found = [(entrant.label, entrant.spec.text, entrant.spec.depth) for entrant in entrants_from(["new:depth=2"])]
    assert found == [("A:depth=2", "1", 2), ("b:depth=2", "2", 2)]


def test_labels_are_as_short_as_tells_players_apart():
    assert labels(Path("new"), "house") == ["A", "b", "house"]
    assert labels("new/b.bot", "old/b.bot", "new/b.bot:depth=2") == ["new/b.bot", "old/b.bot", "b:depth=2"]
    assert labels("house", "random", "house") == ["house #1", "random", "house #2"]


def test_a_numbered_twin_takes_nobody_elses_label():
    Path("house #1.bot").write_text("1")
    assert labels("house", "house", "house #1.bot") == ["house #2", "house #3", "house #1"]


def test_a_name_wins_over_a_folder_and_a_file_keeps_apart_from_a_name():
    Path("house").mkdir()
    Path("house.bot").write_text("1")
    assert labels("house", "house.bot") == ["house", "house.bot"]


def test_a_file_name_that_is_not_text_gets_a_label_that_is():
    Path(os.fsdecode(b"old/caf\xe9.bot")).write_text("1")
    assert labels("old") == ["b", "caf?"]


def test_every_refusal_is_listed_at_once():
    with pytest.raises(ExceptionGroup) as refusal:
        entrants_from(["bad", "hose", "new", "gone.bot", "none", "starter:think_longer=true", "gone.bot"])
    problems = {problem.path: str(problem) for problem in refusal.value.exceptions}
    assert len(refusal.value.exceptions) == 6
    assert list(problems) == ["bad/x.bot", "bad/y.bot", "gone.bot", "none", "hose", "starter:think_longer=true"]
    assert "victory_points" in problems["bad/y.bot"]
    assert "no .bot file" in problems["none"]


def test_wrong_names_and_settings_alone_are_wrong_usage():
    with pytest.raises(ValueError, match=r"did you mean 'house'.*think_longer is not allowed"):
        entrants_from(["hose", "starter:think_longer=true"])


def test_there_is_a_limit():
    with pytest.raises(ValueError, match="too many players"):
        entrants_from(["house"] * (MOST_ENTRANTS + 1))
