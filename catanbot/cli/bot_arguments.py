"""A `BOT` on the command line, for the commands that read a formula and play no game."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from catanbot.formulas.compiling import CompiledBot
from catanbot.formulas.folders import Folder, LeftOut, read_folder
from catanbot.formulas.loading import read_bot
from catanbot.players.notices import warn_of, warn_of_namesakes
from catanbot.players.registry import find, is_player_name
from catanbot.players.spec import split_settings
from catanbot.support.files import BadFile, as_bad_file

T = TypeVar("T")

BotArgument = Annotated[str, typer.Argument(metavar="BOT", help="A .bot file, or the name of a shipped bot.")]


def bot_from(argument: str, compiler: Callable[[str], T]) -> T:
    """What `compiler` makes of its text. Raises `BadFile`."""
    source, settings = split_settings(argument)
    with as_bad_file(argument):
        if "=" in settings and not Path(argument).exists():
            raise BadFile(argument, f"settings make no difference to a formula; name {source} alone")
    if not is_player_name(argument):
        return read_bot(argument, compiler)
    warn_of_namesakes([argument])
    if (text := find(argument).text) is None:
        raise BadFile(argument, "that player has no formula")
    return compiler(text)


def print_warnings(name: str, compiled: CompiledBot) -> None:
    for warning in compiled.warnings:
        print(warning.render(name), end="\n\n", file=sys.stderr, flush=True)


def summary_of(name: str, compiled: CompiledBot) -> dict[str, object]:
    """What the commands' JSON says of an accepted bot."""
    warnings = [warning.to_dict() for warning in compiled.warnings]
    return {"file": name, "hash": compiled.hash, "max_steps": compiled.max_steps, "warnings": warnings}


def bots_from(
    arguments: Iterable[str], compiler: Callable[[str], T], not_taken: Callable[[list[LeftOut]], None] = warn_of
) -> Iterator[tuple[str, T | BadFile]]:
    """Each bot's name, with what `compiler` makes of it or what is wrong.

    A folder stands for the bots in it, and its other files go to `not_taken`.
    """
    for argument in arguments:
        try:
            with as_bad_file(argument):
                is_folder = bool(argument) and not is_player_name(argument) and Path(argument).is_dir()
            names, others = read_folder(argument) if is_folder else Folder([argument], [])
        except BadFile as problem:
            yield argument, problem
            continue
        not_taken(others)
        for name in names:
            try:
                yield name, bot_from(name, compiler)
            except BadFile as problem:
                yield name, problem
