from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

import catanbot
from catanbot.game_loop import play_game
from catanbot_runtime.rng import derive_seed
from tests.catanbot.hosting.server.serving import HOUSE, OPEN, SMALL_BOT, eventually, refusal, served


@pytest.mark.slow
def test_a_table_of_bots_plays_the_game_that_they_play_in_process(api):
    uploaded = {"kind": "bot", "hash": api.upload(SMALL_BOT), "depth": 2, "label": "<b>mine</b>"}
    table = api.table(uploaded, HOUSE, {"kind": "policy", "name": "starter"}, seed="5", target=5)
    seeds = [derive_seed(5, "player", seat) for seat in range(3)]
    players = [catanbot.Bot(SMALL_BOT, seeds[0], depth=2), *map(catanbot.player, ("house", "starter"), seeds[1:])]
    game = catanbot.Game(3, 5, target=5)
    play_game(game, players)

    result = table.ending()["result"]
    record = catanbot.Record.from_json(table.get("record").content)
    assert replace(record, seating=None) == game.record(["<b>mine</b>", "house", "starter"])
    assert [(each.player, each.hash, each.settings, int(each.seed)) for each in record.seating] == [
        (None, uploaded["hash"], "depth=2", seeds[0]),
        ("house", None, "", seeds[1]),
        ("starter", players[2].compiled.hash, "depth=1", seeds[2]),
    ]
    assert result == {"winner": game.winner, "points": list(record.result.points), "forfeits": [], "seed": "5"}


@pytest.mark.slow
def test_an_open_seat_plays_to_the_end_and_the_game_replays(api):
    table = api.table(HOUSE, OPEN, HOUSE, HOUSE, HOUSE, max_turns=15)
    table.play_out(1)
    record = catanbot.Record.from_json(table.get("record").content)
    assert record.replay().view(1) == table.view(1)
    assert catanbot.View.from_json(table.get("view", 1, ply=30).content) == record.replay(30).view(1)
    assert table.read("pending", 1)["status"] == "finished"
    assert refusal(table.submit_move(1, ply=record.result.plies, index=0)) == (409, "game_over")
    assert refusal(table.get("hint", 1)) == (409, "game_over")
    assert refusal(table.get("state", ply=record.result.plies + 1)) == (404, "not_found")


@pytest.mark.parametrize(
    ("seat", "intent", "expected"),
    [
        (0, {"ply": 0, "index": 0}, (409, "stale")),
        (0, {"ply": 2, "index": 0}, (409, "stale")),
        (1, {"ply": 1, "index": 0}, (409, "out_of_turn")),
        (0, {"ply": 1, "index": 3}, (422, "illegal")),
        (0, {"ply": 1, "index": -1}, (422, "illegal")),
        (0, {"ply": 1, "offer": {"give": {"ore": 1}, "get": {"wool": 1}}}, (422, "illegal")),
        (0, {"ply": 1, "index": "0"}, (400, "bad_request")),
        (0, {"ply": 1, "index": True}, (400, "bad_request")),
        (0, {"ply": 1, "index": 0, "offer": {"give": {}, "get": {}}}, (400, "bad_request")),
        (0, {"ply": 1, "index": 0, "seat": 1}, (400, "bad_request")),
        (0, {"ply": 1}, (400, "bad_request")),
        (0, {"index": 0}, (400, "bad_request")),
        (None, {"ply": 1, "index": 0}, (401, "no_token")),
    ],
)
def test_a_refused_intent_changes_nothing(api, seat, intent, expected):
    table = api.table(OPEN, OPEN)
    assert table.submit_move(0, ply=0, index=0).json() == {"status": "live", "ply": 1}
    before = table.view(0), table.read("log")
    assert refusal(table.submit_move(seat, **intent)) == expected
    assert (table.view(0), table.read("log")) == before


def test_of_racing_intents_one_is_played(api):
    table = api.table(OPEN, OPEN)
    with ThreadPoolExecutor(8) as threads:
        statuses = sorted(threads.map(lambda index: table.submit_move(0, ply=0, index=index).status_code, range(8)))
    assert (statuses, table.read()["ply"]) == ([200] + [409] * 7, 1)


