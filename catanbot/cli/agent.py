"""`catanbot agent`, and the `--agent` options that other commands share."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import partial
from typing import Annotated

import typer

from catanbot.cli.arguments import players_from, wrong_usage
from catanbot.cli.output import bad_files_reported, bad_players_reported, print_status
from catanbot.cli.run_options import EngineOption
from catanbot.engines.choice import usable_engine
from catanbot.players.agents.registration import agents_registered
from catanbot.players.agents.serving import serve
from catanbot.support.files import BadFile
from catanbot_runtime.errors import FormatError

Agents = Annotated[
    list[str] | None,
    typer.Option("--agent", metavar="NAME=COMMAND", help="Make an outside program the player NAME. May be repeated."),
]
AgentTimeout = Annotated[float, typer.Option(metavar="SECONDS", help="How long an agent may take over a decision.")]


@contextmanager
def agents_from(definitions: Sequence[str] | None, timeout: float) -> Iterator[None]:
    with ExitStack() as stack:
        with wrong_usage("--agent"):
            stack.enter_context(agents_registered(definitions or (), timeout))
        yield


def agent(
    player: Annotated[str, typer.Argument(metavar="PLAYER", help="A name, a .bot file or module:Class, as for play.")],
    engine: EngineOption = "python",
) -> None:
    """Be a player for another program, over standard input and output."""
    if sys.stdin is None or sys.stdout is None:
        raise typer.BadParameter("an agent needs its standard input and output, and one of them is closed")
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    # Redirected, so that the host cannot mistake what a Python player prints for a reply.
    with redirect_stdout(sys.stderr), bad_files_reported(as_json=False), bad_players_reported(as_json=False):
        (spec,) = players_from([player])
        if requests.isatty():
            print_status('waiting for JSON lines, such as {"type": "hello", "protocol": 1}; Ctrl-D ends')
        try:
            serve(partial(spec.build, engine=usable_engine(engine)), requests, replies)
        except FormatError as error:
            raise BadFile("standard input", str(error)) from None
