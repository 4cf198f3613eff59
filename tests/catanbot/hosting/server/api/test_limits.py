import asyncio
import socket
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

import pytest

import catanbot
from catanbot.hosting.server import Limits
from catanbot.hosting.server.clients import TurnLock
from catanbot.hosting.server.games.table import MAX_POLLS_PER_SEAT
from tests.catanbot.hosting.server.serving import (
    HOUSE,
    OPEN,
    Table,
    eventually,
    raw_request,
    refusal,
    sent_from,
    served,
)

JSON = {"Content-Type": "application/json"}


def test_a_large_body_is_refused_whether_or_not_it_gives_its_length(api):
    body = b'{"text": "%s"}' % (b"1" * Limits().body_bytes)
    for content in (body, iter([body])):
        assert refusal(api.post("/bots", content=content, headers=JSON)) == (413, "too_large")


def test_the_longest_bot_fits_however_it_is_escaped(api):
    escaped = b'{"text": "score: 1 #%s"}' % (rb"\ud83c\udfb2" * 7990)
    assert api.post("/bots", content=escaped, headers=JSON).status_code == 201


def test_a_body_that_never_arrives_times_out(api, monkeypatch):
    monkeypatch.setattr("catanbot.hosting.server.api.request.BODY_TIMEOUT", 0.01)
    with socket.create_connection((api.base_url.host, api.base_url.port)) as connection:
        connection.sendall(b"POST /api/bots HTTP/1.1\r\nHost: here\r\nContent-Length: 10\r\n\r\n{")
        assert connection.recv(12) == b"HTTP/1.1 408"


def test_rate_limits(tmp_path):
    with served(tmp_path, limits={"uploads_a_minute": 2, "games_a_minute": 1}) as api:
        replies = [api.post("/bots", json={}) for _ in range(3)]
        assert list(map(refusal, replies)) == [(400, "bad_request")] * 2 + [(429, "too_fast")]
        assert 0 <= int(replies[-1].headers["Retry-After"]) <= 60
        table = api.table(OPEN, OPEN)
        assert refusal(api.ask_for_table(OPEN, OPEN)) == (429, "too_fast")
        assert all(table.move(0) for _ in range(2))


@pytest.mark.slow
def test_the_limit_on_stored_bots_holds_for_concurrent_uploads(tmp_path):
    catanbot.BotStore(tmp_path / "bots").put("score: 0")
    with served(tmp_path, limits={"stored_bots": 3}) as api, ThreadPoolExecutor(6) as threads:
        assert refusal(api.post("/bots", json={"text": "refused"})) == (422, "bot_refused")
        replies = threads.map(lambda number: api.post("/bots", json={"text": f"score: {number}"}), range(1, 7))
        assert sorted(map(refusal, replies)) == [(201, None)] * 2 + [(429, "too_many_bots")] * 4
        assert api.upload("score: 0")
    assert len(catanbot.BotStore(tmp_path / "bots")) == 3


def test_limits_on_live_tables_and_streams(tmp_path):
    with served(tmp_path, limits={"live_tables": 1, "streams": 1}) as api:
        table = api.table(OPEN, HOUSE, max_turns=1)
        assert refusal(api.ask_for_table(HOUSE, HOUSE)) == (429, "too_many_tables")
        assert [refusal(table.get("events", since=-1)) for _ in range(2)] == [(400, "bad_request")] * 2
        with table.stream():
            assert refusal(table.get("events")) == (429, "too_many_streams")
        eventually(lambda: table.get("events", since=-1).status_code == 400)
        table.play_out(0)
        eventually(lambda: api.ask_for_table(HOUSE, HOUSE).status_code == 201)


@pytest.mark.slow
def test_a_seat_has_only_so_many_long_polls(api):
    table = api.table(OPEN, OPEN)
    with ThreadPoolExecutor(MAX_POLLS_PER_SEAT + 1) as threads:
        polls = [threads.submit(table.get, "pending", 1, wait=60) for _ in range(MAX_POLLS_PER_SEAT + 1)]
        (first,), rest = wait(polls, return_when=FIRST_COMPLETED)
        assert refusal(first.result()) == (429, "too_many_streams")
        assert all(table.move(0) for _ in range(2))
        assert {poll.result().json()["to_act"] for poll in rest} == {1}


