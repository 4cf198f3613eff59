from itertools import islice

from tests.catanbot.hosting.server.serving import HOUSE, OPEN


def test_a_seat_is_sent_each_move_and_told_when_it_is_asked(api):
    table = api.table(OPEN, HOUSE, HOUSE, max_turns=12)
    moves = []
    with table.stream(0) as messages:
        for message in messages:
            if message["event"] == "pending":
                assert "id" not in message
                table.move(0)
            elif message["event"] == "move":
                assert message["id"] == len(moves)
                moves.append(message["data"])
    assert moves == table.read("log", 0)["events"]
    assert message == {"event": "end", "data": table.read()}


def test_a_stream_resumes_after_any_id(api):
    table = api.table(HOUSE, HOUSE, HOUSE, HOUSE, seed=3, max_turns=30)
    table.ending()
    events = table.read("log")["events"]
    # The answers to an offer are shown together, which makes the middle of them the awkward place to stop.
    first_answer = next(event["ply"] for event in events if event["move"]["move"] in ("accept", "decline"))
    for last_id in (0, first_answer - 1, first_answer, first_answer + 1, len(events) - 1):
        with table.stream(headers={"Last-Event-ID": str(last_id)}, since=0) as messages:
            *moves, end = messages
        assert [move["data"] for move in moves] == events[last_id + 1 :]
        assert end["event"] == "end"
        assert table.read("log", since=last_id + 1) == {
            "status": "finished",
            "events": events[last_id + 1 :],
            "next": len(events),
        }


def test_a_quiet_stream_sends_heartbeats(api, monkeypatch):
    monkeypatch.setattr("catanbot.hosting.server.api.routes.streams.HEARTBEAT_INTERVAL", 0.01)
    with api.table(OPEN, OPEN).stream() as messages:
        assert list(islice(messages, 2)) == [{"": "still here"}] * 2


def test_an_empty_last_event_id_is_none(api):
    table = api.table(HOUSE, HOUSE, max_turns=1)
    with table.stream(headers={"Last-Event-ID": ""}, since=3) as messages:
        assert next(messages)["id"] == 3
    assert api.get(f"/games/{table.id}/events", headers={"Last-Event-ID": "x"}).status_code == 400
