"""`catanbot compile`."""

from typing import Annotated

import typer

from catanbot.cli.arguments import AsJson, BotArgument, bot_from
from catanbot.cli.output import bad_files_reported, say, say_json


def show_python(
    bot: BotArgument,
    plain: Annotated[
        bool, typer.Option("--no-optimise", "--no-optimize", help="Show the plain translation, loop for loop.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show the Python that a bot compiles to."""
    with bad_files_reported(as_json):
        compiled = bot_from(bot, optimise=not plain)
    if as_json:
        say_json({"file": bot, "hash": compiled.hash, "max_steps": compiled.max_steps, "source": compiled.source})
    else:
        say(*compiled.source.splitlines())
