"""Commands for the tests of agents."""

import shlex
import sys
import time
from pathlib import Path

import psutil

SCRIPTED = Path(__file__).with_name("scripted_agent.py")


def python(*arguments):
    return shlex.join([sys.executable, "-S", *map(str, arguments)])


def scripted(action):
    return python(SCRIPTED, action)


def ours(player):
    return shlex.join([sys.executable, "-m", "catanbot", "agent", player])


def spawned_pids(pids):
    """The processes that `spawn_children` lists, once it has."""
    wait_until(pids.exists)
    return list(map(int, pids.read_text().split()))


def living(pids):
    return [pid for pid in pids if _lives(pid)]


def _lives(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
