"""No response to a seat or a spectator depends on what it may not know."""

import json
from itertools import takewhile

import pytest
from msgspec.structs import replace

import catanbot
from catanbot.hosting.server.games.pacing import Pacer
from catanbot_runtime.model import moves
from catanbot_runtime.model.turn_state import Decision
from tests.catanbot.hosting.server.serving import HOUSE, OPEN, refusal, served

SEAT_ROUTES = ("view", "pending", "hint")
READ_ROUTES = ("", "state", "log", "record", *SEAT_ROUTES)


def all_responses(table, seat):
    """The responses of every route about a game, errors included."""
    ply = table.read()["ply"]
    replies = [table.get(route, seat, view=True) for route in READ_ROUTES]
    replies += [table.submit_move(seat, ply=ply - 1, index=0), table.submit_move(seat, ply=ply, index=999)]
    for resource in ("lumber", "brick", "wool", "grain"):
        replies.append(table.submit_move(seat, ply=ply, offer={"give": {resource: 19}, "get": {"ore": 1}}))
    with table.stream(seat, since=max(0, ply - 40)) as messages:
        streamed = list(takewhile(lambda message: "event" in message, messages))  # up to the first heartbeat
    return [(reply.status_code, reply.headers["content-length"], reply.text) for reply in replies], streamed


def with_other_secrets(game, observer, seed):
    """A game that looks the same to `observer`, but has other hidden cards, hidden answers, draws and future dice."""
    twins = map(game.view(observer).deal, range(seed, seed + 100))
    twin = next(twin for twin in twins if twin._state.hands != game._state.hands)
    twin._start, twin._history = None, []
    sealed_from = len(game.events(None))
    for ply, (seat, move, outcome) in enumerate(game._history):
        if ply >= sealed_from:
            move = moves.Decline() if move == moves.Accept() else moves.Accept()
        elif isinstance(outcome, int) and observer not in (seat, getattr(move, "victim", None)):
            outcome = (outcome + 1) % 5
        twin._history.append((seat, move, outcome))
    return twin


@pytest.mark.slow
def test_no_route_tells_a_game_from_one_with_other_secrets(api, monkeypatch):
    monkeypatch.setattr("catanbot.hosting.server.api.routes.streams.HEARTBEAT_INTERVAL", 0.001)
    table = api.table(OPEN, OPEN, OPEN, OPEN, seed=13)
    inside, house = table.inside(), catanbot.player("house")
    game, setup = inside.game, inside.setup
    situations = {
        "an answer is sealed": lambda view: view.decision.kind == "answer" and view.seat != (view.current + 1) % 4,
        "a roll is to come": lambda view: view.seat == 0 and not view.rolled,
        "seat 0 may trade": lambda view: view.seat == 0 and view.rolled and view.decision.kind == "turn",
        "a rival robs": lambda view: view.seat == 2 and view.decision.kind == "robber",
    }
    while situations:
        view = game.view(game.to_act)
        uncounted = all(any(game._state.unknown[observer]) for observer in (0, 1))
        has_secrets = uncounted and sum(seat.dev.total for seat in view.seats[1:]) > 1
        if situation := next((name for name, is_now in situations.items() if has_secrets and is_now(view)), None):
            del situations[situation]
            for viewer, observer in ((0, 0), (None, 1), (None, 0)):
                responses = all_responses(table, viewer)
                assert 'seed"' not in json.dumps(responses).replace("\\", "")
                inside.game, inside.setup = with_other_secrets(game, observer, view.ply), replace(setup, seed="14")
                assert inside.game._state.hands != game._state.hands
                assert all_responses(table, viewer) == responses, situation
                inside.game, inside.setup = game, setup
        table.submit_move(view.seat, ply=view.ply, index=house.choose(view)).raise_for_status()
        game = inside.game

    for ply in (0, game.ply // 2, game.ply):
        seats = table.read("state", ply=ply)["seats"]
        assert [(seat["hand"], seat["dev"]) for seat in seats] == [(None, None)] * 4
        assert catanbot.View.from_json(table.get("view", 0, ply=ply).content) == game.record().replay(ply).view(0)
    assert refusal(table.get("view", 0, ply=game.ply + 1)) == (404, "not_found")


def test_the_cards_are_shown_once_the_game_has_ended(api):
    table = api.table(HOUSE, HOUSE, HOUSE, seed=2, max_turns=20)
    table.ending()
    game = catanbot.Record.from_json(table.get("record").content).replay(50)
    for seat, shown in enumerate(table.read("state", ply=50)["seats"]):
        assert (game.view(seat).hand, game.view(seat).me.points) == (shown["hand"], shown["points"])


def test_a_token_opens_its_own_seat_and_no_other(api):
    table, other = api.table(OPEN, HOUSE, OPEN), api.table(OPEN, OPEN)
    assert table.tokens[1] is None
    assert [table.view(seat).seat for seat in (0, 2)] == [0, 2]
    assert [refusal(table.get(route)) for route in SEAT_ROUTES] == [(401, "no_token")] * 3
    for wrong in (other.tokens[0], table.tokens[0][:-1], table.inside().setup.token_digests[0], "None"):
        table.tokens[1] = wrong
        for route in (*SEAT_ROUTES, "log", "events"):
            assert refusal(table.get(route, 1)) == (401, "wrong_token")
        assert refusal(table.submit_move(1, ply=0, index=0)) == (401, "wrong_token")


def test_a_table_with_an_open_seat_takes_a_secret_seed(tmp_path):
    with served(tmp_path, limits={"idle_seconds": 0.01}) as api:
        assert refusal(api.ask_for_table(OPEN, HOUSE, seed=0)) == (403, "seed_refused")
        assert api.table(HOUSE, HOUSE, seed=0, max_turns=1).opened["seed_chosen"]
        seeds = {int(api.table(OPEN, HOUSE).ending()["result"]["seed"]) for _ in range(2)}
    assert len(seeds) == 2
    assert min(seeds) > 2**64


def test_a_table_with_an_open_seat_cannot_shorten_the_beat(tmp_path):
    with served(tmp_path, beat=0.5) as api:
        beats = [api.table(first, HOUSE, beat=beat).opened["beat"] for first in (OPEN, HOUSE) for beat in (0.25, 1)]
    assert beats == [0.5, 1, 0.25, 1]


def test_every_hosted_answer_waits_for_its_pacer(api, monkeypatch):
    paced = []
    monkeypatch.setattr(Pacer, "seconds_to_show", lambda _, view, took: paced.append(view) or 0)
    table = api.table(OPEN, HOUSE, max_turns=10)
    table.play_out(0)
    mine = [view for view in paced if view.position.board_state.board is table.view(0).position.board_state.board]
    assert [view.ply for view in mine] == [event["ply"] for event in table.read("log")["events"] if event["seat"] == 1]


@pytest.mark.parametrize(("think", "shown"), [(0.003, 0.25), (0.2, 0.25), (0.6, 0.75)])
def test_a_forced_answer_is_shown_when_a_free_one_would_be(think, shown):
    view = catanbot.Game(seed=0).view(0)
    free = replace(view, decision=Decision("answer", (moves.Accept(), moves.Decline())))
    forced = replace(view, decision=Decision("answer", (moves.Decline(),)))
    pacer = Pacer(beat=0.25)
    assert pacer.seconds_to_show(free, think) == shown
    pacer.seconds_to_show(view, 9)  # another kind of decision
    assert pacer.seconds_to_show(forced, 0.0001) == shown
