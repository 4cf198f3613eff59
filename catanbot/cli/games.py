"""`catanbot games`."""

from pathlib import Path
from typing import Annotated

import typer
from msgspec import to_builtins

from catanbot.cli.arguments import AsJson
from catanbot.cli.output import bad_files_reported, print_json, print_out, print_table
from catanbot.tournaments.store.games import GameResult, games_of
from catanbot.tournaments.store.reader import open_reader
from catanbot_runtime.wording import counted

_SHOWN = 50


def games(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A tournament's or a league's file.")],
    entrant: Annotated[str, typer.Argument(metavar="LABEL", help="The entrant, as the results name it.")],
    result: Annotated[GameResult | None, typer.Option(help="Only the games with this result.")] = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="Only the games with this opponent; repeat for more.")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help=f"List only the first N. By default {_SHOWN}, or all in JSON."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List an entrant's stored games, by result or opponent."""
    if entrant in (against or ()):
        raise typer.BadParameter("an entrant is not its own opponent", param_hint="--against")
    with bad_files_reported(as_json), open_reader(file) as stored:
        found = list(games_of(stored, entrant, result, against or ()))
    if as_json:
        print_json({"count": len(found), "games": to_builtins(found[:limit])})
        return
    if shown := found[: limit or _SHOWN]:
        print_table(
            ("game", "seat", "result", "points", "turns", "against"),
            (
                (*map(str, (each.game, each.seat, each.result, each.points, each.turns)), ", ".join(each.opponents))
                for each in shown
            ),
        )
    more = f" These are the first {len(shown):,}; --limit N lists more." if len(shown) < len(found) else ""
    print_out(f"{counted(len(found), 'game')}, {sum(each.result == 'won' for each in found):,} won.{more}")
