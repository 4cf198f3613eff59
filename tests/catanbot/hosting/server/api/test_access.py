"""For each route, what the opener of a table, another seat, a spectator and the operator can each learn."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile

import pytest

import catanbot
from tests.catanbot.hosting.server.serving import HOUSE, OPEN, OPERATOR, OPERATOR_TOKEN, Table, refusal, served

pytestmark = pytest.mark.slow

TEXT = "let secret_recipe = 120 * cards_per_roll; 100 * victory_points + secret_recipe # a private note"
SEED = 86_753_098_675
PEOPLE = "opener", "friend", "spectator", "operator"

# For each of PEOPLE: the status, and then each secret that the reply holds. The game is live, and the opener is to act.
OPERATOR_ONLY = "401", "401", "401"
ANYONE = "200", "200", "200", "200"
LEARNS = {
    "GET /health": ANYONE,
    "GET /bot-policies": ANYONE,
    "POST /bots": ("201", "201", "201", "201"),
    "POST /bots/{bot_hash}/choose": ANYONE,
    "POST /games": ("201", "201", "201", "201"),
    "GET /games/{game_id}": ANYONE,
    "GET /games/{game_id}/state": ANYONE,
    "GET /games/{game_id}/log": ("200 draw", "200", "200", "200"),
    "GET /games/{game_id}/events": ("200 draw", "200", "200", "200"),
    "GET /games/{game_id}/record": ("409", "409", "409", "409"),
    "GET /games/{game_id}/view": ("200 hand-0", "200 hand-1", "401", "401"),
    "GET /games/{game_id}/pending": ("200 hand-0", "200 hand-1", "401", "401"),
    "GET /games/{game_id}/hint": ("200", "409", "401", "401"),
    "POST /games/{game_id}/intent": ("422", "409", "401", "401"),
    "POST /games/{game_id}/join": ("409", "409", "409", "409"),
    "GET /metrics": (*OPERATOR_ONLY, "200 steps"),
    "GET /bots": (*OPERATOR_ONLY, "200"),
    "GET /bots/{bot_hash}": (*OPERATOR_ONLY, "200 text"),
    "GET /games": (*OPERATOR_ONLY, "200 address"),
    "DELETE /bots/{bot_hash}": (*OPERATOR_ONLY, "204"),
    "DELETE /games/{game_id}": (*OPERATOR_ONLY, "204"),
}


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def test_every_route_is_in_the_table(api):
    paths = api.get("/openapi.json").json()["paths"]
    assert {f"{method.upper()} {path.removeprefix('/api')}" for path in paths for method in paths[path]} == set(LEARNS)


def test_what_each_can_learn_from_each_route(api, monkeypatch):
    monkeypatch.setattr("catanbot.hosting.server.api.routes.streams.HEARTBEAT_INTERVAL", 0.001)
    bot = api.upload(TEXT)
    table = api.table(OPEN, OPEN, {"kind": "bot", "hash": bot}, seed=SEED, max_offers=0)
    inside, draws = table.inside(), []
    while not (
        draws and inside.to_act == 0 and 0 < inside.game.view(0).hand.total != inside.game.view(1).hand.total > 0
    ):
        seat = table.read()["to_act"]
        table.move(seat) if seat != 2 else None
        draws = [each for each in inside.game.events(0) if each.seat == 0 and each.move.move == "buy_card"]
    secrets = {
        "draw": [draws[0].to_json()],
        **{
            f"hand-{seat}": [f'"hand":{compact(json.loads(inside.game.view(seat).to_json())["hand"])}']
            for seat in range(3)
        },
        "seed": [str(SEED)],
        "text": ["secret_recipe", "private note", "cards_per_roll;"],
        "token": [*table.tokens[:2], *inside.setup.token_digests[:2], table.opened["invitations"][1], OPERATOR_TOKEN],
        "steps": ["catanbot_steps_total"],
        "address": ["127.0.0.1"],
    }
    bodies = {
        "bots": {"text": "1"},
        "choose": {"view": json.loads(catanbot.Game(2, 0).view(0).to_json()), "ranked": True},
        "games": {"seats": [OPEN, OPEN]},
        "intent": {"ply": inside.game.ply, "index": 999},
        "join": {"invitation": table.opened["invitations"][1]},
    }

    def learnt(route, headers):
        method, path = route.format(game_id=table.id, bot_hash=bot).split()
        body = bodies[path.rpartition("/")[2]] if method == "POST" else None
        with api.stream(method, path, headers=headers, json=body, params={"view": True}) as reply:
            text = "".join(takewhile(lambda line: "still here" not in line, reply.iter_lines()))
        found = [name for name, forms in secrets.items() if any(form in text for form in forms)]
        return " ".join([str(reply.status_code), *found])

    everyone = table.headers(0), table.headers(1), {}, OPERATOR
    assert {route: tuple(learnt(route, headers) for headers in everyone) for route in LEARNS} == LEARNS


def test_the_opener_gets_one_token_and_an_invitation_for_each_other_open_seat(api):
    table = api.table(HOUSE, OPEN, OPEN, HOUSE, OPEN, join=False)
    assert [seat for seat, token in enumerate(table.tokens) if token] == [1]
    assert [seat for seat, each in enumerate(table.opened["invitations"]) if each] == table.read()["invited"] == [2, 4]
    table.tokens[2] = invitation = table.opened["invitations"][2]
    assert refusal(table.get("view", 2)) == (401, "wrong_token")
    for wrong in (table.tokens[1], invitation[:-1], "", api.table(OPEN, OPEN, join=False).opened["invitations"][1]):
        assert refusal(table.join(wrong)) == (401, "wrong_invitation")


def test_an_invitation_works_once_even_in_a_race_or_after_a_restart(tmp_path):
    with served(tmp_path, fsync=True) as api, ThreadPoolExecutor(6) as threads:
        table = api.table(OPEN, OPEN, OPEN, join=False)
        _, used, unused = table.opened["invitations"]
        first, *rest = sorted(threads.map(table.join, [used] * 6), key=refusal)
        assert [each.json().keys() for each in rest] == [{"code", "message"}] * 5
        assert list(map(refusal, rest)) == [(409, "invitation_used")] * 5
    with served(tmp_path) as api:
        table = Table(api, table.opened | {"tokens": [None, first.json()["token"], used]})
        assert (table.view(1).seat, table.read()["invited"]) == (1, [2])
        assert refusal(table.get("view", 2)) == (401, "wrong_token")
        assert refusal(table.join(used)) == (409, "invitation_used")
        assert table.join(unused).json()["seat"] == 2
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("games.*"))
    assert [secret for secret in (used, unused, first.json()["token"]) if secret.encode() in stored] == []
