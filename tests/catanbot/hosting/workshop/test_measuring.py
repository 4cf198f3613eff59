"""Matches in the background."""

import psutil
import pytest

from catanbot.players.levels import LEVELS
from tests.catanbot.hosting.server.serving import SMALL_BOT, eventually, is_gone, refusal

BUILDER = {"name": "Builder", "text": SMALL_BOT}
IDLER = {"name": "Idler", "text": "score: 0 - victory_points; offer: 0; answer: 0"}


@pytest.mark.slow
def test_the_wins_are_those_of_the_bot_that_is_measured(workshop, monkeypatch):
    monkeypatch.setattr("catanbot.hosting.workshop.measuring.secret_seed", lambda: 1)
    started = workshop.ask("/measure", bot=IDLER, against=BUILDER, games=44, seats=3, target=5)
    assert (started["games"], started["most_games"], started["par"]) == (0, 45, 1 / 3)
    eventually(lambda: workshop.read("/measure")["status"] != "running")
    progress = workshop.read("/measure")
    [finding] = progress["findings"]
    assert (progress["status"], finding["games"], finding["verdict"]) == ("finished", 45, "worse")
    assert finding["win_rate"]["value"] < finding["win_rate"]["high"] < 1 / 3


@pytest.mark.slow
def test_a_cancelled_match_keeps_its_games_and_ends_its_worker(workshop):
    before = set(psutil.Process().children())
    started = workshop.ask("/measure", bot=BUILDER, games=10_000, target=3)
    assert [finding["opponent"].partition(":")[0] for finding in started["findings"]] == [f"Level {n}" for n in LEVELS]
    assert refusal(workshop.post("/measure", json={"bot": BUILDER, "games": 2})) == (429, "busy")
    eventually(lambda: workshop.read("/measure")["games"])
    [worker] = (child for child in set(psutil.Process().children()) - before if "LokyProcess" in str(child.cmdline()))
    cancelled = workshop.delete("/measure").json()
    assert (cancelled["status"], is_gone(worker)) == ("cancelled", True)
    assert cancelled["findings"][0]["win_rate"]["games"] > 0
    assert workshop.read("/measure") == cancelled


def test_a_bot_with_a_mistake_is_named_and_nothing_starts(workshop):
    before = workshop.read("/measure")
    reply = workshop.post("/measure", json={"bot": BUILDER, "against": {"name": "Old", "text": "("}, "games": 2})
    assert refusal(reply) == (422, "bot_refused")
    assert reply.json()["message"].startswith("Old has a mistake at line 1")
    assert workshop.read("/measure") == before


@pytest.mark.slow
def test_a_match_follows_each_bots_note_and_shows_its_warnings(workshop):
    noted = {"name": "Noted", "text": "# catanbot: depth=2\nlet idle = 1; vp"}
    started = workshop.ask("/measure", bot=noted, against=noted | {"name": "Given", "depth": 3}, games=2)
    workshop.delete("/measure")
    job = next(workshop.api.app.state.workshop.match._jobs())
    assert [spec.depth for spec in job.specs] == [2, 3]
    assert [warning.partition(":")[0] for warning in started["warnings"]] == [
        f"{name} has a warning at line 2, column 5" for name in ("Noted", "Given")
    ]
