"""Times loading a stored bot, and one decision over each interface: `python -m tests.benchmarks.hosting`.

Unlike the other benchmarks these use the wall clock, since they measure waits for a disk or another process.
"""

import json
import shlex
import statistics
import subprocess
import sys
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from tempfile import TemporaryDirectory
from time import perf_counter

from catanbot import BotStore, Game
from catanbot.players.agents.player import AgentPlayer
from tests.benchmarks.server import all_tokens, server, until_idle
from tests.benchmarks.timing import print_machine
from tests.support import conformance

HEAVY = 3000  # characters
PROCESSES, GAMES, TURNS = 3, 5, 100

# The fingerprint is taken on import. It is taken again here, so that the store is charged for it.
COLD_PROCESS = """
import sys, time, catanbot
from catanbot_compiler.fingerprint import fingerprint
way, folder, bot_hash = sys.argv[1:]
text, start = sys.stdin.read(), time.perf_counter()
if way == "compile":
    catanbot.compile_bot(text)
else:
    catanbot.BotStore(folder).get(bot_hash)
loaded = time.perf_counter()
fingerprint()
print(loaded - start, time.perf_counter() - loaded)
"""

# All three interfaces play the same games, by a rule that takes no time to compute.
AGENT = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps(message), flush=True)
    elif message["type"] == "choose":
        ply, options = message["ply"], message["view"]["decision"]["options"]
        print(json.dumps({"ply": ply, "index": ply % len(options)}), flush=True)
"""


def cold(way, store, text):
    command = [sys.executable, "-c", COLD_PROCESS, way, store.path, store.put(text)]
    return tuple(map(float, subprocess.check_output(command, input=text, text=True).split()))


def loading():
    print(f"The first bot of a new process, after import catanbot; medians of {PROCESSES} processes, in ms")
    print(f"{'bot':24}{'compile':>9}{'get':>7}{'faster':>8}{'fingerprint':>13}{'with it':>9}")
    with TemporaryDirectory() as folder:
        store = BotStore(folder)
        for name, text in conformance.bots().items():
            if len(text) > HEAVY:
                runs = [(cold("compile", store, text)[0], *cold("get", store, text)) for _ in range(PROCESSES)]
                compiling, getting, fingerprint = (1e3 * statistics.median(each) for each in zip(*runs, strict=True))
                print(
                    f"{name:24}{compiling:9.1f}{getting:7.2f}{compiling / getting:7.0f}x"
                    f"{fingerprint:13.2f}{compiling / (getting + fingerprint):8.0f}x"
                )


def in_process(seed):
    game = Game(2, seed, max_turns=TURNS)
    while not game.over:
        start = perf_counter()
        view = game.view(game.to_act)
        game.apply(view.seat, view.ply % len(view.decision.options))
        yield perf_counter() - start


def over_stdio(starts, seed):
    """A seat's first decision starts its process, and is added to `starts` instead."""
    game, command, started = Game(2, seed, max_turns=TURNS), shlex.join([sys.executable, "-c", AGENT]), set()
    with closing(AgentPlayer(command)) as first, closing(AgentPlayer(command)) as second:
        while not game.over:
            start, seat = perf_counter(), game.to_act
            game.apply(seat, (first, second)[seat].choose(game.view(seat)))
            if seat in started:
                yield perf_counter() - start
            else:
                starts.append(perf_counter() - start)
                started.add(seat)
        assert (first.forfeit, second.forfeit) == (None, None)


def over_http(address, seed):
    with closing(HTTPConnection(address)) as connection:

        def call(path, body=None, token=None):
            headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
            connection.request("POST" if body else "GET", f"/api{path}", body and json.dumps(body).encode(), headers)
            response = connection.getresponse()
            assert response.status < 300, response.read()
            return json.load(response)

        game, seat = call("/games", {"seats": [{"kind": "open"}] * 2, "seed": seed, "max_turns": TURNS}), 0
        tokens = all_tokens(lambda path, body: call(f"/{path}", body), game)
        while seat is not None:
            start, token = perf_counter(), tokens[seat]
            pending = call(f"/games/{game['id']}/pending?view=true", token=token)
            if decision := pending["decision"]:
                intent = {"ply": pending["ply"], "index": pending["ply"] % len(decision["options"])}
                call(f"/games/{game['id']}/intent", intent, token)
                yield perf_counter() - start
            seat = pending["to_act"]


def round_trips():
    print(f"\nOne decision: the view goes out, an index comes back, and the move is made; {GAMES} games, in ms")
    starts = []
    with server("--allow-seeds") as (address, process):
        until_idle(process)
        ways = {"in process": in_process, "stdio": partial(over_stdio, starts), "HTTP": partial(over_http, address)}
        times = {way: [] for way in ways}
        for seed in range(GAMES):  # in turn, so that all meet the same machine
            for way, play in ways.items():
                times[way] += play(seed)
    print(f"{'interface':12}{'decisions':>10}{'median':>9}{'99th percentile':>17}")
    for way, seconds in times.items():
        percentiles = statistics.quantiles(seconds, n=100)
        print(f"{way:12}{len(seconds):10,}{1e3 * percentiles[49]:9.3f}{1e3 * percentiles[98]:17.3f}")
    print(f"starting a Python agent, once for each seat of each game: {1e3 * statistics.median(starts):.0f} ms")


if __name__ == "__main__":
    print_machine()
    loading()
    round_trips()
