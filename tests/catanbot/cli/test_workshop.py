"""`catanbot workshop`."""

import json
import os
import signal
import subprocess
import sys

import httpx
import pytest

from catanbot.hosting.workshop.auth import KEY_HEADER
from tests.catanbot.hosting.server.serving import TIMEOUT, eventually
from tests.support.cli import run


@pytest.mark.slow
def test_it_opens_the_browser_with_a_key_that_works_once_and_closes_on_ctrl_c(tmp_path):
    browser, visited = tmp_path / "browser", tmp_path / "visited"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{visited}"\n')
    browser.chmod(0o700)
    flags = ["--port", "0", "--data", tmp_path / "data", "--allow-host", "Laptop.test", "--json"]
    command = [sys.executable, "-m", "catanbot", "workshop", *flags]
    environment = os.environ | {"BROWSER": str(browser)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment) as process:
        try:
            links = json.loads(process.stdout.readline())
            origin, key = links["url"].split("/#/key/")
            assert origin.startswith("http://127.0.0.1:")
            assert links["shared_urls"] == [links["url"].replace("127.0.0.1", "laptop.test")]
            link = eventually(lambda: visited.exists() and visited.read_text().strip())
            once = link.removeprefix(f"{origin}/#/launch/")
            assert key not in link
            with httpx.Client(base_url=origin, trust_env=False, timeout=TIMEOUT) as client:
                assert client.get("/workshop/bots", headers={KEY_HEADER: once}).status_code == 403
                tries = [client.post("/launch", json={"key": each}).json() for each in ("wrong", once, once)]
            assert [each.get("key") for each in tries] == [None, key, None]
            headers = {KEY_HEADER: key, "Host": "laptop.test"}
            assert httpx.get(f"{origin}/workshop/bots", headers=headers, trust_env=False, timeout=TIMEOUT).json() == []
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.wait(TIMEOUT), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (["--host", "0.0.0.0"], "--allow-host 192.168.1.20"),
        (["--allow-host", "http://laptop.test:8642"], "with no http:// or port"),
        (["--allow-host", "*"], "is not a name or an address"),
    ],
)
def test_wrong_usage_says_what_to_give(tmp_path, monkeypatch, flags, advice):
    monkeypatch.setattr("catanbot.hosting.server.run.listen", lambda *_, **__: pytest.fail("it listened"))
    assert advice in run("workshop", "--data", tmp_path, *flags, status=2).stderr


@pytest.mark.slow
def test_unreadable_saved_bots_stop_it_and_are_left_alone(tmp_path):
    (tmp_path / "workshop.sqlite").write_text("score: 1\n" * 50)
    command = [sys.executable, "-m", "catanbot", "workshop", "--port", "0", "--no-browser", "--data", tmp_path]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT)
    complaint = f"{tmp_path / 'workshop.sqlite'}: it is not a catanbot workshop's file, and is left as it is\n"
    assert (ended.returncode, ended.stderr) == (1, complaint)


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "segno", None)
    advice = "catanbot: the workshop needs segno: pip install -e '.[server]' in a checkout\n"
    assert run("workshop", status=1).stderr == advice
