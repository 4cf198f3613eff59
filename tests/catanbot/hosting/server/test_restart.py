import asyncio
import json
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

import catanbot
from catanbot.hosting.server.games.lobby import Lobby
from catanbot.hosting.server.metrics import Metrics
from catanbot.hosting.server.storage.repository import GAMES_FILE, GameRepository
from tests.catanbot.hosting.server.serving import (
    HOUSE,
    OPEN,
    OPERATOR_TOKEN,
    SMALL_BOT,
    as_command,
    eventually,
    is_gone,
    refusal,
    run_sql,
    served,
)


@pytest.mark.slow
def test_all_that_was_acknowledged_survives_kill_9(tmp_path):
    data, uploads, moves = tmp_path / "data", [], []
    flags = ["--beat", 0, "--max-uploads-a-minute", 0, "--workers", 1, "--access-log", "--log-level", "info"]
    agent = ["--agent", f"idler={sys.executable} -c 'import time; time.sleep(600)'", "--agent-timeout", 600]

    def upload_until_it_dies():
        with suppress(httpx.TransportError):
            while True:
                uploads.append(api.upload(f"score: {len(uploads)}"))

    def play_until_it_dies():
        with suppress(httpx.TransportError):
            while True:
                pending = table.read("pending", 0, wait=60)
                if pending["status"] != "live":
                    return
                table.submit_move(0, ply=pending["ply"], index=0).raise_for_status()
                moves.append((pending["ply"], pending["decision"]["options"][0]))

    with (tmp_path / "log").open("wb") as log:
        with as_command(data, *flags, *agent, log=log) as api, ThreadPoolExecutor(2) as threads:
            bot = {"kind": "bot", "hash": api.upload(SMALL_BOT)}
            with_agent = api.table({"kind": "policy", "name": "idler"}, HOUSE, max_turns=2)
            bots_alone = api.table(HOUSE, HOUSE, max_turns=6, beat=0.03, max_offers=0)
            table = api.table(OPEN, bot, HOUSE, target=20, max_turns=45, max_offers=0)
            table.get("view", 0, token=table.tokens[0])  # a client's mistake
            clients = threads.submit(upload_until_it_dies), threads.submit(play_until_it_dies)
            eventually(lambda: len(moves) > 10 and uploads)
            children = api.process.children(recursive=True)
            api.process.kill()
            for client in clients:
                client.result()
        assert len(children) >= 3  # a worker, an agent and its supervisor
        eventually(lambda: all(map(is_gone, children)))
        on_disk = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
        assert table.id.encode() in on_disk
        assert table.tokens[0].encode() not in on_disk
        assert OPERATOR_TOKEN.encode() not in on_disk
    events = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines() if line.startswith("{")]
    assert {each["event"] for each in events} >= {"request", "game_opened", "bot_uploaded"}
    assert all(each.keys() >= {"time", "level", "logger"} for each in events)

    with served(data) as api:
        table.api = bots_alone.api = with_agent.api = api
        assert [api.operate(f"/bots/{each}").status_code for each in uploads] == [200] * len(uploads)
        table.play_out(0)
        recorded = table.read("record")["moves"]
        assert [(ply, recorded[ply]["move"]) for ply, _ in moves] == moves
        assert catanbot.Record.from_json(table.get("record").content).replay().view(0) == table.view(0)
        assert bots_alone.ending()["status"] == "finished"
        assert "no longer on offer" in with_agent.forfeits()[0]["detail"]


@pytest.mark.slow
def test_a_signal_lets_go_of_every_client_and_process_and_an_agent_that_gets_it_too_does_not_forfeit(tmp_path):
    flags = "--agent", "idler=sleep 600", "--agent-timeout", 600, "--workers", 1
    with (tmp_path / "log").open("wb") as log, as_command(tmp_path, *flags, log=log) as api:
        table = api.table({"kind": "policy", "name": "starter"}, OPEN)
        api.table({"kind": "policy", "name": "idler"}, OPEN)
        (agent,) = eventually(lambda: [each for each in api.process.children(recursive=True) if each.name() == "sleep"])
        with table.stream() as messages:
            next(messages)
            children = api.process.children(recursive=True)
            agent.terminate()
            api.process.send_signal(signal.SIGTERM)
            assert "end" not in [message["event"] for message in messages]
        assert api.process.wait() == 0
    eventually(lambda: all(map(is_gone, children)))
    assert (tmp_path / "log").read_text() == ""
    assert run_sql(tmp_path, "SELECT status, (SELECT count(*) FROM forfeits) FROM games") == [("live", 0)] * 2


@pytest.mark.slow
def test_a_move_that_cannot_be_stored_is_not_made(tmp_path):
    with served(tmp_path) as api:
        table = api.table(OPEN, OPEN)
        table.move(0)
        before = table.view(0)
        table.inside().moves = []  # undoing must need no replay, which at every table would stall the server
        run_sql(tmp_path, "CREATE TRIGGER full BEFORE INSERT ON moves BEGIN SELECT RAISE(FAIL, 'disk full'); END")
        assert refusal(table.submit_move(0, ply=1, index=0)) == (503, "unavailable")
        assert table.view(0) == before
        waiting = api.table(HOUSE, HOUSE, max_turns=1)
        assert waiting.read()["ply"] == 0
        run_sql(tmp_path, "DROP TRIGGER full")
        assert table.submit_move(0, ply=1, index=0).status_code == 200
        assert waiting.ending()["status"] == "finished"


def test_no_clock_runs_until_every_game_is_read_back(tmp_path, monkeypatch):
    async def read(lobby, game_id, original=Lobby._read):
        table = await original(lobby, game_id)
        reads.append((len(lobby), time.monotonic()))
        return table

    reads = []
    with served(tmp_path) as api:
        first, _ = api.table(OPEN, OPEN), api.table(OPEN, OPEN)
    monkeypatch.setattr(Lobby, "_read", read)
    with served(tmp_path) as first.api:
        assert [in_play for in_play, _ in reads] == [0, 0]
        assert first.inside().decision_started_at >= reads[-1][1]


@pytest.mark.slow
def test_one_damaged_game_does_not_stop_the_rest(tmp_path):
    with served(tmp_path) as api:
        tables = [api.table(OPEN, OPEN) for _ in range(3)]
        assert all(table.move(0) for table in tables)
    run_sql(tmp_path, 'UPDATE moves SET move = \'{"move":"roll"}\' WHERE game = 1')
    run_sql(tmp_path, "UPDATE games SET setup = '{' WHERE number = 2")
    with served(tmp_path) as api:
        replies = [api.get(f"/games/{table.id}") for table in tables]
        assert list(map(refusal, replies)) == [(410, "damaged"), (410, "damaged"), (200, None)]


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [
        (f"PRAGMA user_version = {GAMES_FILE.version + 1}", "upgrade catanbot"),
        ("PRAGMA application_id = 7", "left as it is"),
    ],
)
def test_a_newer_or_foreign_file_is_left_alone(tmp_path, statement, complaint):
    async def open_file():
        async with GameRepository.opened(tmp_path, Metrics(), fsync=True):
            pass

    asyncio.run(open_file())
    run_sql(tmp_path, statement)
    before = (tmp_path / "games.sqlite").read_bytes()
    with pytest.raises(catanbot.BadFile, match=complaint):
        asyncio.run(open_file())
    assert (tmp_path / "games.sqlite").read_bytes() == before
