"""The arguments that several commands take."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

from catanbot.players.notices import warn_about
from catanbot.players.spec import PlayerSpec
from catanbot.support.files import BadFile
from catanbot_compiler.diagnostics.excerpt import printable
from catanbot_runtime.arguments import checked_seat

AsJson = Annotated[bool, typer.Option("--json", help="Print the result, or the refusals, as JSON.")]


def players_from(arguments: Sequence[str]) -> list[PlayerSpec]:
    """Checks them all, so that every bad file is reported at once."""
    specs, problems = {}, []
    for argument in dict.fromkeys(arguments):
        try:
            with wrong_usage("PLAYER"):
                specs[argument] = PlayerSpec.parse(argument)
        except BadFile as problem:
            problems.append(problem)
    if problems:
        raise ExceptionGroup("some players cannot be seated", problems)
    warn_about(list(specs.values()), arguments)
    return [specs[argument] for argument in arguments]


def check_seat(seat: int, seats: int) -> None:
    with wrong_usage("--seat"):
        checked_seat(seat, seats)


@contextmanager
def wrong_usage(parameter: str | None = None) -> Iterator[None]:
    """Reports a `ValueError` as wrong usage of the command."""
    try:
        yield
    except ValueError as error:
        raise typer.BadParameter(printable(str(error)), param_hint=parameter) from None