def test_a_long_poll_ends_when_its_client_hangs_up(api, monkeypatch):
    table = api.table(OPEN, OPEN)
    inside = table.inside()
    wait_until = inside.wait_until
    monkeypatch.setattr(inside, "wait_until", lambda condition, seconds: wait_until(condition, 3600))
    token = f"Authorization: Bearer {table.tokens[1]}"
    with raw_request(api, f"GET /api/games/{table.id}/pending?wait=60 HTTP/1.1\r\nHost: here\r\n{token}\r\n\r\n"):
        eventually(lambda: inside._polls[1])
    eventually(lambda: not inside._polls[1])


def test_replaying_to_a_ply_blocks_no_other_game_and_ends_on_disconnect(api, monkeypatch):
    replays = []

    async def endless_replay(game, moves):
        replays.append(asyncio.current_task())
        await asyncio.Event().wait()

    monkeypatch.setattr("catanbot.hosting.server.games.lobby.replay_moves", endless_replay)
    table = api.table(OPEN, OPEN)
    table.move(0)
    with raw_request(api, f"GET /api/games/{table.id}/state?ply=0 HTTP/1.1\r\nHost: here\r\n\r\n"):
        (replay,) = eventually(lambda: replays)
        assert refusal(api.get("/games/not-at-hand")) == (404, "not_found")
    eventually(replay.done)


@pytest.mark.parametrize(
    ("limit", "seats", "settings"),
    [("idle_seconds", (OPEN, HOUSE), {"seat_timeout": 3600}), ("table_seconds", (HOUSE, HOUSE), {"beat": 0.1})],
)
@pytest.mark.slow
def test_an_idle_or_old_table_is_abandoned(tmp_path, limit, seats, settings):
    with served(tmp_path, limits={limit: 0.05}) as api:
        table = api.table(*seats, **settings)
        summary = table.ending()
        assert (summary["status"], summary["result"]["winner"]) == ("abandoned", None)
        assert not catanbot.Record.from_json(table.get("record").content).result.over
        eventually(lambda: api.get("/health").json()["live_tables"] == 0)


@pytest.mark.slow
def test_the_games_that_ended_first_are_deleted_first_and_by_default_none(tmp_path):
    with served(tmp_path, limits={"stored_games": 2}) as api:
        live, long = api.table(OPEN, OPEN), api.table(OPEN, HOUSE, max_turns=1)
        short = [api.table(HOUSE, HOUSE, max_turns=1).ending()["id"] for _ in range(3)]
        long.play_out(0)
        eventually(lambda: len(api.operate("/games", status="live").json()["games"]) == 1)
        api.table(OPEN, OPEN)
        ids = live.id, long.id, *short
        assert [api.get(f"/games/{each}").status_code for each in ids] == [200, 200, 404, 404, 200]
    assert Limits().stored_games is None


def test_one_address_holds_only_its_share_even_after_a_restart(tmp_path):
    limits = {"tables_per_address": 2, "streams_per_address": 1}
    hog, same_network, other = map(sent_from, ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"))
    with served(tmp_path, limits, fsync=True) as api, ThreadPoolExecutor(6) as threads:
        replies = threads.map(lambda _: api.ask_for_table(OPEN, HOUSE, headers=hog, max_turns=1), range(6))
        replies = sorted(replies, key=refusal)
        assert list(map(refusal, replies)) == [(201, None)] * 2 + [(429, "too_many_tables")] * 4
    with served(tmp_path, limits) as api:
        table = Table(api, replies[0].json())
        assert [api.ask_for_table(OPEN, OPEN, headers=each).status_code for each in (same_network, other)] == [429, 201]
        with table.stream(headers=hog), table.stream(headers=other):
            assert refusal(api.get(f"/games/{table.id}/events", headers=hog)) == (429, "too_many_streams")
        table.play_out(0)
        assert api.ask_for_table(OPEN, OPEN, headers=hog).status_code == 201


def test_one_address_seats_only_its_share_of_the_agents(tmp_path):
    with served(tmp_path, {"agent_seats_per_address": 1}, agents=("idler=sleep 90",)) as api:
        seats, senders = (
            (OPEN, {"kind": "policy", "name": "idler"}),
            map(sent_from, ("192.0.2.1", "192.0.2.1", "192.0.2.2")),
        )
        assert [api.ask_for_table(*seats, headers=each).status_code for each in senders] == [201, 429, 201]
        assert refusal(api.post("/bots/idler/choose", json={"view": {}})) == (422, "bad_player")


def test_clients_take_turns_at_a_lock():
    async def take_turns():
        async def hold(client):
            async with lock.held_by(client):
                order.append(client)
                await asyncio.sleep(0)

        lock, order = TurnLock(), []
        await asyncio.gather(*map(hold, "aaaabb"))
        return "".join(order)

    assert asyncio.run(take_turns()) == "ababaa"