def test_a_free_offer(api):
    table = api.table(OPEN, OPEN, seed=1)
    while not ((view := table.view(0)).rolled and view.decision and view.decision.kind == "turn"):
        table.move(view.to_act)
    held, lacking = next(iter(view.hand)), next(name for name in view.bank if name not in view.hand)
    offer = {"give": {held: 1}, "get": {lacking: 3}}
    assert table.submit_move(0, ply=view.ply, offer=offer).status_code == 200
    assert table.read("state")["offer"] == {"move": "offer", **offer}
    assert table.read("pending", 1)["decision"]["kind"] == "answer"


@pytest.mark.slow
def test_the_hint_is_that_of_catanbot_hint(api):
    table = api.table(OPEN, OPEN)
    view = table.view(0)
    hint = table.read("hint", 0)
    assert (hint["ply"], hint["index"]) == (0, catanbot.hint(view))
    assert hint["text"] == str(view.decision.options[hint["index"]])
    assert refusal(table.get("hint", 1)) == (409, "out_of_turn")


def test_a_long_poll_is_held_until_the_seat_is_asked(api):
    table = api.table(OPEN, OPEN)
    assert table.read("pending", 1, wait=0.01)["decision"] is None
    with ThreadPoolExecutor(1) as thread:
        poll = thread.submit(table.read, "pending", 1, wait=60)
        eventually(lambda: table.inside()._polls[1])
        table.move(0)
        assert not poll.done()
        table.move(0)
        assert (poll.result()["ply"], poll.result()["decision"]["kind"]) == (2, "settle")


@pytest.mark.slow
def test_the_house_answers_for_an_absent_player_who_can_come_back(api, monkeypatch):
    table = api.table(OPEN, OPEN, seat_timeout=0.05, target=20)
    eventually(lambda: table.read()["away"] == [0, 1])
    # From here on only a seat that is away times out, so that coming back does not race the clock.
    monkeypatch.setattr("catanbot.hosting.server.games.table.AWAY_TIMEOUT", 0.05)
    table.inside().setup = replace(table.inside().setup, seat_timeout=3600)
    assert 60 < table.read("pending", 0, wait=60)["seconds_left"] <= 3600
    eventually(lambda: table.submit_move(0, ply=table.read("pending", 0, wait=60)["ply"], index=0).status_code == 200)
    assert table.read()["away"] == [1]
    assert refusal(table.submit_move(0, ply=0, index=0)) == (409, "stale")


@pytest.mark.slow
def test_a_seat_that_is_away_gets_a_short_timeout(tmp_path, monkeypatch):
    monkeypatch.setattr("catanbot.hosting.server.games.table.AWAY_TIMEOUT", 0)
    with served(tmp_path, seat_timeout=0.3) as api:
        summary = api.table(OPEN, HOUSE, target=20, max_turns=300).ending()  # else it would take minutes
    assert (summary["status"], summary["away"], summary["result"]["forfeits"]) == ("finished", [0], [])


def test_think_longer_is_refused_beside_two_open_seats(api):
    long_thinker = {"kind": "bot", "hash": api.upload(SMALL_BOT), "think_longer": True}
    assert api.ask_for_table(OPEN, HOUSE, long_thinker).status_code == 201
    reply = api.ask_for_table(OPEN, OPEN, long_thinker)
    assert refusal(reply) == (422, "bad_table")
    assert "seats[2]: think_longer" in reply.json()["message"]


def test_an_unknown_hash_cannot_be_seated(api):
    assert refusal(api.ask_for_table({"kind": "bot", "hash": "0" * 64}, HOUSE)) == (422, "bad_table")


def test_the_smallest_beat(api):
    assert api.table(HOUSE, HOUSE, beat=5e-324, max_turns=1).ending()["status"] == "finished"


def test_a_table_is_attended_once_a_seats_token_is_seen(api):
    table = api.table(OPEN, HOUSE)
    table.read("log")
    assert not table.inside().is_attended()
    table.read("log", 0)
    assert table.inside().is_attended()
