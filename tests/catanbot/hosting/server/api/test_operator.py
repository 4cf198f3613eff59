"""The operator's token, routes, retention, metrics and log."""

import asyncio
import json
import logging
import os
import shutil
import sys
import time

import pytest

import catanbot
from catanbot.hosting.server import Config, logs
from catanbot.hosting.server.tokens import stored_operator_token
from tests.catanbot.hosting.server.serving import HOUSE, INPUTS, OPEN, ROOT, eventually, refusal, run_sql, served

DAY = 86_400


def all_pages(api, path, **query):
    pages = [api.operate(path, **query).raise_for_status().json()]
    while pages[-1]["next"] is not None:
        pages.append(api.operate(path, after=pages[-1]["next"], **query).json())
    return [page[path.strip("/")] for page in pages]


def test_the_token_is_made_once_and_only_its_owner_may_read_it(tmp_path):
    token, path = stored_operator_token(tmp_path), tmp_path / "operator-token"
    assert path.stat().st_mode & 0o077 == 0
    with served(tmp_path, operator_token=None) as api:
        assert refusal(api.operate("/games")) == (401, "wrong_token")
        assert api.get("/games", headers={"Authorization": f"Bearer {token}"}).status_code == 200
    path.write_bytes(f"{token}\r\n".encode("utf-8-sig"))
    assert stored_operator_token(tmp_path) == token
    path.write_text("short")
    with pytest.raises(catanbot.BadFile, match="16 or more"):
        stored_operator_token(tmp_path)
    with pytest.raises(ValueError, match="16 or more"):
        Config(data=tmp_path, operator_token="")
    assert token not in repr(Config(data=tmp_path, operator_token=token))


def test_listing_and_deleting(tmp_path):
    hashes = sorted(map(catanbot.BotStore(tmp_path / "bots").put, "1234"))
    with served(tmp_path) as api:
        assert [[bot["hash"] for bot in page] for page in all_pages(api, "/bots", limit=2)] == [hashes[:2], hashes[2:]]
        assert [api.operate(f"/bots/{hashes[0]}", "DELETE").status_code for _ in range(2)] == [204, 404]
        assert list(catanbot.BotStore(tmp_path / "bots")) == hashes[1:]

        ended, live, damaged = api.table(HOUSE, HOUSE, max_turns=1), api.table(OPEN, HOUSE), api.table(OPEN, OPEN)
        eventually(lambda: len(api.operate("/games", status="finished").json()["games"]) == 1)
        run_sql(tmp_path, "UPDATE games SET setup = '{' WHERE id = ?", damaged.id)
        pages = [
            [(game["id"], game["client"], len(game["seats"])) for game in page]
            for page in all_pages(api, "/games", limit=2)
        ]
        assert pages == [[(ended.id, None, 2), (live.id, "127.0.0.1", 2)], [(damaged.id, "127.0.0.1", 0)]]

        assert live.move(0)
        with live.stream(since=10**9) as messages:
            for table in (ended, live, damaged):
                assert [api.operate(f"/games/{table.id}", "DELETE").status_code for _ in range(2)] == [204, 404]
                assert refusal(table.get("")) == (404, "not_found")
            assert [message["data"]["status"] for message in messages] == ["abandoned"]
        assert api.get("/health").json()["live_tables"] == 0
    assert run_sql(tmp_path, "SELECT (SELECT count(*) FROM games), (SELECT count(*) FROM moves)") == [(0, 0)]


def test_a_deleted_game_ends_once_in_the_log(tmp_path, caplog):
    caplog.set_level(logging.INFO, logs.log.name)
    with served(tmp_path) as api:
        table = api.table(OPEN, OPEN)
        api.operate(f"/games/{table.id}", "DELETE").raise_for_status()
    events = [each.msg["event"] for each in caplog.records if each.name == logs.log.name and table.id in str(each.msg)]
    assert events == ["game_opened", "game_ended", "game_deleted"]


def test_retention_deletes_only_what_is_old_and_out_of_use(tmp_path):
    store, long_ago = catanbot.BotStore(tmp_path / "bots"), time.time() - 3 * DAY
    unused, seated, recent = map(store.put, "123")
    with served(tmp_path) as api:
        live = api.table(OPEN, {"kind": "bot", "hash": seated})
        *_, fresh = (api.table(HOUSE, HOUSE, max_turns=1).ending()["id"] for _ in range(7))
        eventually(lambda: len(api.operate("/games", status="live").json()["games"]) == 1)
    run_sql(tmp_path, "UPDATE games SET ended_at = ? WHERE status != 'live' AND id != ?", long_ago, fresh)
    for bot in (unused, seated):
        os.utime(store.path / "texts" / f"{bot}.bot", (long_ago, long_ago))
    with served(tmp_path, keep_games_days=2, keep_bots_days=2) as api:
        eventually(lambda: unused not in store)
        assert [game["id"] for game in api.operate("/games").json()["games"]] == [live.id, fresh]
    assert set(store) == {seated, recent}


def test_retention_counts_an_older_releases_bots_as_used_at_the_upgrade_and_only_then(tmp_path):
    def survives_a_start():
        os.utime(store.path / "texts" / f"{bot}.bot", (0, 0))
        with served(data, keep_bots_days=2) as api:
            uploads = api.app.state.service.uploads
            asyncio.run(uploads.delete_unused(since=time.time() - DAY))  # without waiting for the server's own round
        return bot in store

    data = shutil.copytree(ROOT / "tests/catanbot/samples/server-data-format1", tmp_path / "data")
    store = catanbot.BotStore(data / "bots")
    bot = store.put("1")
    assert [survives_a_start(), survives_a_start()] == [True, False]


@pytest.mark.slow
def test_the_metrics_count_what_happened(api):
    before = api.metrics()
    bot, view = api.upload((INPUTS / "slow-table.bot").read_text()), json.loads(catanbot.Game(6, 0).view(0).to_json())
    api.post("/bots", json={"text": "nonsense"})
    reply = api.post(f"/bots/{bot}/choose", json={"view": view}).json()
    change = api.metrics() - before
    assert change["catanbot_compiles_total accepted"] == change["catanbot_compiles_total refused"] == 1
    assert change["catanbot_errors_total bot_refused"] == change["catanbot_decisions_total python choose"] == 1
    assert change["catanbot_queue_wait_seconds_count choose"] == change["catanbot_job_seconds_count choose"] == 1
    assert change[f"catanbot_fallbacks_total {reply['fallback']}"] == 1
    assert change["catanbot_steps_total"] >= reply["steps"] > 3_000_000


def test_no_logger_gets_an_exceptions_message_into_the_log():
    try:
        raise RuntimeError("my hand is " + "3 ore")
    except RuntimeError:
        record = logging.LogRecord("asyncio", logging.ERROR, "", 0, "it failed\nfuture: 3 ore", (), sys.exc_info())
    line = logs._Formatter().format(record)
    assert json.loads(line).items() >= {"message": "it failed", "error": "RuntimeError"}.items()
    assert "ore" not in line.replace(__file__, "")
