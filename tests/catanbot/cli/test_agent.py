"""`--agent` and `catanbot agent`, as a user runs them."""

import csv
import json
import re
import shlex
import signal
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

import catanbot
from catanbot import Game, Offer, Record
from catanbot_runtime.rng import derive_seed
from tests.catanbot.players.agents.commands import living, ours, python, scripted, spawned_pids, wait_until
from tests.support.cli import run, run_json, start

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="some children are found only on Linux")

PAGE = Path(__file__).parents[3] / "docs" / "agents.md"
HELLO = {"type": "hello", "protocol": 1}
START = {"type": "game_start", "seat": 0, "seats": 2, "seed": "3"}
CHOOSE = {"type": "choose", "ply": 0, "seconds": 1, "view": json.loads(Game(2, seed=1).view(0).to_json())}
BROKEN = "--agent", "broken=false"


def lines(*messages):
    return "".join(json.dumps(message) + "\n" for message in messages)


@pytest.mark.slow
def test_the_example_in_the_docs(tmp_path, monkeypatch):
    page = PAGE.read_text("utf-8")
    (tmp_path / "agent.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    monkeypatch.chdir(tmp_path)
    arguments = shlex.split(re.search(r"```sh\ncatanbot (.*)", page)[1])
    arguments = [argument.replace("=python", f"={python()}") for argument in arguments]
    results = run_json(*arguments, "--max-turns", 40)
    assert results == run_json(*arguments, "--max-turns", 40)
    assert (results["turns"], results["players"][0]["forfeits"]) == (80, [])


@pytest.mark.slow
def test_our_player_makes_the_same_moves_from_outside(tmp_path):
    table = "house", "random", "--seed", 4, "--max-turns", 30, "--record"
    run("play", "far", *table, tmp_path / "far.json", "--agent", f"far={ours('starter')}")
    run("play", "starter", *table, tmp_path / "near.json")
    far, near = (Record.from_json((tmp_path / name).read_bytes()) for name in ("far.json", "near.json"))
    assert far.players[0] == "far"
    assert far.events == near.events


def test_an_agent_gets_only_a_hash_of_the_seed(tmp_path):
    heard = tmp_path / "heard"
    spy = f'spy=sh -c \'tee "$0" | "$@"\' {heard} {scripted("send(ply=ply, index=0)")}'
    run("play", "spy", "house", "--agent", spy, "--seed", 123456789, "--max-turns", 2)
    game_seed = derive_seed(123456789, "game", 0)
    assert json.loads(heard.read_text().splitlines()[1])["seed"] == str(derive_seed(game_seed, "player", 0))
    assert not re.search(f"123456789|{game_seed}", heard.read_text())


@pytest.mark.slow
def test_what_house_wins_for_a_forfeited_seat_is_the_rivals(tmp_path):
    table = "play", "broken", "random", *BROKEN, "--seed", 1, "--games", 2
    results = run_json(*table, "--record", tmp_path)
    assert [player["wins"] for player in results["players"]] == [0, 2]
    assert results["unfinished"] == 0
    assert results["players"][0]["forfeits"] == [
        {"game": 1, "seat": 0, "ply": 0, "cause": "crash", "detail": "exited with status 1"},
        {"game": 2, "seat": 1, "ply": 2, "cause": "crash", "detail": "exited with status 1"},
    ]
    assert "game 2, ply 2: crash: it exited with status 1" in run(*table).stdout
    assert "seat 0 (broken, forfeited at ply 0: crash) won" in run("replay", tmp_path / "game-1.json").stdout


def test_a_command_is_not_given_to_a_shell(tmp_path):
    results = run_json("play", "x", "house", "--max-turns", 1, "--agent", f"x=echo $HOME; true > {tmp_path}/made")
    assert "wrote `$HOME; true >" in results["players"][0]["forfeits"][0]["detail"]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--agent", "true"], "is not NAME=COMMAND"),
        (["--agent", "x="], "the command is empty"),
        (["--agent", "x=true 'open"], "no closing quotation"),
        (["--agent", "x=./no-such-program"], "there is no program"),
        (["--agent", "house=true"], "already a player named house"),
        (["--agent", "x=true", "--agent", "x=false"], "already a player named x"),
        (["--agent", "x.bot=true"], "cannot be a name"),
        (["--agent", "x=true", "--agent-timeout", "0"], "timeout is above 0"),
        (["--agent", "x=true", "--agent-timeout", "nan"], "timeout is above 0"),
    ],
)
def test_wrong_usage(options, complaint):
    assert complaint in run("play", "x", "house", *options, status=2).stderr


