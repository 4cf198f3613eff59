"""An agent's process and pipes. Every read and write is limited in time and size, whatever the agent does."""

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

MAX_REPLY_BYTES = 65_536
MAX_STDERR_BYTES = 1_000_000  # for one reply

_SUPERVISOR = Path(__file__).with_name("supervisor.py")
_CHUNK = 65_536
_STDERR_TAIL_BYTES = 250_000  # room for the 1,024 frames that Java prints after its error
_EXIT_TIMEOUT = 2.0
_LONGEST_WAIT = 0.05
_LINE = re.compile(rb"\s*+([^\n]++)\n")


class _Countdown:
    """Counts only the time for which this process runs. While it is stopped, the agent is too, or is waiting for it.

    No signal reaches every thread when a process is resumed. So each wait is short, and a far longer one was a stop.
    """

    def __init__(self, seconds: float) -> None:
        self._left, self._read_at = seconds, time.monotonic()

    def next_wait(self) -> float:
        """How many seconds to wait before asking again. It is 0 once the time is up."""
        now = time.monotonic()
        self._left -= min(now - self._read_at, 2 * _LONGEST_WAIT)
        self._read_at = now
        return max(0, min(self._left, _LONGEST_WAIT))


class AgentProcess:
    """Use it from one thread at a time. Any thread may call `kill`."""

    def __init__(self, command: Sequence[str]) -> None:
        self._control, supervisor_end = socket.socketpair()
        with supervisor_end, ExitStack() as on_failure:
            on_failure.enter_context(self._control)
            # In a session of its own, the supervisor survives a signal to the host's process group, such as Ctrl-C.
            self._supervisor = Popen(
                [sys.executable, "-I", "-S", _SUPERVISOR, str(supervisor_end.fileno()), *command],
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                bufsize=0,
                pass_fds=[supervisor_end.fileno()],
                start_new_session=True,
            )
            on_failure.pop_all()
        stdin, stdout, stderr = self._supervisor.stdin, self._supervisor.stdout, self._supervisor.stderr
        assert stdin and stdout and stderr  # noqa: PT018
        self._stdin, self._stdout, self._stderr = stdin, stdout, stderr
        os.set_blocking(stdin.fileno(), False)
        self._unsent = self._unread = b""
        self._stderr_tail, self._stderr_bytes = bytearray(), 0

    @property
    def stderr_tail(self) -> bytes:
        return bytes(self._stderr_tail)

    def ask(self, request: bytes, seconds: float) -> bytes:
        """Sends the whole request, and returns the agent's next line that is not blank. Raises `AgentError`."""
        countdown = self._begin(request, seconds)
        # Poll once more when the time is up, so that an agent does not time out because the host was descheduled.
        late = False
        while not (line := _LINE.match(self._unread, 0, MAX_REPLY_BYTES)) or self._unsent:
            if not line and len(self._unread) >= MAX_REPLY_BYTES:
                raise AgentError("flood", f"wrote over {MAX_REPLY_BYTES:,} bytes for one reply")
            if not line and self._stdout.closed:
                raise AgentError("crash", self._exit_reason())
            if late:
                raise AgentError("timeout", f"{'read no input' if self._unsent else 'gave no reply'} in {seconds:g} s")
            wait = countdown.next_wait()
            late = not wait
            self._transfer(wait, reading=not line)
        self._unread = self._unread[line.end() :]
        return line[1]

    def finish(self, message: bytes) -> None:
        """Sends a last message, closes the agent's input, and waits briefly for it to exit."""
        countdown = self._begin(message, _EXIT_TIMEOUT)
        with suppress(AgentError):
            while self._unsent and (wait := countdown.next_wait()):
                self._transfer(wait, reading=False)
            self._stdin.close()
            self._await_exit(countdown)

    def kill(self) -> None:
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)  # unlike `close`, this works even if a fork holds a copy

    def close(self) -> None:
        """Kills the agent and every process that it started, and waits until they are gone."""
        self.kill()
        for channel in self._control, self._stdin, self._stdout, self._stderr:
            channel.close()
        with suppress(TimeoutExpired):  # a process in uninterruptible sleep dies when it wakes
            self._supervisor.wait(10 * _EXIT_TIMEOUT)

    def _begin(self, message: bytes, seconds: float) -> _Countdown:
        self._unsent, self._stderr_bytes = b"" if self._stdin.closed else message, 0
        return _Countdown(seconds)

    def _transfer(self, seconds: float, *, reading: bool) -> None:
        """Waits until a pipe is ready, and moves one chunk through each pipe that is."""
        wanted = [
            (self._stderr, select.POLLIN, self._read_stderr, True),
            (self._stdin, select.POLLOUT, self._write, bool(self._unsent)),
            (self._stdout, select.POLLIN, self._read, reading),
        ]
        poller, actions = select.poll(), {}
        for pipe, event, action, is_wanted in wanted:
            if is_wanted and not pipe.closed:
                poller.register(pipe, event)
                actions[pipe.fileno()] = action
        for descriptor, _ in poller.poll(1000 * seconds):
            actions[descriptor]()

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[self._stdin.write(self._unsent) or 0 :]
        except BrokenPipeError:  # the reader will see the end of its output, and report why
            self._unsent = b""
            self._stdin.close()

    def _read(self) -> None:
        chunk = self._stdout.read(_CHUNK)
        self._unread += chunk
        if not chunk:
            self._stdout.close()

    def _read_stderr(self) -> None:
        chunk = self._stderr.read(_CHUNK)
        self._stderr_bytes += len(chunk)
        self._stderr_tail += chunk
        del self._stderr_tail[:-_STDERR_TAIL_BYTES]
        if not chunk:
            self._stderr.close()
        if self._stderr_bytes > MAX_STDERR_BYTES:
            raise AgentError("flood", f"wrote over {MAX_STDERR_BYTES:,} bytes to standard error for one reply")

    def _exit_reason(self) -> str:
        return self._await_exit(_Countdown(_EXIT_TIMEOUT)) or "closed its standard output"

    def _await_exit(self, countdown: _Countdown) -> str:
        """The supervisor's report of how the agent ended, or "" if it is still running when the time is up."""
        while not self._stderr.closed and (wait := countdown.next_wait()):
            self._transfer(wait, reading=False)
        while True:
            self._control.settimeout(countdown.next_wait())
            try:
                return self._control.recv(_CHUNK).decode()
            except TimeoutError:
                continue
            except OSError:  # with a timeout of 0, this is `BlockingIOError`
                return ""
