"""Ordinary clients, against `catanbot serve` with its defaults."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from catanbot.hosting.server.api.gate import MAX_HEAD_BYTES
from catanbot.hosting.server.run import is_loopback
from tests.catanbot.hosting.server.serving import OPEN, TIMEOUT, raw_request, refusal, require, served

pytestmark = pytest.mark.slow


def test_javas_default_client_plays_a_whole_game(command):
    require("java")
    quick_start = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xshare:auto"]
    program = ["java", *quick_start, Path(__file__).with_name("Client.java"), command.url]
    assert re.fullmatch(r"finished, winner: \d\n", subprocess.check_output(program, text=True, timeout=TIMEOUT))
    assert command.log.read_text() == ""


def test_curl_posts_while_it_offers_http_2(command):
    require("curl")
    flags = ["-sS", "--noproxy", "*", "--http2", "-H", "Content-Type: application/json"]
    reply = subprocess.check_output(
        ["curl", *flags, "-d", json.dumps({"seats": [OPEN] * 2}), f"{command.url}/api/games"]
    )
    assert json.loads(reply)["status"] == "live"


def test_a_head_is_limited_whether_or_not_it_is_finished(command):
    # Neither bodies nor a connection's earlier requests count.
    headers = {"Content-Type": "application/json", "X": "x" * (MAX_HEAD_BYTES // 2)}
    for _ in range(3):
        body = json.dumps({"seats": [OPEN] * 2}).ljust(MAX_HEAD_BYTES + 1)
        assert command.post("/games", content=body, headers=headers).status_code == 201
    start = "GET /api/health HTTP/1.1\r\nHost: localhost\r\nX: "
    for head in (start.ljust(MAX_HEAD_BYTES + 1, "x"), start.ljust(MAX_HEAD_BYTES + 100, "x") + "\r\n\r\n"):
        with raw_request(command, head) as connection:
            assert connection.recv(12) == b"HTTP/1.1 400"


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Host": "other.test"}, "wrong_host"),
        ({"Host": "other.test", "Origin": "http://other.test"}, "wrong_host"),
        ({"Origin": "http://other.test"}, "wrong_origin"),
        ({"Origin": "http://localhost:1"}, "wrong_origin"),
        ({"Origin": "null"}, "wrong_origin"),
    ],
)
def test_a_foreign_page_cannot_use_a_server_on_loopback(command, headers, code):
    assert refusal(command.post("/bots", json={"text": "1"}, headers=headers)) == (403, code)
    assert refusal(command.get("/health", headers=headers)) == (403, code)


def test_a_proxy_may_pass_on_an_allowed_name_or_replace_it(tmp_path):
    with served(tmp_path, hosts=("Catan.test",)) as api:
        for headers in ({"Host": "catan.test"}, {"Origin": "https://catan.test"}, {"Origin": api.url}):
            assert api.get("/health", headers=headers).status_code == 200
        assert refusal(api.get("/health", headers={"Origin": "https://catan.test.other.test"})) == (403, "wrong_origin")


def test_which_addresses_count_as_loopback():
    assert [is_loopback(host) for host in ("127.0.0.1", "127.0.0.2", "::1", "0.0.0.0")] == [True, True, True, False]
