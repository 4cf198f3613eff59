"""`catanbot show`."""

from pathlib import Path
from typing import Annotated

import typer

from catanbot.cli.arguments import AsJson
from catanbot.cli.output import bad_files_reported, print_json, print_out, print_status
from catanbot.cli.views import GameOption, PlyOption, SeatOption, ViewArgument, view_from
from catanbot.support.atomic_write import check_writable, write_file
from catanbot_runtime.formats.board_line import write_board_line


def show(
    path: ViewArgument,
    game: GameOption = None,
    ply: PlyOption = None,
    seat: SeatOption = None,
    numbers: Annotated[bool, typer.Option("--numbers", help="Number every hex, corner and edge.")] = False,
    svg: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the picture to a new file.")] = None,
    line: Annotated[bool, typer.Option("--line", help="Print only the board in one line, for --board.")] = False,
    as_json: AsJson = False,
) -> None:
    """Draw the board as SVG, as one seat sees it, and give the board in one line."""
    with bad_files_reported(as_json):
        view = view_from(path, ply, seat, game)
        picture = view.to_svg(numbers)
        if svg is not None:
            check_writable(svg)
            write_file(svg, f"{picture}\n")
    board = write_board_line(view.position.board_state.board)
    if as_json:
        print_json({"seat": view.seat, "ply": view.ply, "board": board, "svg": picture})
    elif line or svg is not None:
        print_out(board)
    else:
        print_out(*picture.splitlines())
        print_status(board)  # so that standard output is the picture alone
