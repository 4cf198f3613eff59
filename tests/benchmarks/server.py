"""Times `catanbot serve` from a client: `python -m tests.benchmarks.server [PART...] [--before CHECKOUT]`.

Each part starts the command on loopback, and times it by the wall clock from Python's own HTTP client. `--before` names
a checkout of an earlier release, for `moves` to compare with.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from urllib.parse import urlsplit

import psutil

from catanbot import Bot, Game, Record, View, bots, player
from catanbot.engines.choice import usable_engine
from catanbot.hosting.server import Limits
from tests.benchmarks.timing import print_machine, timed

INPUTS = Path(__file__).parents[1] / "catanbot/hosting/server/inputs"
OPERATOR_TOKEN = "the-operators-token"
OPEN, HOUSE = {"kind": "open"}, {"kind": "policy", "name": "house"}
DECISIONS, CLIENTS, UPLOADS, THINKING_SECONDS = 2000, 32, 5000, 10
# Near the limit on a score's steps, so that it runs through its whole budget.
SLOW_BOT = "sum(a in corners, b in corners: round(a.open + b.building * game.bank.total))"


class Client(HTTPConnection):
    """Keeps the seconds that each route took, from sending the request to having its whole reply.

    The server takes it for the client at `sender`, as it would behind a proxy.
    """

    def __init__(self, address, sender=None):
        super().__init__(address)
        self._headers = {"X-Forwarded-For": sender} if sender else {}
        self.seconds = defaultdict(list)

    def call(self, path, body=None, token=None):
        headers = self._headers | ({"Content-Type": "application/json"} if body else {})
        if token:
            headers["Authorization"] = f"Bearer {token}"
        content, start = body if isinstance(body, bytes) else body and json.dumps(body).encode(), perf_counter()
        self.request("POST" if body else "GET", f"/api/{path}", content, headers)
        reply = self.getresponse()
        text = reply.read()
        self.seconds[path.rpartition("/")[2]].append(perf_counter() - start)
        if reply.status >= 300:
            raise RuntimeError(f"{path}: {reply.status} {text}")
        return json.loads(text)


@contextmanager
def server(*flags, data=None, checkout=None, log=None):
    """Its address and its process."""
    command = [sys.executable, "-m", "catanbot", "serve", "--port", "0", "--json", *flags, "--data"]
    environment = os.environ | {"CATANBOT_OPERATOR_TOKEN": OPERATOR_TOKEN}
    if checkout:
        environment["PYTHONPATH"] = os.pathsep.join(str(checkout / folder) for folder in (".", "compiler", "runtime"))
    with (
        nullcontext(data) if data else TemporaryDirectory() as folder,
        psutil.Popen([*command, folder], stdout=subprocess.PIPE, stderr=log, env=environment, cwd=checkout) as process,
    ):
        try:
            yield urlsplit(json.loads(process.stdout.readline())["url"]).netloc, process
        finally:
            if process.poll() is None:
                process.terminate()


def until_idle(process):
    """Waits for the workers that a server starts with, which would otherwise take the processor from what is timed."""
    before = None
    while before != (before := sum(sum(child.cpu_times()[:2]) for child in process.children())):
        sleep(0.2)


def all_tokens(call, game):
    """For a table of open seats alone."""
    joined = (call(f"games/{game['id']}/join", {"invitation": each}) for each in game["invitations"][1:])
    return [game["tokens"][0], *(each["token"] for each in joined)]


def print_times(rows, yardstick):
    print(f"  {'':34}{'requests':>9}{'median ms':>11}{'99th %':>9}{'ratio':>7}")
    for name, seconds in rows.items():
        median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=100)[98]
        ratio = median / statistics.median(rows[yardstick])
        print(f"  {name:34}{len(seconds):9,}{1e3 * median:11.3f}{1e3 * slow:9.3f}{ratio:7.2f}")


def latency():
    print("\nOne client in all four seats. The routes are called in turn, so that all meet the same machine.")
    house = player("house")
    with server() as (address, process), closing(Client(address)) as client:
        until_idle(process)
        while len(client.seconds["intent"]) < DECISIONS:
            game, seat = client.call("games", {"seats": [OPEN] * 4}), 0
            path, tokens = f"games/{game['id']}", all_tokens(client.call, game)
            while seat is not None:
                token = tokens[seat]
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
    with server("--workers", "1", "--engine", "python") as (address, process), closing(Client(address)) as client:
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
            client.call(f"bots/{bot['hash']}", token=OPERATOR_TOKEN)
            if count == 100 or count % 1000 == 0:
                workers = sum(child.memory_info().rss for child in process.children())
                print(f"  {count:8,}{process.memory_info().rss / 1e6:9.1f}{workers / 1e6:9.1f}", flush=True)
    print(f"  an upload took a median of {1e3 * statistics.median(client.seconds['bots']):.1f} ms")


def slow_tables(seconds=15):
    print("\nA person plays starter on --workers 2, beside one address's full share of tables of five slow bots.")
    print("A wait runs from the person's move to their next decision, so it may hold several of starter's moves.")
    print(f"  {'engine':8}{'the person is at':20}{'tables':>7}{'their moves':>13}{'plies':>7}{'waits':>7}", end="")
    print(f"{'median s':>10}{'longest s':>11}")
    usable_engine("native")
    for engine, person, tables in [
        ("native", "a quiet server", 0),
        ("native", "another address", Limits().tables_per_address),
        ("native", "the same address", Limits().tables_per_address - 1),
        ("python", "another address", Limits().tables_per_address),
        ("python", "the same address", Limits().tables_per_address - 1),
    ]:
        flags = "--workers", "2", "--engine", engine, "--max-games-a-minute", "0"
        with server(*flags) as (address, _), closing(Client(address, "192.0.2.1")) as hog:
            bot_hash = hog.call("bots", {"text": (INPUTS / "slow-table.bot").read_text()})["hash"]
            bot = {"kind": "bot", "hash": bot_hash, "depth": 4, "think_longer": True}
            slow = [hog.call("games", {"seats": [*[bot] * 5, OPEN], "seat_timeout": 1})["id"] for _ in range(tables)]
            with closing(Client(address, "192.0.2.1" if "same" in person else "192.0.2.2")) as client:
                waits, plies = play_starter(client, seconds if tables else seconds / 3)
            slow_moves = sum(hog.call(f"games/{game}")["ply"] for game in slow)
        print(f"  {engine:8}{person:20}{tables:7}{slow_moves:13,}{plies:7,}{len(waits):7,}", end="")
        print(f"{statistics.median(waits):10.3f}{max(waits):11.3f}", flush=True)


def play_starter(client, seconds):
    """Each wait for a decision, and the plies of all the games."""
    waits, plies, deadline, house = [], 0, perf_counter() + seconds, player("house")
    while (start := perf_counter()) < deadline:
        game = client.call("games", {"seats": [{"kind": "policy", "name": "starter"}, OPEN]})
        path, token = f"games/{game['id']}", game["tokens"][1]
        while start < deadline:
            pending = client.call(f"{path}/pending?wait=60&view=true", token=token)
            waits.append(perf_counter() - start)
            if not pending["decision"]:
                break
            intent, start = {"ply": pending["ply"], "index": house.choose(pending["view"])}, perf_counter()
            client.call(f"{path}/intent", intent, token)
        plies += client.call(path)["ply"]
    return waits, plies


def slow_uploads(count=30):
    print(f"\nvp+1 behind {count} slow uploads from one client, on a server that has just started.")
    text = (INPUTS / "slow-compile.bot").read_text()

    def upload(address, sender, text):
        with closing(Client(address, sender)) as client:
            client.call("bots", {"text": text})
            return client.seconds["bots"][0]

    with TemporaryDirectory() as data, server(data=data) as (address, _), ThreadPoolExecutor(count) as threads:
        slow = [threads.submit(upload, address, "192.0.2.1", f"{text} #{number}") for number in range(count)]
        for number, (whose, sender) in enumerate([("another client", "192.0.2.2"), ("the same client", "192.0.2.1")]):
            sleep(0.3)
            seconds = upload(address, sender, f"vp+{number + 1}")
            print(f"  from {whose}: {seconds:.2f} s, with {sum(not each.done() for each in slow)} of them unanswered")
        last = max(each.result() for each in slow)
        size = sum(path.stat().st_size for path in Path(data, "bots").rglob("*") if path.is_file())
    print(f"  the last slow one took {last:.1f} s, and the store holds {size / 1e6:.2f} MB")


def move_until(address, is_done, acknowledged, opened):
    """Plays house with no thought, and notes each move that is acknowledged. It goes on with `opened`'s last game."""
    with closing(Client(address)) as client:
        while not is_done():
            if not opened:
                opened.append(client.call("games", {"seats": [OPEN, HOUSE], "max_offers": 0, "target": 20}))
            path, token = f"games/{opened[-1]['id']}", opened[-1]["tokens"][0]
            pending = client.call(f"{path}/pending?wait=30", token=token)
            if decision := pending["decision"]:
                client.call(f"{path}/intent", {"ply": pending["ply"], "index": 0}, token)
                acknowledged[opened[-1]["id"], pending["ply"]] = decision["options"][0]
            elif pending["status"] != "live":
                opened.clear()


