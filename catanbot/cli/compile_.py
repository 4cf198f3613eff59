"""`catanbot compile`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from catanbot.cli.arguments import AsJson, bot_from
from catanbot.cli.output import REFUSED, bad_files_reported, complain, counted, say, say_json
from catanbot.files import BadFile, blamed_on, bot_files_in, read_bot
from catanbot.hosting.store import BotStore
from catanbot.players.registry import example_bots

_BOT_HELP = "A .bot file, or the name of an example bot. With --store, any number of them, and folders."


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
        compiled = bot_from(bot, optimise=not plain)
    if as_json:
        say_json({"file": bot, "hash": compiled.hash, "max_steps": compiled.max_steps, "source": compiled.source})
    else:
        say(*compiled.source.splitlines())


def _keep(bots: Iterable[str], folder: str, as_json: bool) -> None:
    """A refused bot does not hold up the others. A store that cannot be written does."""
    accepted, refused = [], []
    with bad_files_reported(as_json), blamed_on(folder):
        store = BotStore(folder)
        for name, outcome in _outcomes(store, bots):
            if isinstance(outcome, BadFile):
                refused.append(outcome.to_dict())
                if not as_json:
                    complain(outcome)
            else:
                accepted.append({"file": name, "hash": outcome, "max_steps": store.get(outcome).max_steps})
                if not as_json:
                    say(f"{outcome}  {name}")
    if as_json:
        say_json({"store": folder, "accepted": accepted, "refused": refused})
    else:
        say(f"{counted(len(accepted), 'bot')} stored in {folder}, {len(refused):,} refused")
    if refused:
        raise typer.Exit(REFUSED)


def _outcomes(store: BotStore, arguments: Iterable[str]) -> Iterator[tuple[str, str | BadFile]]:
    """Each bot's name, with its hash or what is wrong with it."""
    for name in arguments:
        try:
            with blamed_on(name):
                is_folder = bool(name) and name not in example_bots() and Path(name).is_dir()
            members = bot_files_in(name) if is_folder else [name]
        except BadFile as problem:
            yield name, problem
        else:
            yield from ((member, _put(store, member)) for member in members)


def _put(store: BotStore, name: str) -> str | BadFile:
    try:
        return store.put(example_bots()[name]) if name in example_bots() else read_bot(name, store.put)
    except BadFile as problem:
        return problem
