"""Fuzzes both ends of the agent protocol, by giving each the same bytes as its whole input.

`catanbot agent` must reply or raise `FormatError`. The host must always get a legal answer, at worst after a forfeit.
"""

import os
from contextlib import closing
from functools import cache
from io import BytesIO
from tempfile import TemporaryFile
from types import SimpleNamespace
from unittest.mock import patch

from msgspec import Raw, json

from catanbot import FormatError, player
from catanbot.players.agents.messages import PROTOCOL, Choose, GameEnd, GameStart, Hello, Reply, Terms, encode_line
from catanbot.players.agents.player import AgentPlayer
from catanbot.players.agents.serving import serve
from catanbot_runtime.model.moves import Offer
from tests.fuzz.json_edits import edit_json
from tests.fuzz.refusals import assert_fit_to_show
from tests.support.views import SITUATIONS, game_in, stages

_DECISIONS = 6
_ODD_LINES = (b"", b" \r", b"\xef\xbb\xbf", b"\xff", b"null", b"[" * 2000, b" " * 66_000, b"9" * 5000)


@cache
def _table():
    """A game in which the seat to act may make an offer."""
    return next(game for game in stages(3, 1) if isinstance(game.view(game.to_act).decision.options[-1], Offer))


def _requests(game):
    view = game.view(game.to_act)
    shown = Raw(view.to_json())
    return Hello(PROTOCOL), GameStart(view.seat, game.seats, "7"), Choose(view.ply, 10.0, shown), GameEnd(None, shown)


def _replies(seed):
    game, chooser = _table().copy(), player("random", seed=seed)
    yield Hello(PROTOCOL)
    for _ in range(_DECISIONS):
        view = game.view(game.to_act)
        index = chooser.choose(view)
        move = view.decision.options[index]
        is_offer = isinstance(move, Offer)
        yield Reply(view.ply, offer=Terms(dict(move.give), dict(move.get))) if is_offer else Reply(view.ply, index)
        game.apply(view.seat, index)


@cache
def seeds():
    talks = [*(_requests(game_in(situation)) for situation in SITUATIONS), *map(_replies, range(12))]
    return [b"".join(map(encode_line, talk)) for talk in talks]


def mutate(data, random):
    lines, donors = data.split(b"\n"), random.choice(seeds()).splitlines()
    place, roll = random.randrange(max(1, len(lines) - 1)), random.random()
    if roll < 0.8:
        lines[place] = edit_json(lines[place], donors[place : place + 1] or donors, random)
    else:
        lines[place : place + random.randint(0, 1)] = random.sample(donors if roll < 0.95 else _ODD_LINES, k=1)
    return b"\n".join(lines)


def check(data):
    return _agent_accepts(data) | _host_accepts(data)


def _agent_accepts(data):
    replies = BytesIO()
    try:
        serve(lambda seed: player("starter" if seed % 2 else "house", seed=seed), BytesIO(data), replies)
    except FormatError as error:
        assert_fit_to_show(str(error), start="line ")
        return False
    for reply in map(json.decode, replies.getvalue().splitlines()):
        assert set(reply) in ({"type", "protocol"}, {"ply", "index"}, {"ply", "offer"})
    return True


def _host_accepts(data):
    game = _table().copy()
    with (
        TemporaryFile(buffering=0) as stdout,
        open(os.devnull, "wb", buffering=0) as stdin,  # noqa: PTH123
        open(os.devnull, "rb", buffering=0) as stderr,  # noqa: PTH123
        closing(AgentPlayer("agent")) as agent,
    ):
        stdout.write(data)
        stdout.seek(0)
        process = SimpleNamespace(stdin=stdin, stdout=stdout, stderr=stderr, wait=lambda seconds: 0)
        with patch("catanbot.players.agents.process.Popen", lambda *_, **__: process):
            for _ in range(_DECISIONS):
                if agent.forfeit is None:
                    game.apply(game.to_act, agent.choose(game.view(game.to_act)))
            agent.finish(game.view(0))
    if agent.forfeit is not None:
        assert agent.forfeit.cause != "timeout"
        assert_fit_to_show(agent.forfeit.detail)
    return agent.forfeit is None
