"""An outside program in a seat."""

import shlex
from collections.abc import Iterable
from threading import Lock
from typing import TypeVar

from msgspec import Raw
from msgspec.json import Decoder

from catanbot.players.agents import messages
from catanbot.players.agents.forfeit import AgentError, Forfeit
from catanbot.players.agents.messages import PROTOCOL, Choose, GameEnd, GameStart, Hello, Reply, line_of
from catanbot.players.agents.process import AgentProcess
from catanbot.players.guard import Guarded
from catanbot.players.house import HousePlayer
from catanbot.players.protocol import Answer, Player
from catanbot_compiler.diagnostics.excerpt import printable
from catanbot_runtime.errors import FormatError, IllegalMove
from catanbot_runtime.game.view import View
from catanbot_runtime.model.moves import Offer
from catanbot_runtime.rules.movegen import offer_error

DEFAULT_TIMEOUT = 10.0
SECONDS_TO_START = 5.0  # on top of the timeout, for its hello

_LONGEST_QUOTE = 160

T = TypeVar("T")


class AgentPlayer:
    """One seat of one game, with a process of its own that starts at its first decision. Call `close` when done.

    Its answers are always legal: after the agent's first fault `forfeit` is set, and they are those of `house`.
    A process is never reused, since the games of a rotation share their dice and it could remember them.
    """

    def __init__(self, command: str, seed: int = 0, timeout: float = DEFAULT_TIMEOUT) -> None:
        self.forfeit: Forfeit | None = None
        self._command, self._timeout, self._stand_in = words_of(command), timeout, HousePlayer(seed)
        self._process: AgentProcess | None = None
        self._closed = False
        self._talking = Lock()

    def choose(self, view: View) -> Answer:
        if view.decision is None:
            return None
        with self._talking:
            if not self._closed and self.forfeit is None:
                try:
                    return _answer_in(self._reply_to(view), view)
                except AgentError as fault:
                    if not self._closed:  # or else the host killed it
                        self.forfeit = Forfeit(view.seat, view.ply, fault.cause, self._account_of(fault))
                    self._end_program()
        return self._stand_in.choose(view)

    def finish(self, view: View) -> None:
        """Show the agent its last view, let it exit, and `close`."""
        with self._talking:
            if self._process is not None:
                self._process.dismiss(line_of(GameEnd(view.winner, Raw(view.to_json()))))
        self.close()

    def close(self) -> None:
        """End the process at once. Any thread may, and a `choose` that is waiting then returns."""
        self._closed = True
        if program := self._process:
            program.kill()
        with self._talking:
            self._end_program()

    def _reply_to(self, view: View) -> Reply:
        request = line_of(Choose(view.ply, self._timeout, Raw(view.to_json())))
        if self._process is None:
            self._start()
            request = line_of(GameStart(view.seat, len(view.seats), str(self._stand_in.seed))) + request
        return self._ask(request, messages.REPLIES, self._timeout)

    def _start(self) -> None:
        self._process = AgentProcess(self._command)
        if self._closed:  # just now, by a thread that found nothing to kill
            self._process.kill()
        hello = self._ask(line_of(Hello(PROTOCOL)), messages.HELLOS, self._timeout + SECONDS_TO_START)
        if hello.protocol != PROTOCOL:
            raise AgentError(
                "illegal", f"speaks protocol {_clipped(hello.protocol)}, and this catanbot speaks {PROTOCOL}"
            )

    def _ask(self, request: bytes, decoder: Decoder[T], seconds: float) -> T:
        assert self._process is not None
        line = self._process.ask(request, seconds)
        try:
            return messages.parsed(line, decoder)
        except FormatError as error:
            raise AgentError("illegal", f"wrote {_quoted(line)}: {_clipped(error)}") from None

    def _account_of(self, fault: AgentError) -> str:
        last_stderr_line = (
            self._process.last_stderr_line if self._process and fault.cause in ("crash", "timeout") else b""
        )
        return printable(
            f"{fault.detail}, having logged {_quoted(last_stderr_line)}" if last_stderr_line else fault.detail
        )

    def _end_program(self) -> None:
        program, self._process = self._process, None
        if program is not None:
            program.close()


def agent_in(player: Player) -> AgentPlayer | None:
    inner = player.player if isinstance(player, Guarded) else player
    return inner if isinstance(inner, AgentPlayer) else None


def forfeits_of(players: Iterable[Player]) -> tuple[Forfeit, ...]:
    return tuple(agent.forfeit for agent in map(agent_in, players) if agent and agent.forfeit)


def words_of(command: str) -> list[str]:
    """Quotes and backslashes work as in a shell, and nothing else does."""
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
        raise AgentError("illegal", f"answered for ply {_clipped(reply.ply)}")
    if reply.offer is not None:
        try:
            offer = Offer(reply.offer.give, reply.offer.get)
        except IllegalMove as error:
            raise AgentError("illegal", f"made an illegal offer: {_clipped(error)}") from None
        if fault := offer_error(offer, view.position, view.turn_state):
            raise AgentError("illegal", f"made an illegal offer: {fault}")
        return offer
    last = len(view.decision.options) - 1
    if reply.index is None or not 0 <= reply.index <= last:
        raise AgentError("illegal", f"chose option {_clipped(reply.index)}, where they run from 0 to {last}")
    return reply.index


def _quoted(line: bytes) -> str:
    return f"`{_clipped(line.decode(errors='replace').strip())}`"


def _clipped(value: object) -> str:
    text = printable(str(value)[: _LONGEST_QUOTE + 1])  # spelling a character out makes it longer
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."
