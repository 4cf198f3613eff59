"""Times `catanbot serve` from a client: `python -m tests.benchmarks.server [latency crowd thinking uploads]`.

Each part starts the command on loopback, and times it by the wall clock from Python's own HTTP client.
"""

import json
import statistics
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from urllib.parse import urlsplit

import psutil

from catanbot import Bot, Game, Record, View, player
from tests.benchmarks.timing import print_machine, timed

OPEN, HOUSE = {"kind": "open"}, {"kind": "policy", "name": "house"}
DECISIONS, CLIENTS, UPLOADS, THINKING_SECONDS = 2000, 32, 5000, 10
# Near the limit on a score's steps, so that it runs through its whole budget.
SLOW_BOT = "sum(a in corners, b in corners: round(a.open + b.building * game.bank.total))"


class Client(HTTPConnection):
    """Keeps the seconds that each route took, from sending the request to having its whole reply."""

    def __init__(self, address):
        super().__init__(address)
        self.seconds = defaultdict(list)

    def call(self, path, body=None, token=None):
        headers = {"Content-Type": "application/json"} if body else {}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        content, start = body and json.dumps(body).encode(), perf_counter()
        self.request("POST" if body else "GET", f"/api/{path}", content, headers)
        reply = self.getresponse()
        text = reply.read()
        self.seconds[path.rpartition("/")[2]].append(perf_counter() - start)
        if reply.status >= 300:
            raise RuntimeError(f"{path}: {reply.status} {text}")
        return json.loads(text)


@contextmanager
def server(*flags):
    """Its address and its process."""
    command = [sys.executable, "-m", "catanbot", "serve", "--port", "0", "--json", *flags, "--data"]
    with TemporaryDirectory() as data, psutil.Popen([*command, data], stdout=subprocess.PIPE) as process:
        try:
            yield urlsplit(json.loads(process.stdout.readline())["url"]).netloc, process
        finally:
            process.terminate()


def print_times(rows, yardstick):
    print(f"  {'':34}{'requests':>9}{'median ms':>11}{'99th %':>9}{'ratio':>7}")
    for name, seconds in rows.items():
        median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=100)[98]
        ratio = median / statistics.median(rows[yardstick])
        print(f"  {name:34}{len(seconds):9,}{1e3 * median:11.3f}{1e3 * slow:9.3f}{ratio:7.2f}")


def latency():
    print("\nOne client in all four seats. The routes are called in turn, so that all meet the same machine.")
    house = player("house")
    with server() as (address, _), closing(Client(address)) as client:
        while len(client.seconds["intent"]) < DECISIONS:
            game, seat = client.call("games", {"seats": [OPEN] * 4}), 0
            path = f"games/{game['id']}"
            while seat is not None:
                token = game["tokens"][seat]
                view = View.from_json(json.dumps(client.call(f"{path}/pending?view=true", token=token)["view"]))
                intent = {"ply": view.ply, "index": house.choose(view)}
                client.call(path)  # on a busy machine, whichever request follows the client's own work is slow
                for route, body in (("pending", None), ("view", None), ("intent", intent)):
                    client.call("health")
                    client.call(f"{path}/{route}", body, token)
                seat = client.call(path)["to_act"]
    rows = {name: client.seconds[name] for name in ("health", "pending", "intent", "view", "pending?view=true")}
    rows["a decision: that, and intent"] = list(map(sum, zip(rows["pending?view=true"], rows["intent"], strict=True)))
    print_times(rows, "health")


def crowd():
    print(f"\n{CLIENTS} clients at once, each playing a whole game against house, house and starter.")

    def play(address):
        with closing(Client(address)) as client:
            game = client.call("games", {"seats": [OPEN, HOUSE, HOUSE, {"kind": "policy", "name": "starter"}]})
            path, token, house = f"games/{game['id']}", game["tokens"][0], player("house")
            while (pending := client.call(f"{path}/pending?wait=30&view=true", token=token))["status"] == "live":
                if pending["decision"]:
                    index = house.choose(View.from_json(json.dumps(pending["view"])))
                    client.call(f"{path}/intent", {"ply": pending["ply"], "index": index}, token)
            return client.call(f"{path}/record"), client.seconds["intent"]

    with server() as (address, _), ThreadPoolExecutor(CLIENTS) as threads:
        start = perf_counter()
        records, intents = zip(*threads.map(play, [address] * CLIENTS), strict=True)  # any error is raised here
        seconds = perf_counter() - start
    results = [Record.from_json(json.dumps(record)).result for record in records]
    moves = sum(result.plies for result in results)
    print(f"  {sum(result.over for result in results)} finished and replayed with no error, in {seconds:.1f} s")
    print(f"  {moves:,} moves, {moves / seconds:,.0f} a second; {sum(map(len, intents)):,} of them were intents")


def thinking():
    print("\nview, every 5 ms, alone and while a slow bot plays at depth 4 with think_longer.")
    seconds, first = timed(Bot(SLOW_BOT, depth=4, think_longer=True).decide, Game(6, 0).view(0))
    print(f"  its first decision takes {first.steps:,} steps, and {seconds:.2f} s of CPU")
    with server("--workers", "1") as (address, process), closing(Client(address)) as client:
        table = client.call("games", {"seats": [OPEN, OPEN]})
        bot_hash = client.call("bots", {"text": SLOW_BOT})["hash"]
        bot = {"kind": "bot", "hash": bot_hash, "depth": 4, "think_longer": True}

        def views(seconds):
            deadline = perf_counter() + seconds
            while perf_counter() < deadline:
                client.call(f"games/{table['id']}/view", token=table["tokens"][0])
                sleep(0.005)
            return client.seconds.pop("view")

        def workers_seconds():
            return sum(sum(child.cpu_times()[:2]) for child in process.children())

        alone = views(THINKING_SECONDS / 3)
        games = [client.call("games", {"seats": [bot] * 6, "seed": seed})["id"] for seed in range(2)]
        views(2)  # while the worker starts
        before = workers_seconds()
        beside = views(THINKING_SECONDS)
        busy = (workers_seconds() - before) / THINKING_SECONDS
        assert all(client.call(f"games/{game}")["status"] == "live" for game in games)
    print_times({"alone": alone, "while it thinks": beside}, "alone")
    print(f"  the worker used {busy:.0%} of a core, and the slowest view took {1e3 * max(beside):.1f} ms")


def uploads():
    print(f"\nResident memory in MB over {UPLOADS:,} distinct uploads, each of them read back.")
    print(f"  {'uploads':>8}{'server':>9}{'workers':>9}")
    with server("--max-uploads-a-minute", "0") as (address, process), closing(Client(address)) as client:
        for count in range(1, UPLOADS + 1):
            bot = client.call("bots", {"text": f"score: {count} * victory_points + 120 * cards_per_roll"})
            client.call(f"bots/{bot['hash']}")
            if count == 100 or count % 1000 == 0:
                workers = sum(child.memory_info().rss for child in process.children())
                print(f"  {count:8,}{process.memory_info().rss / 1e6:9.1f}{workers / 1e6:9.1f}", flush=True)
    print(f"  an upload took a median of {1e3 * statistics.median(client.seconds['bots']):.1f} ms")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (latency, crowd, thinking, uploads)}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"There is no part {min(unknown)}; they are {', '.join(parts)}")
    print_machine()
    for name in sys.argv[1:] or parts:
        parts[name]()
