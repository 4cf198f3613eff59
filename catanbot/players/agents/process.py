"""A running agent. Nothing that it does, or fails to do, can cost the host more than a stated time and memory."""

import os
import re
import select
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired

from catanbot.players.agents.forfeit import AgentError

LONGEST_REPLY = 65_536  # in bytes
MOST_LOGGED = 1_000_000  # on standard error, for one reply

_SUPERVISOR = Path(__file__).with_name("supervisor.py")
_CHUNK = 65_536
_LOG_KEPT = 1_000
_SECONDS_TO_EXIT = 2.0
_LINE = re.compile(rb"\s*+([^\n]++)\n")


class AgentProcess:
    """For one thread at a time, but any may call `kill`."""

    def __init__(self, command: Sequence[str]) -> None:
        self._lifeline, theirs = socket.socketpair()
        with theirs, ExitStack() as on_failure:
            on_failure.enter_context(self._lifeline)
            # In a session of its own, the warden outlives a signal to the host's whole group, such as Ctrl-C.
            self._warden = Popen(
                [sys.executable, "-I", "-S", _SUPERVISOR, str(theirs.fileno()), *command],
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                bufsize=0,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
            on_failure.pop_all()
        stdin, stdout, stderr = self._warden.stdin, self._warden.stdout, self._warden.stderr
        assert stdin and stdout and stderr  # noqa: PT018
        self._stdin, self._stdout, self._stderr = stdin, stdout, stderr
        os.set_blocking(stdin.fileno(), False)
        self._unsent = self._unread = self._log = b""
        self._logged = 0

    @property
    def last_stderr_line(self) -> bytes:
        """The latest line on its standard error."""
        return self._log.strip().rpartition(b"\n")[2].strip()

    def ask(self, request: bytes, seconds: float) -> bytes:
        """The next line that is not blank, once all of the request is sent. Raises `Fault`."""
        deadline = self._begin(request, seconds)
        # The clock is read before each look, so that a reply is not refused because the host was kept waiting.
        late = False
        while not (line := _LINE.match(self._unread, 0, LONGEST_REPLY)) or self._unsent:
            if not line and len(self._unread) >= LONGEST_REPLY:
                raise AgentError("flood", f"wrote over {LONGEST_REPLY:,} bytes for one reply")
            if not line and self._stdout.closed:
                raise AgentError("crash", self._ending())
            if late:
                raise AgentError("timeout", f"{'read no input' if self._unsent else 'gave no reply'} in {seconds:g} s")
            late = time.monotonic() >= deadline
            self._transfer(deadline, reading=not line)
        self._unread = self._unread[line.end() :]
        return line[1]

    def dismiss(self, farewell: bytes) -> None:
        """Send a last message, end its input, and give it a moment to exit by itself."""
        deadline = self._begin(farewell, _SECONDS_TO_EXIT)
        with suppress(AgentError):
            while self._unsent and time.monotonic() < deadline:
                self._transfer(deadline, reading=False)
            self._stdin.close()
            self._await_exit(deadline)

    def kill(self) -> None:
        with suppress(OSError):
            self._lifeline.shutdown(socket.SHUT_WR)  # unlike closing, this also cuts the copies that a fork holds

    def close(self) -> None:
        """On return, the agent and all that it started are gone."""
        self.kill()
        for channel in self._lifeline, self._stdin, self._stdout, self._stderr:
            channel.close()
        with suppress(TimeoutExpired):  # a process that is stuck in the kernel dies when it comes out
            self._warden.wait(10 * _SECONDS_TO_EXIT)

    def _begin(self, message: bytes, seconds: float) -> float:
        self._unsent, self._logged = b"" if self._stdin.closed else message, 0
        return time.monotonic() + seconds

    def _transfer(self, deadline: float, *, reading: bool) -> None:
        """Wait until a pipe is ready, and move one chunk through each that is."""
        wanted = [
            (self._stderr, select.POLLIN, self._read_log, True),
            (self._stdin, select.POLLOUT, self._write, bool(self._unsent)),
            (self._stdout, select.POLLIN, self._read, reading),
        ]
        poller, actions = select.poll(), {}
        for pipe, event, action, is_wanted in wanted:
            if is_wanted and not pipe.closed:
                poller.register(pipe, event)
                actions[pipe.fileno()] = action
        for descriptor, _ in poller.poll(1000 * max(0, deadline - time.monotonic())):
            actions[descriptor]()

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[self._stdin.write(self._unsent) or 0 :]
        except BrokenPipeError:  # its output will tell what became of it
            self._unsent = b""
            self._stdin.close()

    def _read(self) -> None:
        chunk = self._stdout.read(_CHUNK)
        self._unread += chunk
        if not chunk:
            self._stdout.close()

    def _read_log(self) -> None:
        chunk = self._stderr.read(_CHUNK)
        self._log, self._logged = (self._log + chunk)[-_LOG_KEPT:], self._logged + len(chunk)
        if not chunk:
            self._stderr.close()
        if self._logged > MOST_LOGGED:
            raise AgentError("flood", f"wrote over {MOST_LOGGED:,} bytes to standard error for one reply")

    def _ending(self) -> str:
        return self._await_exit(time.monotonic() + _SECONDS_TO_EXIT) or "closed its standard output"

    def _await_exit(self, deadline: float) -> str:
        """The warden's account of how it ended, or nothing if it has not."""
        while not self._stderr.closed and time.monotonic() < deadline:
            self._transfer(deadline, reading=False)
        self._lifeline.settimeout(max(0, deadline - time.monotonic()))
        try:
            return self._lifeline.recv(_CHUNK).decode()
        except OSError:
            return ""
