"""The workshop's access control: keys, hosts, origins and security headers."""

import re

import pytest

from catanbot.hosting.server import create_app
from catanbot.hosting.workshop.auth import KEY_HEADER
from catanbot.hosting.workshop.state import OneTimeKey
from tests.catanbot.hosting.server.serving import configured, refusal
from tests.catanbot.hosting.workshop.client import SHARED_HOST

GAME_ROUTES = ("", "/state", "/log", "/record", "/view", "/pending", "/intent", "/hint", "/events", "/join")


def requests_for(app):
    for route in app.routes:
        path = re.sub(r"{name:\w+}", "x.js", route.path).replace("{number:int}", "1")
        yield from ((method, re.sub("{.*?}", "x", path)) for method in route.methods - {"OPTIONS"})


@pytest.mark.parametrize("headers", [{}, {KEY_HEADER: "wrong"}, {KEY_HEADER: "é".encode()}])
def test_a_guest_reaches_the_pages_and_a_table_and_nothing_else(workshop, headers):
    replies = {request: workshop.guest.request(*request, headers=headers) for request in requests_for(workshop.api.app)}
    reached = {path for (_, path), reply in replies.items() if reply.status_code != 403}
    assert refusal(replies["DELETE", "/api/games/x"]) == (401, "no_token")
    pages = "/", "/pages/x.js", "/art/x.js", "/seat/x", "/launch"
    assert reached == {*pages, *(f"/api/games/x{route}" for route in GAME_ROUTES)}
    assert refusal(replies["POST", "/workshop/save"]) == (403, "not_owner")


@pytest.mark.parametrize("path", ["/workshop/bots/", "/workshop//bots", "/%77orkshop/bots", "/pages/%2e%2e/auth.py"])
def test_another_spelling_of_a_path_gets_a_guest_no_further(workshop, path):
    assert workshop.guest.get(path).status_code in (403, 404)


def test_serve_has_none_of_the_workshops_routes(tmp_path):
    assert {route.path.split("/")[1] for route in create_app(configured(tmp_path)).routes} == {"api"}


@pytest.mark.parametrize("host", ["localhost:1", "127.0.0.1", "[::1]:80", f"{SHARED_HOST.upper()}:8642"])
def test_it_answers_to_its_own_names(workshop, host):
    assert workshop.get("/bots", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize(
    "host", ["other.test", "localhost.other.test", "other.test@localhost", "localhost:x", "[::1", ""]
)
def test_it_answers_to_no_other_name_even_with_the_key(workshop, host):
    assert refusal(workshop.get("/bots", headers={"Host": host})) == (403, "wrong_host")
    assert refusal(workshop.guest.get("/", headers={"Host": host})) == (403, "wrong_host")


@pytest.mark.parametrize("origin", ["http://other.test", "null", "http://127.0.0.1:1", ""])
def test_another_origin_changes_nothing_even_with_the_key(workshop, origin):
    reply = workshop.post("/save", json={"name": "Planted", "text": "1"}, headers={"Origin": origin})
    assert refusal(reply) == (403, "wrong_origin")
    assert "Planted" not in [bot["name"] for bot in workshop.read("/bots")]


@pytest.mark.parametrize("path", ["/", "/pages/main.js", "/art/ore.svg", "/workshop/bots", "/api/games/x"])
def test_every_reply_carries_the_strict_policy(workshop, path):
    headers = workshop.guest.get(path).headers
    policy = dict(directive.split(" ", 1) for directive in headers["content-security-policy"].split("; "))
    assert (policy["default-src"], policy["script-src"], policy["frame-ancestors"]) == ("'none'", "'self'", "'none'")
    assert "unsafe" not in headers["content-security-policy"]
    assert "access-control-allow-origin" not in headers


def test_a_launch_key_that_no_browser_took_expires(monkeypatch):
    once = OneTimeKey()
    monkeypatch.setattr("catanbot.hosting.workshop.state.ONE_TIME_KEY_SECONDS", 0)
    assert not once.use(once.key)
