"""Real servers on loopback, in a thread or as the command, and a client for them."""

import json
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
import pytest
import uvicorn

from catanbot import View, player
from catanbot.hosting.server import Config, Limits, create_app

OPEN, HOUSE = {"kind": "open"}, {"kind": "policy", "name": "house"}
SMALL_BOT = "score: 100 * victory_points + 120 * cards_per_roll + 20 * hand_build_progress"
ROOT = Path(__file__).parents[4]
TIMEOUT = 90  # seconds; reached only when something hangs


def eventually(holds):
    deadline = time.monotonic() + TIMEOUT
    while not (result := holds()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.01)
    return result


def refusal(reply):
    return reply.status_code, reply.json().get("code")


def raw_request(api, request):
    connection = socket.create_connection((api.base_url.host, api.base_url.port), timeout=TIMEOUT)
    connection.sendall(request.encode())
    return connection


def require(*programs):
    for program in programs:
        if shutil.which(program) is None:
            pytest.skip(f"{program} is not installed")


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Api(httpx.Client):
    def __init__(self, url):
        super().__init__(base_url=f"{url}/api", timeout=TIMEOUT, trust_env=False, verify=False)
        self.url = url

    def upload(self, text):
        return self.post("/bots", json={"text": text}).raise_for_status().json()["hash"]

    def ask_for_table(self, *seats, **settings):
        return self.post("/games", json={"seats": seats, **settings})

    def table(self, *seats, **settings):
        return Table(self, self.ask_for_table(*seats, **settings).raise_for_status().json())


class Table:
    """A client for one game. In each method, `seat` picks the token to send, and None sends no token."""

    def __init__(self, api, opened):
        self.api, self.opened, self.id, self.tokens = api, opened, opened["id"], opened["tokens"]

    def inside(self):
        """The server's own `Table` object, if the server runs in this process."""
        return self.api.app.state.service.lobby._live[self.id]

    def headers(self, seat):
        return {} if seat is None else {"Authorization": f"Bearer {self.tokens[seat]}"}

    def get(self, route, seat=None, **query):
        return self.api.get(f"/games/{self.id}/{route}".rstrip("/"), headers=self.headers(seat), params=query)

    def read(self, route="", seat=None, **query):
        return self.get(route, seat, **query).raise_for_status().json()

    def submit_move(self, seat, /, **intent):
        return self.api.post(f"/games/{self.id}/intent", headers=self.headers(seat), json=intent)

    def view(self, seat):
        return View.from_json(self.get("view", seat).raise_for_status().content)

    def move(self, seat):
        """Wait for the seat's decision and answer as the house would. False if the game has ended instead."""
        pending = self.read("pending", seat, wait=60, view=True)
        if pending["decision"] is not None:
            view = View.from_json(json.dumps(pending["view"]))
            self.submit_move(seat, ply=view.ply, index=player("house").choose(view)).raise_for_status()
        return pending["status"] == "live"

    def play_out(self, seat):
        while self.move(seat):
            pass

    @contextmanager
    def stream(self, seat=None, headers=(), **query):
        headers = self.headers(seat) | dict(headers)
        with self.api.stream("GET", f"/games/{self.id}/events", headers=headers, params=query) as reply:
            yield _messages(reply.raise_for_status().iter_lines())

    def ending(self):
        """Wait for the end, and give the summary."""
        with self.stream(since=10**9) as messages:
            return list(messages)[-1]["data"]


def _messages(lines):
    message = {}
    for line in lines:
        if line:
            field, _, value = line.partition(": ")
            message[field] = json.loads(value) if field in ("data", "id") else value
        else:
            yield message
            message = {}


def configured(data, limits=(), **settings):
    limits = Limits(**{"uploads_a_minute": 0, "games_a_minute": 0, **dict(limits)})
    return Config(**{"data": data, "beat": 0, "workers": 1, "limits": limits, **settings})


@contextmanager
def in_thread(app):
    server = uvicorn.Server(
        uvicorn.Config(app, log_config=None, http="h11", ws="none", lifespan="on", timeout_graceful_shutdown=5)
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            eventually(lambda: server.started or not thread.is_alive())
            assert server.started
            with Api(url) as api:
                api.app = app
                yield api
        finally:
            server.should_exit = True
            thread.join()


def served(data, limits=(), **settings):
    return in_thread(create_app(configured(data, limits, **settings)))


@contextmanager
def as_command(data, *flags, log=None):
    """Runs `catanbot serve`, and yields a client whose `process` is the server."""
    command = [sys.executable, "-m", "catanbot", "serve", "--port", "0", "--json", "--data", data, *map(str, flags)]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=log, cwd=ROOT) as process:
        try:
            with Api(json.loads(process.stdout.readline())["url"]) as api:
                api.process = process
                yield api
        finally:
            if process.poll() is None:
                process.terminate()
