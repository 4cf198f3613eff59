"""`catanbot compile`."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated

import typer

from catanbot.cli.arguments import AsJson
from catanbot.cli.bot_arguments import bot_from, bots_from, print_warnings, summary_of
from catanbot.cli.output import REFUSED, bad_files_reported, print_error, print_json, print_out
from catanbot.formulas.compiling import compile_bot
from catanbot.formulas.store import BotStore
from catanbot.support.files import BadFile, as_bad_file
from catanbot_runtime.wording import counted

_BOT_HELP = "A .bot file, or the name of a shipped bot. With --store, any number of them, and folders."


def show_python(
    bots: Annotated[list[str], typer.Argument(metavar="BOT", help=_BOT_HELP)],
    plain: Annotated[
        bool, typer.Option("--no-optimise", "--no-optimize", help="Show the plain translation, loop for loop.")
    ] = False,
    store: Annotated[
        str | None, typer.Option(metavar="DIR", help="Keep the bots in this store instead, and show their hashes.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show the Python that a bot compiles to, or compile bots into a store."""
    if store is None:
        if len(bots) > 1:
            raise typer.BadParameter("one bot is shown at a time; several need --store DIR", param_hint="BOT")
        _show(bots[0], plain, as_json)
    elif plain:
        raise typer.BadParameter("a store holds only optimised bots", param_hint="--no-optimise")
    elif not store:
        raise typer.BadParameter("the path is empty", param_hint="--store")
    else:
        _keep(bots, store, as_json)


def _show(bot: str, plain: bool, as_json: bool) -> None:
    with bad_files_reported(as_json):
        compiled = bot_from(bot, partial(compile_bot, optimise=not plain))
    if as_json:
        print_json({**summary_of(bot, compiled), "source": compiled.source})
    else:
        print_warnings(bot, compiled)
        print_out(*compiled.source.splitlines())


def _keep(bots: Iterable[str], folder: str, as_json: bool) -> None:
    """A refused bot does not hold up the others. A store that cannot be written ends the command."""
    accepted, refused = [], []
    with bad_files_reported(as_json), as_bad_file(folder):
        store = BotStore(folder)
        for name, outcome in bots_from(bots, store.put):
            if isinstance(outcome, BadFile):
                refused.append(outcome.to_dict())
                if not as_json:
                    print_error(outcome)
            else:
                compiled = store.get(outcome)
                accepted.append(summary_of(name, compiled))
                if not as_json:
                    print_warnings(name, compiled)
                    print_out(f"{outcome}  {name}")
    if as_json:
        print_json({"store": folder, "accepted": accepted, "refused": refused})
    else:
        print_out(f"{counted(len(accepted), 'bot')} stored in {folder}, {len(refused):,} refused")
    if refused:
        raise typer.Exit(REFUSED)
