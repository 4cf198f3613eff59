"""Files that a release has written, which every later one must open whole. A sample is never edited or made again.

The samples of tournament files and of the workshop's data lie beside those parts' tests.
"""

import json
import shutil
from pathlib import Path

import pytest

import catanbot
from tests.catanbot.hosting.server.serving import SMALL_BOT, Table, served

SAMPLES = Path(__file__).parent / "samples"
RECORD, VIEW = (SAMPLES / "record-format1.json").read_bytes(), (SAMPLES / "view-format1.json").read_bytes()
REPLIES = json.loads((SAMPLES / "server-replies-format1.json").read_bytes())
A_CENTURY = 100 * 365 * 86_400


def holds(now, then):
    """Whether all that was there still is. A later release may say more."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items() if key != "format")
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.fixture
def server_data(tmp_path):
    return shutil.copytree(SAMPLES / "server-data-format1", tmp_path / "data")


def test_a_record():
    record = catanbot.Record.from_json(RECORD)
    assert holds(json.loads(record.to_json()), json.loads(RECORD))
    assert record.replay().winner == json.loads(RECORD)["result"]["winner"] is not None


def test_a_view():
    view = catanbot.View.from_json(VIEW)
    assert holds(json.loads(view.to_json()), json.loads(VIEW))
    assert view == catanbot.Record.from_json(RECORD).replay(view.ply).view(view.seat)


@pytest.mark.parametrize(("kind", "sample"), [(catanbot.Record, RECORD), (catanbot.View, VIEW)], ids=["record", "view"])
def test_a_newer_format_is_called_that_and_not_malformed(kind, sample):
    with pytest.raises(catanbot.FormatError, match=r"is in format 99 .* upgrade catanbot"):
        kind.from_json(json.dumps({"something_new": 1} | json.loads(sample) | {"format": 99}))


def test_a_bot_store(server_data):
    store = catanbot.BotStore(server_data / "bots")
    assert list(store) == [REPLIES["bot"]]
    bot, view = store.get(REPLIES["bot"]), catanbot.View.from_json(VIEW)
    assert (bot.text, bot.evaluate(view)) == (SMALL_BOT, catanbot.compile_bot(SMALL_BOT).evaluate(view))


def test_a_servers_data(server_data):
    with served(server_data, limits={"table_seconds": A_CENTURY}) as api:
        finished = Table(api, REPLIES["finished"] | {"tokens": []})
        live = Table(api, REPLIES["live"] | {"tokens": [REPLIES["token"]]})
        assert holds(finished.read(), REPLIES["finished"])
        assert holds(finished.read("record"), REPLIES["record"])
        assert holds(live.read(), REPLIES["live"])
        assert holds(live.read("view", 0), REPLIES["view"])
        assert all(live.move(0) for _ in range(5))
        assert live.read()["ply"] > REPLIES["live"]["ply"] + 5
