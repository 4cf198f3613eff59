"""Long work in the background, and its stored results."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from catanbot import BadFile
from catanbot.hosting.server import Config
from catanbot.hosting.workshop.state import WorkshopState
from catanbot.players.shipped.levels import LEVELS
from tests.catanbot.hosting.server.serving import OPEN, SMALL_BOT, eventually, is_gone, refusal
from tests.catanbot.hosting.workshop.client import opened
from tests.catanbot.tournaments.running import sql

SAMPLES = Path(__file__).with_name("samples")
BUILDER = {"name": "Builder", "text": SMALL_BOT}
IDLER = {"name": "Idler", "text": "score: 0 - victory_points; offer: 0; answer: 0"}


def saved(workshop, bot):
    return {"name": bot["name"], "number": workshop.ask("/save", **bot)["number"]}


def ask_to_start(workshop, bot, kind="match", **settings):
    return workshop.post("/jobs", json={"bot": bot, "settings": {"kind": kind, **settings}})


def start(workshop, bot, kind="match", **settings):
    return ask_to_start(workshop, bot, kind, **settings).raise_for_status().json()


def latest(workshop, bot):
    return workshop.read("/jobs", bot=bot["name"])["jobs"][0]


def ended(workshop, bot):
    eventually(lambda: workshop.read("/jobs")["running"] is None)
    return latest(workshop, bot)


@pytest.mark.slow
def test_the_wins_are_the_measured_bots_and_playing_on_is_one_longer_match(workshop, monkeypatch):
    monkeypatch.setattr("catanbot.hosting.workshop.jobs.match.secret_seed", lambda: 1)
    settings = {"against": saved(workshop, BUILDER), "seats": 3, "rules": {"target": 5}}
    start(workshop, IDLER, games=48, **settings)
    whole = ended(workshop, IDLER)
    [finding] = whole["result"]["findings"]
    assert (whole["status"], whole["bot"]) == ("finished", {"name": "Idler", "number": 1})
    assert (finding["opponent"], finding["games"], finding["verdict"]) == ("Builder, version 1", 48, "worse")
    assert finding["win_rate"]["value"] < finding["win_rate"]["high"] < 1 / 3

    start(workshop, IDLER, games=23, **settings)
    workshop.ask(f"/jobs/{ended(workshop, IDLER)['number']}/more")
    assert ended(workshop, IDLER)["result"] == whole["result"]


@pytest.mark.slow
def test_a_cancelled_match_keeps_its_games_and_ends_its_worker(workshop):
    before = set(psutil.Process().children())
    number = start(workshop, BUILDER, games=10_000, rules={"target": 3})["number"]
    assert refusal(ask_to_start(workshop, BUILDER | {"name": "Late"}, "terms", games=2)) == (429, "busy")
    assert "Late" not in [bot["name"] for bot in workshop.read("/bots")]
    eventually(lambda: latest(workshop, BUILDER)["done"])
    [worker] = (child for child in set(psutil.Process().children()) - before if "LokyProcess" in str(child.cmdline()))
    cancelled = workshop.delete(f"/jobs/{number}").json()
    findings = cancelled["result"]["findings"]
    assert (cancelled["status"], is_gone(worker)) == ("cancelled", True)
    assert [finding["opponent"].partition(":")[0] for finding in findings] == [f"Level {n}" for n in LEVELS]
    assert sum(finding["games"] for finding in findings) == cancelled["done"] > 0
    assert latest(workshop, BUILDER) == cancelled


@pytest.mark.long
@pytest.mark.parametrize(("kind", "settings"), [("tuning", {"minutes": 0.1}), ("terms", {"games": 1000})])
def test_a_stopped_tool_goes_on_from_its_games_after_a_restart(tmp_path, monkeypatch, kind, settings):
    monkeypatch.setattr("catanbot.hosting.workshop.jobs.tools.DEFAULT_CHECK_GAMES", 20)
    with opened(tmp_path) as workshop:
        number = start(workshop, BUILDER, kind, **settings)["number"]
        eventually(lambda: latest(workshop, BUILDER)["done"])
        assert workshop.delete(f"/jobs/{number}").json()["status"] == "cancelled"
    [path] = (tmp_path / "runs").iterdir()
    [(seed,)] = sql(path, "SELECT seed FROM run")
    with opened(tmp_path) as workshop:
        workshop.ask(f"/jobs/{number}/more")
        job = ended(workshop, BUILDER)
        assert (job["status"], str(job["result"]["seed"])) == ("finished", str(seed))
        assert refusal(workshop.post(f"/jobs/{number}/more"))[1] == "bad_request"
    assert list((tmp_path / "runs").iterdir()) == []


def test_a_mistake_is_named_and_nothing_starts(workshop):
    before = workshop.read("/jobs", bot="Builder")
    reply = ask_to_start(workshop, BUILDER, against=saved(workshop, {"name": "Old", "text": "("}), games=2)
    assert refusal(reply) == (422, "bot_refused")
    assert reply.json()["message"].startswith("Old, version 1 has a mistake at line 1")
    assert "is not a tile" in ask_to_start(workshop, BUILDER, games=2, rules={"board": "oar10"}).json()["message"]
    assert refusal(ask_to_start(workshop, BUILDER, games=2, against={"name": "Old", "number": 9})) == (404, "not_found")
    assert refusal(workshop.post("/reviews", json={"kind": "review", "game": workshop.api.table(OPEN, OPEN).id})) == (
        409,
        "game_live",
    )
    assert workshop.read("/jobs", bot="Builder") == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "settings", "cause"), [("tuning", {"minutes": 1}, "no multiplier"), ("terms", {"games": 2}, "not a sum")]
)
def test_a_bot_that_a_tool_cannot_take_says_why(workshop, kind, settings, cause):
    start(workshop, bot := {"name": "Bare", "text": "victory_points"}, kind, **settings)
    job = ended(workshop, bot)
    assert (job["status"], cause in job["error"], "bot-" in job["error"]) == ("failed", True, False)


@pytest.mark.slow
def test_a_match_follows_each_bots_depth_and_shows_its_warnings(workshop, monkeypatch):
    jobs, noted = [], {"name": "Noted", "text": "# catanbot: depth=2\nlet idle = 1; vp"}
    monkeypatch.setattr("catanbot.hosting.workshop.jobs.match.portable", lambda job: jobs.append(job) or 1 / 0)
    start(workshop, noted, against=saved(workshop, noted | {"name": "Given", "depth": 3}), games=2)
    job = ended(workshop, noted)
    assert (job["status"], [spec.depth for spec in jobs[0].specs]) == ("failed", [2, 3])
    assert [warning.partition(":")[0] for warning in job["result"]["warnings"]] == [
        f"{name}, version 1 has a warning at line 2, column 5" for name in ("Noted", "Given")
    ]


@pytest.mark.slow
def test_results_of_every_kind_outlast_the_workshop_and_a_match_goes_on(tmp_path):
    """The sample's last match was running when its workshop was killed."""
    shutil.copy(SAMPLES / "format2.sqlite", tmp_path / "workshop.sqlite")
    with opened(tmp_path) as workshop:
        killed, *others = workshop.read("/jobs", bot="Builder")["jobs"]
        assert [(job["settings"]["kind"], job["bot"]["number"], job["status"]) for job in (killed, *others)] == [
            ("match", 2, "cancelled"),
            ("terms", 1, "finished"),
            ("tuning", 1, "finished"),
        ]
        assert (len(others[0]["result"]["terms"]), len(others[1]["result"]["changes"])) == (3, 3)
        workshop.ask(f"/jobs/{killed['number']}/more")
        finished = ended(workshop, BUILDER)
        assert killed["done"] < finished["done"] == killed["total"]
    with opened(tmp_path) as workshop:
        assert workshop.read("/jobs", bot="Builder")["jobs"] == [finished, *others]


def test_a_damaged_result_is_refused_and_left_alone(tmp_path):
    path = shutil.copy(SAMPLES / "format2.sqlite", tmp_path / "workshop.sqlite")
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("UPDATE jobs SET job = '{' WHERE number = 1")
    before = path.read_bytes()
    with pytest.raises(BadFile, match="in the table jobs"):
        WorkshopState.running(Config(data=tmp_path)).__aenter__().send(None)
    assert path.read_bytes() == before


@pytest.mark.long
def test_every_bot_is_shown_the_running_job_and_the_newest_for_each_screen(workshop):
    def stopped(bot, kind, **settings):
        number = start(workshop, bot, kind, **settings)["number"]
        workshop.delete(f"/jobs/{number}").raise_for_status()
        return number

    def shown():
        return [job["number"] for job in workshop.read("/jobs", bot="Third")["jobs"]]

    tuning = stopped(BUILDER, "tuning", minutes=5)
    older, newer = (stopped(bot, "match", games=2000) for bot in (BUILDER, IDLER))
    assert shown() == [newer, tuning]
    workshop.ask(f"/jobs/{older}/more")
    assert shown() == [newer, older, tuning]
    workshop.delete(f"/jobs/{older}").raise_for_status()
