"""`catanbot check`."""

from typing import Annotated

import typer

from catanbot.cli.arguments import AsJson, bot_from
from catanbot.cli.output import REFUSED, complain, counted, say, say_json
from catanbot.files import BadFile


def check(
    bots: Annotated[list[str], typer.Argument(metavar="BOT", help="The .bot files, or names of example bots.")],
    as_json: AsJson = False,
) -> None:
    """Check bots, and show their refusals or their hash and steps."""
    accepted, refused = [], []
    for name in bots:
        try:
            bot = bot_from(name)
        except BadFile as problem:
            refused.append(problem.to_dict())
            if not as_json:
                complain(problem)
        else:
            accepted.append({"file": name, "hash": bot.hash, "max_steps": bot.max_steps})
            if not as_json:
                say(f"{name}: ok, at most {counted(bot.max_steps, 'step')}, hash {bot.hash}")
    if as_json:
        say_json({"accepted": accepted, "refused": refused})
    if refused:
        raise typer.Exit(REFUSED)
