import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

import catanbot
from catanbot.players.agents.player import AgentPlayer
from catanbot.players.entry import Entry
from catanbot.players.guard import Guarded
from catanbot.players.registry import register, unregister
from catanbot_runtime.rng import derive_seed
from tests.catanbot.hosting.server import players
from tests.catanbot.hosting.server.serving import HOUSE, OPEN, OPERATOR, SMALL_BOT, eventually, refusal, served

pytestmark = pytest.mark.slow

FIRST_OPTION = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps(message), flush=True)
    elif message["type"] == "choose":
        print(json.dumps({"ply": message["ply"], "index": 0}), flush=True)
    else:
        print(line, end="", file=open(sys.argv[1], "a"), flush=True)
"""


def policy(name):
    return {"kind": "policy", "name": name}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("workers")


@pytest.fixture(scope="module")
def api(folder):
    def python_entry(name, **fields):
        return Entry(name=name, label=name, description="", factory=f"{players.__name__}:{name}", **fields)

    (folder / "agent.py").write_text(FIRST_OPTION)
    entries = [
        python_entry("Busy", private_arguments={"folder": str(folder)}),
        python_entry("Raising"),
        python_entry("Cheating", seats=(2,)),
    ]
    agents = (
        f"first={sys.executable} {folder / 'agent.py'} {folder / 'heard'}",
        f"quitter={sys.executable} -c 'exit(\"my secret key\")'",
        "babbler=sh -c 'echo my secret key; sleep 90'",
    )
    for entry in entries:
        register(entry)
    try:
        with served(folder / "data", limits={"agent_seats": 2}, agents=agents, agent_timeout=90) as client:
            yield client
    finally:
        for entry in entries:
            unregister(entry.name)


def test_requests_are_answered_while_a_bot_thinks_and_a_dead_worker_is_replaced(api, folder):
    def thinkers():
        return {int(path.name.partition("-")[2]) for path in folder.glob("thinking-*")}

    table, other = api.table(policy("Busy"), OPEN), api.table(OPEN, HOUSE)
    (first,) = eventually(thinkers)  # it holds the only worker, so the others need the spare
    with ThreadPoolExecutor(2) as threads:
        upload, hint = threads.submit(api.upload, SMALL_BOT), threads.submit(other.read, "hint", 0)
        assert upload.result() == catanbot.compile_bot(SMALL_BOT).hash
        assert hint.result()["ply"] == 0
    assert all(other.move(0) for _ in range(4))
    assert table.view(1).ply == 0  # it is thinking still, since it has not been let go

    psutil.Process(first).kill()
    eventually(lambda: thinkers() - {first})
    (folder / "go").touch()
    assert table.read("pending", 1, wait=60)["ply"] == 2
    assert table.inside().forfeits == {}


@pytest.mark.parametrize(("name", "cause"), [("Raising", "crash"), ("Cheating", "illegal"), ("quitter", "crash")])
def test_the_house_plays_on_for_a_player_that_fails_and_the_win_is_nobodys(api, caplog, name, cause):
    table = api.table(policy(name), policy("random"), seed=1, target=4)
    result = table.ending()["result"]
    record = table.read("record")
    assert (record["result"]["winner"], result["winner"]) == (0, None)
    assert [(forfeit["seat"], forfeit["ply"], forfeit["cause"]) for forfeit in result["forfeits"]] == [(0, 0, cause)]
    assert record["players"][0] == f"{name}, forfeited at ply 0: {cause}"
    assert "secret" not in result["forfeits"][0]["detail"]
    # It is logged after the result is given, and must not land in the next test's log.
    eventually(lambda: f"'forfeit_detail', 'game': '{table.id}'" in caplog.text)


@pytest.mark.parametrize("name", ["quitter", "babbler", "Raising"])
def test_what_a_failed_player_wrote_is_for_the_operator_and_is_logged_only_after_the_game(api, caplog, name):
    table = api.table(policy(name), OPEN, max_turns=1)
    assert table.move(1)
    assert "'event': 'forfeit'" in caplog.text
    assert "my secret" not in caplog.text
    table.play_out(1)
    assert "my secret" in table.forfeits()[0]["detail"]
    with table.stream(headers=OPERATOR) as messages:
        assert list(messages)[-1]["data"]["result"]["forfeits"] == table.forfeits()
    eventually(lambda: "my secret" in caplog.text)
    assert "secret" not in str([table.ending(), table.read(seat=1), table.read("record"), table.read("log")])


def test_an_agent_is_waited_for_on_no_thread_that_requests_need(api, monkeypatch):
    def close(agent, original=AgentPlayer.close):
        threads.append(threading.current_thread().name)
        original(agent)

    threads = []
    monkeypatch.setattr(AgentPlayer, "close", close)
    api.table(policy("quitter"), HOUSE, max_turns=1).ending()
    assert [name.partition("_")[0] for name in threads] == ["agent"]


def players_moves(table, build):
    """Seat 0's moves, and those that the player from `build(seed)` would have made."""
    seed = derive_seed(int(table.ending()["result"]["seed"]), "player", 0)
    record, player = catanbot.Record.from_json(table.get("record").content), build(seed)
    views = [step.view(0) for step in record.steps() if step.to_act == 0 and not step.over]
    return [record.events[view.ply].move for view in views], [
        view.decision.options[player.choose(view)] for view in views
    ]


