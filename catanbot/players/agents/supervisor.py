"""A script that runs an agent, and kills it and all its descendants when it is done, even if the host is killed.

    python supervisor.py CONTROL_FD COMMAND...

CONTROL_FD is a socket to the host. When the host's end closes, as it does however the host dies, this script kills the
agent. It then writes how the agent ended to the socket. It imports only the standard library, to start quickly.
"""

import ctypes
import os
import signal
import sys
from contextlib import suppress
from threading import Thread

_PR_SET_CHILD_SUBREAPER = 36
_STANDARD_STREAMS = 3


def main(control: int, command: list[str]) -> None:
    os.set_inheritable(control, False)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if we inherited SIG_IGN, `wait` would get no exit status
    if sys.platform == "linux":  # orphans then become our children, even those that left the agent's group
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    try:
        exit_reason = _run(command, control)
    except OSError as error:
        exit_reason = f"could not be started: {str(error.strerror).lower()}"
    with suppress(OSError):
        os.write(control, exit_reason.encode())


def _run(command: list[str], control: int) -> str:
    ignored_here = signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ
    agent = os.posix_spawnp(command[0], command, os.environ, setpgroup=0, setsigmask=(), setsigdef=ignored_here)
    os.closerange(0, _STANDARD_STREAMS)  # so that the host sees the agent close them

    def kill_group(*_: object) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(agent, signal.SIGKILL)

    def kill_when_host_closes() -> None:
        with suppress(OSError):
            os.read(control, 1)
        kill_group()

    for request in signal.SIGHUP, signal.SIGINT, signal.SIGTERM:
        signal.signal(request, kill_group)
    Thread(target=kill_when_host_closes, daemon=True).start()
    ended, status = os.wait()
    while ended != agent:
        ended, status = os.wait()
    kill_group()
    _kill_orphans()
    code = os.waitstatus_to_exitcode(status)
    return f"exited with status {code}" if code >= 0 else f"was ended by signal {-code}"


def _kill_orphans() -> None:
    """Kills our children until none is left. As each dies, its own children become ours."""
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for child in _children():
                    with suppress(PermissionError):  # it now runs as another user, so we can only wait for it
                        os.kill(child, signal.SIGKILL)
                os.wait()


def _children() -> list[int]:
    from pathlib import Path  # imported late, because few agents leave children behind

    children = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):  # it has just ended
            _state, parent, *_ = (process / "stat").read_bytes().rpartition(b")")[2].split()
            if int(parent) == os.getpid():
                children.append(int(process.name))
    return children


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
