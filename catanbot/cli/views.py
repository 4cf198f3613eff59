"""The view that a command is about: one in a file of its own, or one from a moment in a record."""

from typing import Annotated

import typer

from catanbot.cli.arguments import check_seat, wrong_usage
from catanbot.files import load_view_or_record
from catanbot_runtime.view import View

ViewArgument = Annotated[
    str, typer.Argument(metavar="VIEW_OR_RECORD", help="A position, view or record as JSON; - for standard input.")
]
PlyOption = Annotated[
    int | None, typer.Option(metavar="N", help="In a record: the moment after N decisions. By default, the last.")
]
SeatOption = Annotated[
    int | None, typer.Option(metavar="S", help="In a record: whose view. By default, the seat to act.")
]


def view_from(path: str, ply: int | None = None, seat: int | None = None) -> View:
    """Raises `BadFile`, or `typer.BadParameter` for a `--ply` or `--seat` that the file does not have."""
    source = load_view_or_record(path)
    if isinstance(source, View):
        if ply not in (None, source.ply):
            raise typer.BadParameter(f"this is a view of ply {source.ply}; others need a record", param_hint="--ply")
        if seat not in (None, source.seat):
            raise typer.BadParameter(f"this is seat {source.seat}'s view; others need a record", param_hint="--seat")
        return source
    with wrong_usage("--ply"):
        game = source.replay(ply)
    seat = game.to_act if seat is None else seat
    check_seat(seat, game.seats)
    return game.view(seat)