@pytest.mark.slow
def test_a_tournament_keeps_and_reports_forfeits(tmp_path):
    out = tmp_path / "run.db"
    table = "tournament", "broken", "fine", "--games", 4, "--seed", 1, "--target", 4, "--max-turns", 300, "--out", out
    table += "--agent", f"fine={scripted('send(ply=ply, index=0)')}"
    results = run_json(*table, *BROKEN, "--workers", 2)
    broken, fine = results["players"]
    assert broken["forfeits"] == [{"cause": "crash", "count": 4, "example": "exited with status 1"}]
    assert fine["forfeits"] == []
    with closing(sqlite3.connect(out)) as file:
        won_by_house = file.execute("SELECT game FROM games JOIN forfeits USING (game) WHERE winner = seat").fetchall()
    assert won_by_house
    assert (broken["win_rate"]["wins"], broken["win_rate"]["games"]) == (0, 4)
    assert (fine["win_rate"]["wins"], fine["win_rate"]["games"]) == (4, 4)
    assert "crash) won" in run("replay", out, "--game", won_by_house[0][0]).stdout

    table += "--workers", 1
    assert run_json(*table, *BROKEN) == results
    assert "broken forfeited 4 times (crash)" in run(*table, *BROKEN, "--csv", tmp_path / "table.csv").stdout
    rows = csv.DictReader((tmp_path / "table.csv").read_text("utf-8-sig").splitlines())
    assert {row["player"]: row["forfeits"] for row in rows} == {"broken": "4", "fine": "0"}
    assert '"command": "false"' in run(*table, "--agent", "broken=true", status=1).stderr


@pytest.mark.slow
def test_a_run_is_not_extended_with_a_changed_program(tmp_path):
    script, log = tmp_path / "agent.py", tmp_path / "log.txt"
    script.write_text("import sys; print('started', file=open(sys.argv[1], 'a'))")
    table = "tournament", "x", "random", "--agent", f"x={python(script, log)}", "--seed", 1, "--max-turns", 2
    table += "--workers", 1, "--out", tmp_path / "run.db", "--games"
    run(*table, 2)
    run(*table, 4)
    script.write_text("raise SystemExit")
    assert "x" in run(*table, 6, status=1).stderr
    assert log.read_text() == "started\n" * 4


def test_serving_a_bot_shows_its_warnings(tmp_path):
    (tmp_path / "idle.bot").write_text("let idle = 1; 2")
    result = run("agent", tmp_path / "idle.bot", stdin=lines(HELLO))
    assert json.loads(result.stdout) == HELLO
    assert result.stderr.count("idle.bot:1:5: warning") == 1


@pytest.mark.parametrize(
    ("command", "end"),
    [(["play"], signal.SIGKILL), (["play"], signal.SIGINT), (["tournament", "--workers=2"], signal.SIGKILL)],
)
@pytest.mark.slow
@pytest.mark.long
def test_agents_do_not_outlive_their_host(tmp_path, command, end):
    agent = scripted(f"spawn_children({str(tmp_path / 'pids')!r}); hang()")
    with start(*command, "x", "house", "--games", 2, "--agent", f"x={agent}", "--agent-timeout", 100) as host:
        try:
            pids = spawned_pids(tmp_path / "pids")
            assert len(living(pids)) == 4
        finally:
            host.send_signal(end)
        assert b"Traceback" not in host.communicate()[1]
    wait_until(lambda: not living(pids))


