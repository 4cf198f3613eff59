"""Finds the view or record that a command is about, in a JSON file or in a stored run."""

from pathlib import Path
from typing import Annotated

import typer

from catanbot.cli.arguments import check_seat, wrong_usage
from catanbot.support.files import STANDARD_INPUT, BadFile, as_bad_file, is_database
from catanbot.support.game_files import load_record, load_view_or_record
from catanbot.tournaments.store.reader import open_reader
from catanbot_runtime.game.record import Record
from catanbot_runtime.game.view import View
from catanbot_runtime.wording import counted

ViewArgument = Annotated[
    str, typer.Argument(metavar="VIEW_OR_RECORD", help="A position, view or record as JSON; - for standard input.")
]
GameOption = Annotated[
    int | None, typer.Option(metavar="N", help="In a tournament's file: which game, counting from 1.")
]
PlyOption = Annotated[
    int | None, typer.Option(metavar="N", help="In a record: the moment after N decisions. By default, the last.")
]
SeatOption = Annotated[
    int | None, typer.Option(metavar="S", help="In a record: whose view. By default, the seat to act.")
]
FromOption = Annotated[
    str | None,
    typer.Option("--from", metavar="FILE", help="Deal every game afresh from a position, or from a record's --ply."),
]


def start_from(path: str | None, ply: int | None, seat: int | None, game: int | None) -> View | None:
    """The view that `--from` names, or None to play from the opening."""
    if path is not None:
        return view_from(path, ply, seat, game)
    for flag, value, meant in ("--ply", ply, ""), ("--seat", seat, "--seats"), ("--game", game, "--games"):
        if value is not None:
            guess = f"; did you mean {meant}?" if meant else ""
            raise typer.BadParameter(f"it needs --from{guess}", param_hint=flag)
    return None


def record_from(path: str, game: int | None = None, or_else: str = "") -> Record:
    """`or_else` is what the command takes in place of a tournament's game."""
    return _stored_game(path, game, or_else) or load_record(path)


def view_from(path: str, ply: int | None = None, seat: int | None = None, game: int | None = None) -> View:
    """Raises `BadFile`, or `typer.BadParameter` for a `--ply` or `--seat` that the file does not have."""
    return view_in(source_from(path, game), ply, seat)


def source_from(path: str, game: int | None = None) -> View | Record:
    return _stored_game(path, game) or load_view_or_record(path)


def view_in(source: View | Record, ply: int | None, seat: int | None) -> View:
    if isinstance(source, View):
        if ply not in (None, source.ply):
            raise typer.BadParameter(f"this is a view of ply {source.ply}; others need a record", param_hint="--ply")
        if seat not in (None, source.seat):
            raise typer.BadParameter(f"this is seat {source.seat}'s view; others need a record", param_hint="--seat")
        return source
    with wrong_usage("--ply"):
        replayed = source.replay(ply)
    seat = replayed.to_act if seat is None else seat
    check_seat(seat, replayed.seats)
    return replayed.view(seat)


def _stored_game(path: str, game: int | None, or_else: str = "") -> Record | None:
    """None if no game is named, and the file is not a tournament's."""
    with as_bad_file(path):
        if game is None and not is_database(Path(path)):
            return None
    if path == STANDARD_INPUT:
        raise typer.BadParameter("it needs the path of a tournament's file, not standard input", param_hint="--game")
    with open_reader(Path(path)) as stored:
        if game is None:
            raise BadFile(
                path, f"it holds {counted(stored.games, 'game')}; name one with --game N{or_else and ', or '}{or_else}"
            )
        return stored.record(game)
