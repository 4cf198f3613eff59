"""The app with extra routes, mounted in another app, and run as `catanbot serve`."""

import socket
import subprocess
import sys

import pytest
from litestar import Litestar, asgi, get
from litestar.types import Receive, Scope, Send

from catanbot.hosting.server import create_app
from catanbot.hosting.server.api.request import ApiRequest
from tests.catanbot.hosting.server.serving import HOUSE, OPEN, Api, configured, in_thread, refusal, served
from tests.support.cli import run


def test_further_routes_reach_the_service_and_share_its_refusals(tmp_path):
    @get("/api/private/{game_id:str}")
    async def peek(request: ApiRequest) -> int:
        return (await request.table(request.path_params["game_id"])).game.seats

    @get("/api/broken")
    async def broken() -> None:
        raise RuntimeError("a secret")

    with in_thread(create_app(configured(tmp_path), routes=[peek, broken])) as api:
        assert api.get(f"/private/{api.table(OPEN, OPEN, OPEN).id}").json() == 3
        assert refusal(api.get("/private/none")) == (404, "not_found")
        reply = api.get("/broken")
        assert refusal(reply) == (500, "internal")
        assert "secret" not in reply.text


@pytest.mark.parametrize("with_lifespan", [True, False])
@pytest.mark.slow
def test_mounted_in_another_app(tmp_path, with_lifespan):
    catan = create_app(configured(tmp_path))

    @asgi("/catan", is_mount=True, copy_scope=True)
    async def mount(scope: Scope, receive: Receive, send: Send) -> None:
        await catan(scope, receive, send)

    site = Litestar([mount], lifespan=[catan.lifespan()] if with_lifespan else [], logging_config=None)
    with in_thread(site) as outer, Api(f"{outer.url}/catan") as api:
        if with_lifespan:
            assert api.table(HOUSE, HOUSE, max_turns=2).ending()["status"] == "finished"
        else:
            assert refusal(api.get("/health")) == (503, "unavailable")


@pytest.mark.slow
def test_workers_and_the_command_line_load_no_web_framework():
    code = (
        "import sys, catanbot.cli, catanbot.hosting.server.work.jobs; print({'litestar', 'uvicorn'} & {*sys.modules})"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "litestar", None)
    advice = "catanbot: the server needs litestar: pip install -e '.[server]' in a checkout\n"
    assert run("serve", status=1).stderr == advice
    with pytest.raises(ImportError, match=r"\.\[server\]"):
        from catanbot.hosting.server import create_app  # noqa: F401


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--policy", "hose"], "did you mean 'house'"),
        (["--policy", "random", "--default-policy", "house"], "not on offer"),
        (["--seat-timeout", "0"], "seat_timeout must be above 0"),
        (["--beat", "nan"], "beat must be 0 or more"),
        (["--allow-host", "https://catan.test"], "with no http:// or port"),
        (["--agent", "mine"], "NAME=COMMAND"),
    ],
)
def test_wrong_usage(flags, complaint):
    assert complaint in run("serve", *flags, status=2).stderr


@pytest.mark.slow
def test_a_taken_port_or_folder_is_reported_plainly(tmp_path):
    def start(port):
        command = [sys.executable, "-m", "catanbot", "serve", "--port", str(port), "--data", tmp_path]
        return subprocess.Popen(command, stderr=subprocess.PIPE, text=True)

    with socket.create_server(("127.0.0.1", 0)) as taken, served(tmp_path):
        port = taken.getsockname()[1]
        with start(port) as first, start(0) as second:
            assert first.stderr.read() == f"catanbot: cannot listen on 127.0.0.1 port {port}: address already in use\n"
            assert second.stderr.read() == f"{tmp_path}: another server is using it\n"
    assert (first.returncode, second.returncode) == (1, 1)
