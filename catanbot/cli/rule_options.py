"""The flags that set a table's rules. Every command that plays gets them from here."""

import inspect
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from catanbot.cli.output import bad_files_reported, print_out
from catanbot.support.game_files import load_board_line
from catanbot.tournaments.reports.wording import rules_heading
from catanbot_runtime.formats.board_line import names_a_tile
from catanbot_runtime.game.rule_options import DEFAULT_OPTIONS
from catanbot_runtime.model.ruleset import LOWEST_TARGET, Preset

_RULES_HELP = (
    "duel is the ranked game: 2 seats, 15 points, discard limit 9, friendly robber, balanced dice and no offers. "
    "Other flags override it."
)
_BOARD_HELP = "Play on this board: its line (ore10 wool2 ...), or a file that holds a line, a view or a record."

# `--seats` is not here, because each command has its own default for it.
_FLAGS = {
    "rules": Annotated[Preset, typer.Option(case_sensitive=False, help=_RULES_HELP)],
    "target": Annotated[int, typer.Option(min=LOWEST_TARGET, metavar="N", help="The points that win.")],
    "max_offers": Annotated[
        int, typer.Option(min=0, metavar="N", help="Offers a turn; 0 turns trading between players off.")
    ],
    "max_turns": Annotated[int, typer.Option(min=1, metavar="N", help="Turns after which a game ends unfinished.")],
    "discard_limit": Annotated[int, typer.Option(min=1, metavar="N", help="A larger hand discards half on a seven.")],
    "friendly_robber": Annotated[bool, typer.Option(help="The robber spares rivals with two public points or fewer.")],
    "balanced_dice": Annotated[bool, typer.Option(help="Draw the rolls from a deck of the 36 outcomes.")],
    "board": Annotated[str | None, typer.Option(metavar="LINE_OR_FILE", help=_BOARD_HELP)],
}


def with_rule_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer a flag for each rule in place of the command's `options`, which gets those that the user gave."""

    own_parameters = inspect.signature(command).parameters

    @wraps(command)
    def with_flags(context: typer.Context, **arguments: Any) -> None:
        flags = {name: arguments.pop(name) for name in _FLAGS}
        if flags["board"] is not None and not _is_a_line(flags["board"]):
            with bad_files_reported(arguments["as_json"]):
                flags["board"] = load_board_line(flags["board"])
        arguments |= {"context": context} if "context" in own_parameters else {}
        command(options={name: value for name, value in flags.items() if _is_given(context, name)}, **arguments)

    parameters = [inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=typer.Context)]
    for parameter in own_parameters.values():
        if parameter.name == "options":
            parameters += (
                parameter.replace(name=name, annotation=_FLAGS[name], default=default)
                for name, default in DEFAULT_OPTIONS.items()
            )
        elif parameter.name != "context":
            parameters.append(parameter)
    vars(with_flags)["__signature__"] = inspect.Signature(parameters)
    with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_flags


def print_rules(settings: Mapping[str, object]) -> None:
    for line in rules_heading(settings):
        print_out(line)


def _is_a_line(board: str) -> bool:
    """Otherwise it is a file's name, though perhaps a mistyped one."""
    with suppress(OSError):  # a line may be too long for a name
        if Path(board).exists():
            return False
    return names_a_tile(board) and not re.search(r"\.[A-Za-z]+$", board)


def _is_given(context: typer.Context, name: str) -> bool:
    """A flag overrides the preset even where it repeats the standard rules' value."""
    source = context.get_parameter_source(name)
    return source is not None and source.name != "DEFAULT"