@pytest.mark.parametrize(("then", "causes"), [("send(ply=ply, index=0)", []), ("hang()", ["timeout"])])
@pytest.mark.slow
@pytest.mark.long
def test_time_for_which_an_agent_and_its_host_were_stopped_does_not_count(tmp_path, then, causes):
    stop_once = f"open({str(tmp_path / 'asked')!r}, 'w').close(); os.kill(os.getpid(), {signal.SIGSTOP:d})"
    agent = scripted(f"{stop_once}; {then}")
    with start("play", "x", "house", "--max-turns", 1, "--agent", f"x={agent}", "--agent-timeout", 2, "--json") as host:
        try:
            wait_until((tmp_path / "asked").exists)
            host.send_signal(signal.SIGSTOP)
            _supervisor, stopped = psutil.Process(host.pid).children(recursive=True)
            time.sleep(2.5)
            host.send_signal(signal.SIGCONT)
            time.sleep(0.1)  # the host wakes first, and finds no reply
            stopped.resume()
            results = json.loads(host.communicate()[0])
        finally:
            host.kill()
    assert [forfeit["cause"] for forfeit in results["players"][0]["forfeits"]] == causes


def with_later_fields(value):
    if isinstance(value, dict):
        return {"moves": [{"move": "sail"}], **{key: with_later_fields(each) for key, each in value.items()}, "x": 1}
    return list(map(with_later_fields, value)) if isinstance(value, list) else value


@pytest.mark.slow
def test_serving_a_later_host_whose_views_have_more_fields():
    game, requests, expected, starter = Game(3, seed=1), [START], [], catanbot.player("starter", seed=3)
    while game.ply < 150:
        view = game.view(game.to_act)
        requests.append(CHOOSE | {"ply": view.ply, "view": with_later_fields(json.loads(view.to_json()))})
        expected.append({"ply": view.ply, "index": starter.choose(view)})
        game.apply(view.seat, expected[-1]["index"])
    assert any(request["view"]["offer"] for request in requests[1:])
    assert list(map(json.loads, run("agent", "starter", stdin=lines(*requests)).stdout.splitlines())) == expected
    with pytest.raises(catanbot.FormatError, match="unknown field `x`"):
        catanbot.View.from_json(json.dumps(CHOOSE["view"] | {"x": 1}))


class Chatty:
    def choose(self, view):
        print("my turn")
        return Offer({"ore": 1}, {"wool": 2})


def test_serving_several_games():
    end = {"type": "game_end", "winner": None, "view": {}}
    result = run(
        "agent", f"{__name__}:Chatty", stdin="\ufeff" + lines(HELLO, START, CHOOSE, end, START, CHOOSE) + "\r\n"
    )
    reply = {"ply": 0, "offer": {"give": {"ore": 1}, "get": {"wool": 2}}}
    assert list(map(json.loads, result.stdout.splitlines())) == [HELLO, reply, reply]
    assert result.stderr == "my turn\n" * 2


@pytest.mark.parametrize(
    ("requests", "complaint"),
    [
        ("hello\n", "line 1: JSON is malformed"),
        (lines(HELLO, {"type": "dance"}), "line 2: Invalid value 'dance'"),
        (lines(HELLO, CHOOSE), "line 2: choose came before game_start"),
        (lines(START | {"seed": "1e5"}), "$.seed"),
        (lines(START, CHOOSE | {"view": CHOOSE["view"] | {"robber": 99}}), "line 2: robber"),
        (lines(START, CHOOSE | {"view": CHOOSE["view"] | {"x": 1, "hand": []}}), "line 2: hand: expected `object`"),
        (lines(START, CHOOSE | {"view": CHOOSE["view"] | {"format": 2}}), "upgrade catanbot"),
        (lines(START, CHOOSE | {"view": CHOOSE["view"] | {"decision": None}}), "the view has no decision"),
        (" " * 1_000_001, "line 1: it is over 1,000,000 bytes"),
    ],
    ids=lambda value: value[:30],
)
def test_serving_a_bad_line(requests, complaint):
    assert complaint in run("agent", "house", stdin=requests, status=1).stderr
