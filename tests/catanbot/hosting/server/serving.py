"""Real servers on loopback, in a thread or as the command, and a client for them."""

import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import psutil
import pytest
import uvicorn
from prometheus_client.parser import text_string_to_metric_families

from catanbot import View, player
from catanbot.hosting.server import Config, Limits, create_app

OPEN, HOUSE = {"kind": "open"}, {"kind": "policy", "name": "house"}
SMALL_BOT = "score: 100 * victory_points + 120 * cards_per_roll + 20 * hand_build_progress"
OPERATOR_TOKEN = "the-operators-token"
OPERATOR = {"Authorization": f"Bearer {OPERATOR_TOKEN}"}
INPUTS = Path(__file__).with_name("inputs")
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


def sent_from(address):
    """The header by which a proxy on this machine names its client."""
    return {"X-Forwarded-For": address}


def run_sql(data, statement, *values):
    with closing(sqlite3.connect(data / "games.sqlite", isolation_level=None)) as connection:
        return connection.execute(statement, values).fetchall()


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

    def operate(self, path, method="GET", **query):
        return self.request(method, path, headers=OPERATOR, params=query)

    def metrics(self):
        """Each sample's value, by its name and its labels' values."""
        families = text_string_to_metric_families(self.operate("/metrics").raise_for_status().text)
        samples = (sample for family in families for sample in family.samples)
        return Counter({" ".join([each.name, *each.labels.values()]): each.value for each in samples})

    def ask_for_table(self, *seats, headers=None, **settings):
        return self.post("/games", json={"seats": seats, **settings}, headers=headers)

    def table(self, *seats, join=True, **settings):
        """With `join`, it uses every invitation, and so has every open seat's token."""
        table = Table(self, self.ask_for_table(*seats, **settings).raise_for_status().json())
        for seat, invitation in enumerate(table.opened["invitations"]):
            if invitation and join:
                table.tokens[seat] = table.join(invitation).raise_for_status().json()["token"]
        return table


class Table:
    """A client for one game. In each method, `seat` picks the token to send, and None sends no token."""

    def __init__(self, api, opened):
        self.api, self.opened, self.id, self.tokens = api, opened, opened["id"], list(opened["tokens"])

    def inside(self):
        """The server's own `Table` object, if the server runs in this process."""
        return self.api.app.state.service.lobby._live[self.id]

    def headers(self, seat):
        return {} if seat is None else {"Authorization": f"Bearer {self.tokens[seat]}"}

    def get(self, route, seat=None, **query):
        return self.api.get(f"/games/{self.id}/{route}".rstrip("/"), headers=self.headers(seat), params=query)

    def read(self, route="", seat=None, **query):
        return self.get(route, seat, **query).raise_for_status().json()

    def join(self, invitation):
        return self.api.post(f"/games/{self.id}/join", json={"invitation": invitation})

    def forfeits(self):
        """Wait for the end, and give them as the operator sees them."""
        self.ending()
        return self.api.operate(f"/games/{self.id}").json()["result"]["forfeits"]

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
    limits = Limits(**{"uploads_a_minute": 0, "games_a_minute": 0, "tables_per_address": 0, **dict(limits)})
    quick = {"beat": 0, "workers": 1, "fsync": False}
    return Config(**{"data": data, "limits": limits, "operator_token": OPERATOR_TOKEN, **quick, **settings})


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
    environment = os.environ | {"CATANBOT_OPERATOR_TOKEN": OPERATOR_TOKEN}
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=log, cwd=ROOT, env=environment) as process:
        try:
            with Api(json.loads(process.stdout.readline())["url"]) as api:
                api.process = process
                yield api
        finally:
            if process.poll() is None:
                process.terminate()
