"""A script that stands between a host and its agent, and ends the agent and all it started, even if the host is killed.

    python warden.py LIFELINE COMMAND...

LIFELINE is the descriptor of a socket. The agent is killed when the host's end closes, as it does however the host
dies. How the agent ended is written back to it. Only the standard library is imported, so that it starts quickly.
"""

import ctypes
import os
import signal
import sys
from contextlib import suppress
from threading import Thread

_PR_SET_CHILD_SUBREAPER = 36
_STANDARD_STREAMS = 3


def main(lifeline: int, command: list[str]) -> None:
    os.set_inheritable(lifeline, False)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # a host that ignores it would leave us no status to wait for
    if sys.platform == "linux":  # orphans then become our children, even those that left the agent's group
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    try:
        ending = _run(command, lifeline)
    except OSError as error:
        ending = f"could not be started: {str(error.strerror).lower()}"
    with suppress(OSError):
        os.write(lifeline, ending.encode())


def _run(command: list[str], lifeline: int) -> str:
    ignored_here = signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ
    agent = os.posix_spawnp(command[0], command, os.environ, setpgroup=0, setsigmask=(), setsigdef=ignored_here)
    os.closerange(0, _STANDARD_STREAMS)  # so that the host sees the agent close them

    def kill_group(*_: object) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(agent, signal.SIGKILL)

    def kill_once_cut() -> None:
        with suppress(OSError):
            os.read(lifeline, 1)
        kill_group()

    for request in signal.SIGHUP, signal.SIGINT, signal.SIGTERM:
        signal.signal(request, kill_group)
    Thread(target=kill_once_cut, daemon=True).start()
    ended, status = os.wait()
    while ended != agent:
        ended, status = os.wait()
    kill_group()
    _kill_orphans()
    code = os.waitstatus_to_exitcode(status)
    return f"exited with status {code}" if code >= 0 else f"was ended by signal {-code}"


def _kill_orphans() -> None:
    """Each one's children become ours as it dies, so this goes on until there are none."""
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for child in _children():
                    with suppress(PermissionError):  # it has become another user's, and can only be waited for
                        os.kill(child, signal.SIGKILL)
                os.wait()


def _children() -> list[int]:
    from pathlib import Path  # few agents leave any

    children = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):  # it has just ended
            _state, parent, *_ = (process / "stat").read_bytes().rpartition(b")")[2].split()
            if int(parent) == os.getpid():
                children.append(int(process.name))
    return children


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
