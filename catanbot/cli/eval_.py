"""`catanbot eval`."""

from typing import Annotated

import typer

from catanbot.cli.arguments import AsJson, check_seat
from catanbot.cli.bot_arguments import BotArgument, bot_from, print_warnings
from catanbot.cli.output import bad_files_reported, print_json, print_table
from catanbot.formulas.compiling import compile_bot
from catanbot.support.game_files import load_view


def evaluate(
    bot: BotArgument,
    position: Annotated[
        str, typer.Argument(metavar="POSITION", help="A position or view as JSON; - for standard input.")
    ],
    seat: Annotated[int | None, typer.Option(help="Score this seat alone, counting from 0.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score each seat of a position with a bot's formula."""
    with bad_files_reported(as_json):
        compiled, view = bot_from(bot, compile_bot), load_view(position)
    if seat is not None:
        check_seat(seat, len(view.seats))
    scores = {each: compiled.evaluate(view, each) for each in range(len(view.seats)) if seat in (None, each)}
    if as_json:
        rows = [{"seat": each, "value": score.value, "steps": score.steps} for each, score in scores.items()]
        warnings = [warning.to_dict() for warning in compiled.warnings]
        print_json({"hash": compiled.hash, "seen_from": view.seat, "scores": rows, "warnings": warnings})
    else:
        print_warnings(bot, compiled)
        own = {view.seat: " (own view)"}
        print_table(
            ("seat", "score", "steps"),
            ((f"{each}{own.get(each, '')}", repr(score.value), f"{score.steps:,}") for each, score in scores.items()),
        )