def moves(before=None, rounds=3, seconds=3):
    print(
        f"\n{CLIENTS} clients that do not think, each against house with no beat; medians of {rounds} rounds, in turn."
    )
    ways = {"this checkout": (None, ()), "this checkout, --no-fsync": (None, ("--no-fsync",))}
    if before:
        ways = {"before": (before, ()), "before, --fsync": (before, ("--fsync",))} | ways
    rates = defaultdict(list)
    for way, (checkout, flags) in [*ways.items()] * rounds:
        acknowledged = {}
        with server("--beat", "0", "--max-games-a-minute", "0", *flags, checkout=checkout) as (address, process):
            until_idle(process)
            start = perf_counter()
            with ThreadPoolExecutor(CLIENTS) as threads:
                play = partial(move_until, address, lambda end=start + seconds: perf_counter() > end, acknowledged)
                list(threads.map(play, [[] for _ in range(CLIENTS)]))
            took = perf_counter() - start
        plies = {game: ply + 1 for game, ply in sorted(acknowledged)}
        rates[way].append((sum(plies.values()) / took, len(acknowledged) / took))
    print(f"  {'':28}{'moves a second':>16}{'of them intents':>17}")
    for way, runs in rates.items():
        total, intents = map(statistics.median, zip(*runs, strict=True))
        print(f"  {way:28}{total:16,.0f}{intents:17,.0f}")


