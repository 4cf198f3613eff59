"""The examples in docs/server.md run, and the pages name every route, flag, error code, metric and event."""

import os
import re
import subprocess
import sys

import pytest
from litestar import Litestar

import catanbot
from catanbot.hosting.server.errors import CODES
from tests.catanbot.hosting.server.serving import ROOT, require
from tests.support.cli import run

PAGE = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("server.md", "operations.md"))


def example(language, place=0):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[place]


def output_of(program, script, code, api):
    script.write_text(code)
    direct = os.environ | {"no_proxy": "127.0.0.1"}
    return subprocess.check_output([program, script, api.url], cwd=script.parent, env=direct, text=True, timeout=90)


@pytest.mark.slow
def test_the_python_client(api, tmp_path):
    assert re.fullmatch(r"winner: (0|1|None)\n", output_of(sys.executable, tmp_path / "a.py", example("python"), api))


@pytest.mark.slow
def test_the_javascript_client(api, tmp_path):
    require("node")
    assert re.fullmatch(r"winner: (0|1|null)\n", output_of("node", tmp_path / "client.mjs", example("js"), api))


def test_watching_with_curl(api, tmp_path):
    require("sh", "curl")
    stream = output_of("sh", tmp_path / "watch.sh", example("bash"), api)
    record = catanbot.Record.from_json((tmp_path / "game.json").read_bytes())
    assert re.findall(r"^event: (\w+)", stream, re.MULTILINE) == ["move"] * record.result.plies + ["end"]


@pytest.mark.slow
def test_asking_for_a_move(api, tmp_path):
    assert output_of(sys.executable, tmp_path / "a.py", example("python", 1), api) == "settlement on corner 19\n"


def test_the_embedding_example():
    names = {}
    exec(example("py"), names)
    assert isinstance(names["catan"], Litestar)


def test_every_route_flag_and_refusal_is_named(api):
    paths = api.get("/openapi.json").json()["paths"]
    routes = [re.sub(r"{\w+_", "{", path.removeprefix("/api")) for path in paths]
    flags = set(re.findall(r"--[a-z-]+", run("serve", "--help").stdout)) - {"--help"}
    codes = [f"`{code}`" for codes in CODES.values() for code in codes]
    metrics = re.findall(r"^# TYPE (catanbot_\w+)(?<!_created) ", api.operate("/metrics").text, re.MULTILINE)
    source = "".join(path.read_text("utf-8") for path in (ROOT / "catanbot/hosting/server").rglob("*.py"))
    events = [f"`{event}`" for event in re.findall(r'"event": "(\w+)"', source)]
    assert metrics
    assert events
    assert [name for name in (*routes, *flags, *codes, *metrics, *events) if name not in PAGE] == []
