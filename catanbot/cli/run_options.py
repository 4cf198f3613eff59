"""What the commands that play many games have in common: their options, and how they fail."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from catanbot.cli.output import bad_files_reported, bad_players_reported, print_out, print_status, refuse
from catanbot.engines.choice import Engine
from catanbot.support.files import BadFile
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS

Formula = Annotated[str, typer.Argument(metavar="BOT", help="A .bot file or an example bot, with any :depth=.")]
Against = Annotated[
    list[str] | None, typer.Option(metavar="PLAYER", help="An opponent; repeat for more. By default, the bot as it is.")
]
Seats = Annotated[int | None, typer.Option(min=MIN_SEATS, max=MAX_SEATS, metavar="K", help="Seats at a table.")]
Seed = Annotated[int | None, typer.Option(metavar="S", help="The same seed plays the same games.")]
Workers = Annotated[int | None, typer.Option(min=1, metavar="W", help="Processes to play on. By default, one a core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on a Dask cluster: tcp://HOST:8786.")]
EngineOption = Annotated[
    Engine, typer.Option(help="Both play the same moves. Native is far faster; Python starts at once.")
]
SkipRefused = Annotated[bool, typer.Option("--skip-refused", help="Go on without the files that are refused.")]
Site = Annotated[Path | None, typer.Option(metavar="DIR", help="Write pages to publish, with games to step through.")]
ShowText = Annotated[bool, typer.Option("--show-text", help="Put each bot's text on its page of the site.")]

_FLAG_MEANT = {
    ".bot": "tune --write",
    ".csv": "tournament --csv",
    ".htm": "tournament --html",
    ".html": "tournament --html",
    ".json": "--json",
}


def _not_a_report(out: Path | None) -> Path | None:
    """Refuses a name that suggests the user took `--out` for where a report or a tuned bot goes."""
    if out is not None and (flag := _FLAG_MEANT.get(out.suffix.lower())):
        raise typer.BadParameter(f"it takes the games, as SQLite: name it like games.db. For {out.suffix}, use {flag}")
    return out


_OUT_HELP = "Store the games in this SQLite file, or resume from it."
Out = Annotated[Path | None, typer.Option(metavar="FILE", help=_OUT_HELP, callback=_not_a_report)]


@contextmanager
def failures_reported(as_json: bool) -> Iterator[None]:
    """Ends the command on a `BadFile`, a `PlayerError` or a `WorkerError`."""
    # Imported late, as is all that runs games, so that the other commands start quickly.
    from catanbot.tournaments.worker import WorkerError

    try:
        with bad_files_reported(as_json), bad_players_reported(as_json):
            yield
    except WorkerError as error:
        refuse("bad_worker", error, as_json)


@contextmanager
def skipping_suggested(quiet: bool) -> Iterator[None]:
    try:
        yield
    except ExceptionGroup as group:
        if not quiet and any(isinstance(each, BadFile) and os.path.lexists(each.path) for each in group.exceptions):
            print_status("These cannot play. With --skip-refused, the others go on without the files that are refused.")
        raise


def show_seed(seed: int, as_json: bool) -> None:
    (print_status if as_json else print_out)(f"seed {seed}")


def resuming_advice(out: Path | None) -> str:
    return "with --out FILE, a run can be resumed" if out is None else "the same command resumes"
