"""`AgentPlayer`: the messages that it sends, and how it handles each way in which an agent can fail."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

import catanbot
from catanbot import Game, Offer, PlayerError, View
from catanbot.game_loop import play_game
from catanbot.players.agents import player as player_module
from catanbot.players.agents import process
from catanbot.players.agents.player import AgentPlayer, forfeits_of
from catanbot.players.agents.registration import agents_registered
from catanbot.players.spec import PlayerSpec
from tests.catanbot.players.agents.commands import living, python, scripted, spawned_pids

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="some children are found only on Linux")

HELLO = """print('{"type": "hello", "protocol": 1}', flush=True)"""
THIRD_DECISION = 6  # of seat 0, with two seats


@pytest.fixture(autouse=True)
def nothing_is_left():
    host = psutil.Process()
    before = set(host.children()), host.num_fds()
    yield
    assert set(host.children()) <= before[0]
    assert host.num_fds() <= before[1]


def played(command, timeout=60, **settings):
    game, agent = Game(2, seed=1, **{"max_turns": 4, **settings}), AgentPlayer(command, seed=5, timeout=timeout)
    play_game(game, [agent, catanbot.player("random")])
    assert game.over
    return game, agent.forfeit


def test_the_messages_that_an_agent_receives(tmp_path):
    heard = tmp_path / "heard"
    game, forfeit = played(f'sh -c \'tee "$0" | "$@"\' {heard} {scripted("send(ply=ply, index=0)")}')
    hello, start, *decisions, end = map(json.loads, heard.read_text().splitlines())
    assert forfeit is None
    assert hello == {"type": "hello", "protocol": 1}
    assert start == {"type": "game_start", "seat": 0, "seats": 2, "seed": "5"}
    assert end == {"type": "game_end", "winner": None, "view": json.loads(game.view(0).to_json())}
    views = [step.view(0) for step in game.record().steps() if step.to_act == 0 and not step.over]
    assert [View.from_json(json.dumps(each["view"])) for each in decisions] == views
    assert [(each["type"], each["ply"], each["seconds"]) for each in decisions] == [
        ("choose", view.ply, 60) for view in views
    ]


@pytest.mark.parametrize(
    "action",
    [
        r"""os.write(1, b'\xef\xbb\xbf{"ply": %d, "index": 0}\r\n\r\n' % ply)""",
        "send(ply=ply, index=0, offer=None, mood='calm')",
        """os.write(1, b'\\n {"ply": %d,' % ply); time.sleep(0.02); os.write(1, b'"index": 0}\\n')""",
        "sys.stderr.write('x' * 900_000); send(ply=ply, index=0)",
        "os.close(2); send(ply=ply, index=0)",
    ],
)
def test_odd_output_that_is_allowed(action):
    assert played(scripted(action))[1] is None


FAULTS = [
    ("sys.exit(3)", "crash", "exited with status 3"),
    ("sys.exit('no weights')", "crash", "exited with status 1, having logged `no weights`"),
    ("os.kill(os.getpid(), 9)", "crash", "was ended by signal 9"),
    ("print('{', end=''); sys.exit()", "crash", "exited with status 0"),
    ("while True: os.write(1, b'x' * 9999)", "flood", "over 65,536 bytes for one reply"),
    ("while True: os.write(1, b'\\n' * 9999)", "flood", "over 65,536 bytes for one reply"),
    ("while True: os.write(2, b'log\\n' * 9999)", "flood", "to standard error"),
    ("while True: print('thinking')", "illegal", "wrote `thinking`: JSON is malformed"),
    ("os.write(1, b'\\xff\\x1b[2J\\n')", "illegal", "wrote `\ufffd<U+001B>[2J`"),
    ("""print('{"x":' + '[' * 60_000, flush=True)""", "illegal", "[[...`"),
    ("send(index=0)", "illegal", "missing required field `ply`"),
    ("send(ply=ply)", "illegal", "either `index` or `offer`"),
    ("send(ply=ply - 1, index=0)", "illegal", "answered for ply 5"),
    ("send(ply=ply, index=-1)", "illegal", "chose option -1"),
    ("send(ply=ply, index=10 ** 18)", "illegal", "where they run from 0 to"),
    ("send(ply=ply, index=True)", "illegal", "got `bool`"),
    ("send(ply=ply, offer={'give': {'ore': 1}, 'get': {'wool': 1}})", "illegal", "on your own turn"),
    ("send(ply=ply, offer={'give': {'gold': 1}, 'get': {}})", "illegal", "gold"),
    ("send(ply=ply, offer={'give': {'ore': -1}, 'get': {}})", "illegal", "illegal offer"),
]


@pytest.mark.parametrize(("action", "cause", "detail"), FAULTS)
@pytest.mark.slow
def test_a_fault_hands_the_seat_to_house(action, cause, detail, monkeypatch):
    monkeypatch.setattr(process, "_EXIT_TIMEOUT", 60)  # a busy machine may be slow to report the status
    game, forfeit = played(scripted(action))
    assert (forfeit.seat, forfeit.ply, forfeit.cause) == (0, THIRD_DECISION, cause)
    assert detail in forfeit.detail
    assert len(forfeit.detail) < 400
    record, house = game.record(), catanbot.player("house", seed=5)
    for event in record.events[THIRD_DECISION:]:
        view = record.replay(event.ply).view(event.seat)
        assert event.seat == 1 or event.move == view.decision.options[house.choose(view)]


NODE_LOG = (
    "/app/agent.js:2\n  fs.readFileSync(path);\n     ^\n\nError: ENOENT: no such file or directory, open 'w.json'\n"
    + "    at Interface.emit (node:events:524:28)\n" * 9
    + "    at Pipe.onStreamRead (node:internal/stream_base_commons:191:23) {\n"
    + "  errno: -2,\n  code: 'ENOENT',\n  syscall: 'open',\n  path: 'w.json'\n}\n\nNode.js v20.20.2\n"
)
JAVA_FRAME = f"\\tat com.example.{'search.' * 20}Agent.choose(Agent.java:3)\\r\\n"


@pytest.mark.parametrize(
    ("action", "shown"),
    [
        ("1 / 0", ["line 1, in <module> | ZeroDivisionError: division by zero`"]),
        (f"sys.exit('thinking\\n' * 5000 + {NODE_LOG!r})", ["/app/agent.js:2", "open 'w.json' | at Interface.emit"]),
        (
            f"sys.exit('java.lang.StackOverflowError\\n' + '{JAVA_FRAME}' * 1024)",
            ["`java.lang.StackOverflowError | at"],
        ),
        (
            f"sys.exit('Failure: no weights\\n' + '{JAVA_FRAME}' * 40 + 'Caused by: Missing\\n' + '{JAVA_FRAME}' * 9)",
            ["Failure: no weights | at com.example", "Caused by: Missing | at com.example"],
        ),
        (r"os.write(2, (b'\x1b[2J\xff' * 900 + b'\n') * 99); sys.exit(1)", ["<U+001B>[2J\ufffd"]),
    ],
    ids=["python", "node", "java overflow", "java cause", "control codes"],
)
def test_a_crash_shows_the_error_in_a_short_line_of_text(action, shown):
    detail = played(scripted(action))[1].detail
    assert [each for each in shown if each not in detail] == []
    assert detail.isprintable()
    assert len(detail) < 3100


@pytest.mark.slow
def test_a_slow_agent(monkeypatch):
    # The agent logs before its hello, so that nothing races the short timeout.
    monkeypatch.setattr(player_module, "STARTUP_SECONDS", 60)
    slow = f"import sys, time; print('pondering', file=sys.stderr); {HELLO}; time.sleep(120)"
    _, forfeit = played(python("-c", slow), timeout=0.5)
    assert (forfeit.cause, forfeit.detail) == ("timeout", "gave no reply in 0.5 s, having logged `pondering`")


def test_an_agent_that_never_says_hello(monkeypatch):
    monkeypatch.setattr(player_module, "STARTUP_SECONDS", 0)
    _, forfeit = played("sleep 120", timeout=0.05)
    assert (forfeit.ply, forfeit.cause) == (0, "timeout")


@pytest.mark.slow
def test_an_agent_that_answers_without_reading(monkeypatch):
    monkeypatch.setattr(player_module, "STARTUP_SECONDS", 60)
    view = Game(2, seed=1).view(0)
    replies = b'{"type": "hello", "protocol": 1}\n' + b'{"ply": 0, "index": 0}\n' * 1000
    blind = f"import os, time; os.write(1, {replies}); time.sleep(120)"  # at once, so that no reply can be late
    with closing(AgentPlayer(python("-c", blind), timeout=0.5)) as agent:
        for _ in range(1000):  # far more than a pipe holds
            agent.choose(view)
    assert (agent.forfeit.cause, agent.forfeit.detail) == ("timeout", "read no input in 0.5 s")


@pytest.mark.slow
def test_an_agent_that_closes_its_output(monkeypatch):
    monkeypatch.setattr(process, "_EXIT_TIMEOUT", 0.2)
    assert played(scripted("os.close(1); hang()"))[1].detail == "closed its standard output"


def test_an_agent_that_cannot_start(tmp_path):
    assert played(str(tmp_path / "gone"))[1].detail == "could not be started: no such file or directory"


def test_another_version():
    _, forfeit = played(python("-c", HELLO.replace("1", "2")))
    assert (forfeit.cause, forfeit.detail) == ("illegal", "speaks protocol 2, and this catanbot speaks 1")


def test_a_free_offer():
    game = Game(2, seed=1)
    while not (game.view(game.to_act).rolled and game.view(game.to_act).decision.kind == "turn"):
        game.apply(game.to_act, 0)
    view = game.view(game.to_act)
    held = next(iter(view.hand))
    terms = {"give": {held: 1}, "get": {"ore" if held != "ore" else "wool": 3}}
    with closing(AgentPlayer(scripted(f"send(ply=ply, offer={terms})"))) as agent:
        assert [agent.choose(view) for _ in range(3)] == [0, 0, Offer(**terms)]
        assert agent.choose(game.view(1 - view.seat)) is None


@pytest.mark.parametrize("then", ["send(ply=ply, index=0)", "sys.exit()", "send(ply=-1, index=0); hang()"])
@pytest.mark.slow
def test_its_children_are_killed_with_it(tmp_path, then):
    played(scripted(f"spawn_children({str(tmp_path / 'pids')!r}); {then}"))
    assert living(spawned_pids(tmp_path / "pids")) == []


@pytest.mark.slow
def test_one_that_will_not_exit_is_killed_and_keeps_its_result(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "_EXIT_TIMEOUT", 0.2)
    action = f"import atexit; atexit.register(hang); spawn_children({str(tmp_path / 'pids')!r}); send(ply=ply, index=0)"
    assert played(scripted(action))[1] is None
    assert living(spawned_pids(tmp_path / "pids")) == []


def test_closing_from_another_thread_frees_a_waiting_one(tmp_path):
    agent, view = (
        AgentPlayer(scripted(f"spawn_children({str(tmp_path / 'pids')!r}); hang()"), timeout=100),
        Game(2, 1).view(0),
    )
    with ThreadPoolExecutor(1) as thread:
        answers = thread.submit(lambda: [agent.choose(view) for _ in range(4)])
        pids = spawned_pids(tmp_path / "pids")
        agent.close()
        assert living(pids) == []
        assert answers.result()[2:] == [catanbot.player("house").choose(view)] * 2
    assert agent.forfeit is None


def test_a_game_that_fails_ends_its_agents(tmp_path):
    class Tiring:
        def choose(self, view):
            return 0 if view.turn == 0 else None

    agent = AgentPlayer(scripted(f"spawn_children({str(tmp_path / 'pids')!r}); send(ply=ply, index=0)"))
    with pytest.raises(PlayerError):
        play_game(Game(2, seed=1), [agent, Tiring()])
    assert living(spawned_pids(tmp_path / "pids")) == []


def test_a_guarded_agent_still_forfeits():
    with agents_registered(["broken=false"]):
        players = [catanbot.player("house"), catanbot.player("broken:guard=true")]
    play_game(Game(2, seed=1, max_turns=2), players)
    assert [(forfeit.seat, forfeit.cause) for forfeit in forfeits_of(players)] == [(1, "crash")]


def test_whoever_names_an_agent_can_neither_see_nor_set_its_command():
    with agents_registered(["mine=true --token sesame"]):
        entry = catanbot.bots()["mine"]
        assert "sesame" not in f"{entry} {entry.to_dict()}"
        for setting in ({"command": "false"}, {"timeout": 999}):
            with pytest.raises(ValueError, match="is not a setting"):
                PlayerSpec.registered("mine", **setting)
    assert "mine" not in catanbot.bots()
