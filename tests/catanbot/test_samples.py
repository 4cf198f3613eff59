"""Files that a release has written, which every later one must open whole. A sample is never edited or made again.

The samples of tournament files and of the workshop's data lie beside those parts' tests.
"""

import json
import shutil
from pathlib import Path

import pytest

import catanbot
from catanbot.hosting.server.storage.repository import GAMES_FILE
from catanbot_runtime.model.ruleset import Ruleset
from tests.catanbot.hosting.server.serving import SMALL_BOT, Table, refusal, served
from tests.catanbot.tournaments.running import sql
from tests.support.views import edited

SAMPLES = Path(__file__).parent / "samples"
RECORD, VIEW = (SAMPLES / "record-format1.json").read_bytes(), (SAMPLES / "view-format1.json").read_bytes()


def holds(now, then):
    """Whether all that was there still is. A later release may say more."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items() if key != "format")
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    # Ratings come from BLAS, whose last bit depends on the processor.
    return now == (pytest.approx(then, rel=1e-12, abs=1e-12) if isinstance(then, float) else then)


@pytest.fixture(params=["format1", "format2", "format3"])
def server_format(request):
    return request.param


@pytest.fixture
def server_data(server_format, tmp_path):
    return shutil.copytree(SAMPLES / f"server-data-{server_format}", tmp_path / "data")


@pytest.fixture
def replies(server_format):
    return json.loads((SAMPLES / f"server-replies-{server_format}.json").read_bytes())


def test_a_record():
    record = catanbot.Record.from_json(RECORD)
    assert holds(json.loads(record.to_json()), json.loads(RECORD))
    assert record.replay().winner == json.loads(RECORD)["result"]["winner"] is not None


def test_a_view():
    view = catanbot.View.from_json(VIEW)
    assert holds(json.loads(view.to_json()), json.loads(VIEW))
    replayed = json.loads(catanbot.Record.from_json(RECORD).replay(view.ply).view(view.seat).to_json())
    del replayed["known"]  # the sample has no counted cards
    assert view == catanbot.View.from_json(json.dumps(replayed))


def test_a_view_with_counted_cards_and_ranked_rules():
    sample = (SAMPLES / "view-format1-ranked.json").read_bytes()
    view = catanbot.View.from_json(sample)
    assert holds(json.loads(view.to_json()), json.loads(sample))
    assert (view.discard_limit, view.friendly_robber, view.balanced_dice) == (9, True, True)
    assert view != catanbot.View.from_json(edited(sample, {"known": ...}))


def test_a_record_from_a_position_that_ends_early():
    sample = (SAMPLES / "record-format1-dealt.json").read_bytes()
    record = catanbot.Record.from_json(sample)
    assert holds(json.loads(record.to_json()), json.loads(sample))
    assert (record.first_ply, record.result.reason, record.settings.discard_limit) == (60, "timeout", 9)


def test_a_record_that_says_which_player_had_each_seat():
    sample = (SAMPLES / "record-format1-seating.json").read_bytes()
    record = catanbot.Record.from_json(sample)
    assert holds(json.loads(record.to_json()), json.loads(sample))
    assert [(each.player, each.settings) for each in record.seating] == [("house", ""), (None, "depth=1")]


def test_a_typed_position():
    view = catanbot.View.from_json((SAMPLES / "view-format1-typed.json").read_bytes())
    assert (view.target, view.bank.total, view.deck, view.decision.kind) == (15, 86, 23, "turn")


def test_a_resigned_game_that_gives_no_reason():
    result = catanbot.Record.from_json((SAMPLES / "record-format1-resigned.json").read_bytes()).result
    assert (result.plies, result.winner, result.reason) == (8, 1, "resignation")


@pytest.mark.parametrize(("kind", "sample"), [(catanbot.Record, RECORD), (catanbot.View, VIEW)], ids=["record", "view"])
def test_a_newer_format_is_called_that_and_not_malformed(kind, sample):
    with pytest.raises(catanbot.FormatError, match=r"is in format 99 .* upgrade catanbot"):
        kind.from_json(json.dumps({"something_new": 1} | json.loads(sample) | {"format": 99}))


def test_a_bot_store(server_data, replies):
    store = catanbot.BotStore(server_data / "bots")
    assert list(store) == [replies["bot"]]
    bot, view = store.get(replies["bot"]), catanbot.View.from_json(VIEW)
    assert (bot.text, bot.evaluate(view)) == (SMALL_BOT, catanbot.compile_bot(SMALL_BOT).evaluate(view))


@pytest.mark.slow
def test_a_servers_data(server_data, replies):
    with served(server_data) as api:
        finished = Table(api, replies["finished"] | {"tokens": []})
        live = Table(api, replies["live"] | {"tokens": [replies["token"]]})
        assert holds(finished.read(), replies["finished"])
        assert holds(finished.read("record"), replies["record"])
        assert holds(live.read(), replies["live"])
        assert holds(live.read("view", 0), replies["view"])
        assert all(live.move(0) for _ in range(5))
        assert live.read()["ply"] > replies["live"]["ply"] + 5
        if "invited" in replies:
            invited = Table(api, replies["invited"])
            assert refusal(invited.join(invited.opened["invitations"][1])) == (409, "invitation_used")
            assert invited.join(invited.opened["invitations"][2]).json()["seat"] == 2


def test_a_migrated_server_file_has_the_columns_and_indexes_of_a_new_one(tmp_path):
    shapes = []
    for data in (shutil.copytree(SAMPLES / "server-data-format1", tmp_path / "old"), tmp_path / "new"):
        with served(data):
            queries = "PRAGMA table_info(games)", "SELECT name FROM sqlite_master ORDER BY name"
            shapes.append([sql(data / "games.sqlite", query) for query in queries])
    assert shapes[0] == shapes[1]


def test_one_damaged_game_does_not_stop_a_servers_migration(tmp_path):
    data = shutil.copytree(SAMPLES / "server-data-format1", tmp_path / "data")
    sql(data / "games.sqlite", "UPDATE games SET setup = '{' WHERE status = 'finished'")
    with served(data) as api:
        (live,) = api.app.state.service.lobby
        assert live.setup.rules == Ruleset(seats=3, target=10, max_offers=2, max_turns=1000)
    assert sql(data / "games.sqlite", "SELECT setup FROM games WHERE status = 'finished'") == [("{",)]
    assert sql(data / "games.sqlite", "PRAGMA user_version") == [(GAMES_FILE.version,)]
