"""The host's side of the protocol: a player that gets its moves from an agent process."""

import shlex
from collections.abc import Iterable
from threading import Lock
from typing import TypeVar

from msgspec import Raw
from msgspec.json import Decoder

from catanbot.players.agents import messages
from catanbot.players.agents.fingerprint import program_fingerprint
from catanbot.players.agents.forfeit import AgentError, Forfeit
from catanbot.players.agents.messages import PROTOCOL, Choose, GameEnd, GameStart, Hello, Reply, encode_line
from catanbot.players.agents.process import AgentProcess
from catanbot.players.agents.quoting import clipped, log_excerpt, quoted
from catanbot.players.guard import Guarded
from catanbot.players.house import HousePlayer
from catanbot.players.protocol import Answer, Player
from catanbot_runtime.errors import FormatError, IllegalMove
from catanbot_runtime.game.view import View
from catanbot_runtime.model.moves import Offer
from catanbot_runtime.rules.movegen import offer_error

DEFAULT_TIMEOUT = 10.0
STARTUP_SECONDS = 5.0  # added to the timeout for the agent's hello

T = TypeVar("T")


class AgentPlayer:
    """Plays one seat of one game, with a process that starts at its first decision. Call `close` when done.

    Its answers are always legal: at the agent's first error it sets `forfeit`, and `house` answers from then on.
    A process is never reused, since the games of a rotation share their dice and it could remember them.
    """

    def __init__(self, command: str, seed: int = 0, timeout: float = DEFAULT_TIMEOUT) -> None:
        self.forfeit: Forfeit | None = None
        self.error: AgentError | None = None  # the reason for `forfeit`
        self._command, self._timeout, self._house = split_command(command), timeout, HousePlayer(seed)
        self._process: AgentProcess | None = None
        self._closed = False
        self._lock = Lock()

    @property
    def fingerprint(self) -> str:
        return program_fingerprint(self._command)

    def choose(self, view: View) -> Answer:
        if view.decision is None:
            return None
        with self._lock:
            if not self._closed and self.forfeit is None:
                try:
                    return _answer_in(self._reply_to(view), view)
                except AgentError as error:
                    if not self._closed:  # if `close` killed it, the agent is not at fault
                        self.error = AgentError(error.cause, error.detail, self._log_behind(error))
                        self.forfeit = Forfeit(view.seat, view.ply, error.cause, str(self.error))
                    self._end_process()
        return self._house.choose(view)

    def finish(self, view: View) -> None:
        """Sends the agent its last view, gives it time to exit, and calls `close`."""
        with self._lock:
            if self._process is not None:
                self._process.finish(encode_line(GameEnd(view.winner, Raw(view.to_json()))))
        self.close()

    def close(self) -> None:
        """Kills the process. Any thread may call this, and a `choose` that is waiting then returns."""
        self._closed = True
        if process := self._process:
            process.kill()
        with self._lock:
            self._end_process()

    def _reply_to(self, view: View) -> Reply:
        request = encode_line(Choose(view.ply, self._timeout, Raw(view.to_json())))
        if self._process is None:
            self._start()
            request = encode_line(GameStart(view.seat, len(view.seats), str(self._house.seed))) + request
        return self._ask(request, messages.REPLIES, self._timeout)

    def _start(self) -> None:
        self._process = AgentProcess(self._command)
        if self._closed:  # another thread called `close` just before the process existed
            self._process.kill()
        hello = self._ask(encode_line(Hello(PROTOCOL)), messages.HELLOS, self._timeout + STARTUP_SECONDS)
        if hello.protocol != PROTOCOL:
            raise AgentError(
                "illegal", f"speaks protocol {clipped(hello.protocol)}, and this catanbot speaks {PROTOCOL}"
            )

    def _ask(self, request: bytes, decoder: Decoder[T], seconds: float) -> T:
        assert self._process is not None
        line = self._process.ask(request, seconds)
        try:
            return messages.decode_line(line, decoder)
        except FormatError as error:
            raise AgentError("illegal", f"wrote {quoted(line)}: {clipped(error)}") from None

    def _log_behind(self, error: AgentError) -> str:
        return log_excerpt(self._process.stderr_tail) if self._process and error.cause in ("crash", "timeout") else ""

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.close()


def agent_in(player: Player) -> AgentPlayer | None:
    inner = player.player if isinstance(player, Guarded) else player
    return inner if isinstance(inner, AgentPlayer) else None


def forfeits_of(players: Iterable[Player]) -> tuple[Forfeit, ...]:
    return tuple(agent.forfeit for agent in map(agent_in, players) if agent and agent.forfeit)


def split_command(command: str) -> list[str]:
    """Splits a command into arguments. Quotes and backslashes work as in a shell, and nothing is expanded."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise ValueError(f"the command cannot be split into words: {str(error).lower()}") from None
    if not words:
        raise ValueError("the command is empty")
    return words


def _answer_in(reply: Reply, view: View) -> int | Offer:
    assert view.decision is not None
    if reply.ply != view.ply:
        raise AgentError("illegal", f"answered for ply {clipped(reply.ply)}")
    if reply.offer is not None:
        try:
            offer = Offer(reply.offer.give, reply.offer.get)
        except IllegalMove as error:
            raise AgentError("illegal", f"made an illegal offer: {clipped(error)}") from None
        if fault := offer_error(offer, view.position, view.turn_state):
            raise AgentError("illegal", f"made an illegal offer: {fault}")
        return offer
    last = len(view.decision.options) - 1
    if reply.index is None or not 0 <= reply.index <= last:
        raise AgentError("illegal", f"chose option {clipped(reply.index)}, where they run from 0 to {last}")
    return reply.index