@pytest.mark.parametrize(("given", "depth"), [({}, 2), ({"depth": None}, 2), ({"depth": 1}, 1)])
def test_a_bot_plays_at_its_notes_depth_unless_the_seat_gives_one(api, given, depth):
    text = f"# catanbot: depth=2\n{SMALL_BOT}"
    table = api.table({"kind": "bot", "hash": api.upload(text), **given}, HOUSE, seed=1, max_turns=20)
    played, expected = players_moves(table, lambda seed: catanbot.Bot(text, seed, depth))
    assert played == expected != players_moves(table, lambda seed: catanbot.Bot(text, seed, 3 - depth))[1]
    assert table.opened["seats"][0]["depth"] == depth
    assert table.read("record")["players"][0].endswith(f":depth={depth}")


class FirstOption:
    def choose(self, view):
        return 0


@pytest.mark.parametrize("name", ["bot", "random", "first"])
def test_any_hosted_seat_may_be_guarded(api, name):
    builders = {"bot": partial(catanbot.Bot, "0"), "random": partial(catanbot.player, "random")}
    build = builders.get(name, lambda _: FirstOption())
    seat = {"kind": "bot", "hash": api.upload("0")} if name == "bot" else policy(name)
    table = api.table(seat | {"guard": True}, policy("random"), seed=2, max_turns=80, max_offers=0)
    played, expected = players_moves(table, lambda seed: Guarded(build(seed), seed))
    assert played == expected != players_moves(table, build)[1]
    assert table.opened["seats"][0]["guard"]
    assert table.read("record")["players"][0].endswith("guard=true")


def test_a_policy_keeps_to_its_table_sizes(api):
    assert refusal(api.ask_for_table(policy("Cheating"), HOUSE, HOUSE)) == (422, "bad_table")


def test_an_agent_plays_its_game_and_its_process_ends(api, folder):
    def agents():
        return [child for child in psutil.Process().children(recursive=True) if is_agent(child)]

    def is_agent(process):
        try:
            return str(folder / "agent.py") in process.cmdline()
        except psutil.Error:
            return False

    assert refusal(api.ask_for_table(*[policy("first")] * 3)) == (429, "too_many_tables")
    assert "agent.py" not in api.get("/bot-policies").text
    table = api.table(policy("first"), OPEN, max_turns=4)
    assert table.move(1)
    assert agents()
    table.play_out(1)
    result = table.ending()["result"]
    eventually(lambda: not agents())
    heard = (folder / "heard").read_text()
    assert result["forfeits"] == []
    assert '"game_end"' in heard
    assert result["seed"] not in heard