def kills(count=20, clients=8):
    print(f"\n{count} times kill -9, at a random moment while {clients} clients move as fast as they can.")
    acknowledged, games, flags = (
        {},
        [[] for _ in range(clients)],
        ("--beat", "0", "--max-games-a-minute", "0", "--workers", "1"),
    )

    def move_until_it_dies(address, acknowledged, opened):
        with suppress(OSError, HTTPException):
            move_until(address, lambda: False, acknowledged, opened)

    def lost(address):
        with closing(Client(address)) as client:
            logs = {game: client.call(f"games/{game}/log")["events"] for game in {game for game, _ in acknowledged}}
        stored = {(game, event["ply"]): event["move"] for game, events in logs.items() for event in events}
        return sum(stored.get(key) != move for key, move in acknowledged.items())

    with TemporaryDirectory() as data:
        missing = 0
        for _ in range(count):
            with (
                server(*flags, data=data, log=subprocess.DEVNULL) as (address, process),
                ThreadPoolExecutor(clients) as threads,
            ):
                missing, latest = missing + lost(address), {}
                players = [threads.submit(move_until_it_dies, address, latest, opened) for opened in games]
                while len(latest) < 100 and not any(each.done() for each in players):
                    sleep(0.01)
                sleep(random.uniform(0, 0.4))
                process.kill()
                for each in players:
                    each.result()
            missing += len(latest.keys() & acknowledged.keys())  # a ply that was asked twice had been lost
            acknowledged |= latest
        with server(*flags, data=data) as (address, _):
            missing += lost(address)
    print(f"  {len(acknowledged):,} moves were acknowledged, and {missing} were lost")
    if missing:
        sys.exit(1)


def choosing(games=4, clients=4):
    print(f"\nchoose, for each decision with a choice in {games} games of four. The library reads the same JSON.")
    print(f"  {'bot':10}{'asked through':30}{'decisions':>10}{'a second':>10}{'median ms':>11}{'99th %':>9}")
    usable_engine("native")
    for name in ("starter", "champion"):
        text, views = bots()[name].text, []
        for seed in range(2 * games):
            game, bot = Game(4, seed), Bot(text, engine="native")
            while not game.over:
                view = game.view(game.to_act)
                views += [view.to_json()] * (len(view.decision.options) > 1)
                game.apply(view.seat, bot.choose(view))
        # Each way gets every position once, so that none gains from a cache.
        warm_up, views = views[: len(views) // 2], views[len(views) // 2 :]
        rows = {}
        for engine in ("python", "native"):
            bot = Bot(text, engine=engine)
            rows[f"Bot.choose, {engine}"] = in_turn([lambda view, bot=bot: bot.choose(View.from_json(view))], views)
        for count in (1, clients):
            with server() as (address, _), ExitStack() as stack:
                connections = [stack.enter_context(closing(Client(address))) for _ in range(count)]
                path = f"bots/{connections[0].call('bots', {'text': text})['hash']}/choose"
                askers = [partial(ask_route, each, path) for each in connections]
                in_turn(askers, warm_up)
                rows[f"the route, {count} at a time"] = in_turn(askers, views)
        for way, (answers, seconds, total) in rows.items():
            assert answers == rows["Bot.choose, python"][0]
            median, slow = 1e3 * statistics.median(seconds), 1e3 * statistics.quantiles(seconds, n=100)[98]
            print(
                f"  {name:10}{way:30}{len(views):10,}{len(views) / total:10,.0f}{median:11.2f}{slow:9.2f}", flush=True
            )


def ask_route(client, path, view):
    return client.call(path, f'{{"view": {view}}}'.encode())["index"]


def in_turn(askers, views):
    """Shares the views between the askers. Gives the answers, the seconds of each, and the seconds of all."""
    answers, seconds, start = [None] * len(views), [], perf_counter()

    def work(first):
        for place in range(first, len(views), len(askers)):
            asked = perf_counter()
            answers[place] = askers[first](views[place])
            seconds.append(perf_counter() - asked)

    with ThreadPoolExecutor(len(askers)) as threads:
        list(threads.map(work, range(len(askers))))
    return answers, seconds, perf_counter() - start


if __name__ == "__main__":
    every_part = latency, crowd, thinking, uploads, slow_tables, slow_uploads, moves, kills, choosing
    parts = {part.__name__: part for part in every_part}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--before", type=lambda path: Path(path).resolve(), metavar="CHECKOUT")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}; they are {', '.join(parts)}")
    parts["moves"] = partial(moves, arguments.before)
    print_machine()
    for name in arguments.parts or parts:
        parts[name]()
