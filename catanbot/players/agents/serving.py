"""The agent's side of the protocol: serves one of catanbot's players, for any number of games in a row."""

from collections.abc import Callable
from functools import partial
from operator import index
from typing import BinaryIO

from msgspec.structs import astuple

from catanbot.players.agents import messages
from catanbot.players.agents.messages import PROTOCOL, Choose, GameEnd, GameStart, Hello, Reply, Request, Terms
from catanbot.players.loader import describe
from catanbot.players.protocol import Player, PlayerError
from catanbot_runtime.errors import FormatError
from catanbot_runtime.formats.view import read_view
from catanbot_runtime.game.view import View
from catanbot_runtime.model.moves import Offer

MAX_REQUEST_BYTES = 1_000_000


def serve(build: Callable[[int], Player], requests: BinaryIO, replies: BinaryIO) -> None:
    """Answers requests until end of input. `build` makes a player from a seed. A bad line raises `FormatError`."""
    session = _Session(build)
    for number, line in enumerate(iter(partial(requests.readline, MAX_REQUEST_BYTES + 1), b""), start=1):
        try:
            if len(line) > MAX_REQUEST_BYTES:
                raise FormatError(f"it is over {MAX_REQUEST_BYTES:,} bytes")
            reply = None if line.isspace() else session.reply_to(messages.decode_line(line, messages.REQUESTS))
        except FormatError as error:
            raise FormatError(f"line {number}: {error}") from None
        if reply is not None:
            replies.write(messages.encode_line(reply))
            replies.flush()


class _Session:
    def __init__(self, build: Callable[[int], Player]) -> None:
        self._build = build
        self._player: Player | None = None

    def reply_to(self, request: Request) -> Hello | Reply | None:
        match request:
            case Hello():
                return Hello(PROTOCOL)  # the host decides whether it accepts this version
            case GameStart(seed=seed):
                self._player = self._build(int(seed))
            case Choose(ply=ply, view=view):
                return self._choose(ply, View(*astuple(read_view(bytes(view), ignore_unknown=True))))
            case GameEnd():
                self._player = None
        return None

    def _choose(self, ply: int, view: View) -> Reply:
        if self._player is None:
            raise FormatError("choose came before game_start")
        if view.decision is None:
            raise FormatError("the view has no decision")
        try:
            answer = self._player.choose(view)
            if isinstance(answer, Offer):
                return Reply(ply, offer=Terms(dict(answer.give), dict(answer.get)))
            return Reply(ply, None if answer is None else index(answer))
        except Exception as error:
            raise PlayerError(f"the player failed at ply {ply}: {describe(error)}") from error
