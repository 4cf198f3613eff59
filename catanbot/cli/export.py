"""`catanbot export`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from catanbot.cli.arguments import AsJson, wrong_usage
from catanbot.cli.output import bad_files_reported, print_json, print_out, progress_bar, refuse
from catanbot.support.atomic_write import check_writable
from catanbot.support.extras import require_extra
from catanbot.support.files import BadFile, as_bad_file, is_database
from catanbot.tournaments.store.reader import open_reader
from catanbot_runtime.arguments import LARGEST_NUMBER
from catanbot_runtime.model.moves import MOVE_NAMES
from catanbot_runtime.wording import counted


def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file of a tournament, a league or another run.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The Parquet file to write.")],
    decisions: Annotated[
        bool, typer.Option("--decisions", help="A row for each decision, with its features, mask and move.")
    ] = False,
    every: Annotated[
        int, typer.Option(min=1, max=LARGEST_NUMBER, metavar="N", show_default=False, help="Keep one decision in N.")
    ] = 1,
    move: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND", help="Keep only decisions with this move, such as robber; repeat for more."),
    ] = None,
    all_seats: Annotated[
        bool, typer.Option("--all-seats", help="At each decision, add a row for each seat that is waiting.")
    ] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace OUT if it exists.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write stored games to Parquet: a row for each seat of each game, or for each decision."""
    if not decisions and (every > 1 or move or all_seats):
        raise typer.BadParameter("--every, --move and --all-seats go with --decisions")
    if not set(kinds := move or MOVE_NAMES) <= set(MOVE_NAMES):
        raise typer.BadParameter(f"the moves are {', '.join(MOVE_NAMES)}", param_hint="--move")
    try:
        require_extra("research", "export")
    except ImportError as error:
        refuse("missing_extra", error, as_json)
    from catanbot.export import games, parquet

    with _sigterm_as_ctrl_c(), bad_files_reported(as_json), wrong_usage():
        _check_out(out, overwrite)
        with open_reader(file) as stored, progress_bar() as progress:
            bar = progress.add_task("exporting", total=stored.games)

            def show(done: int) -> None:
                progress.update(bar, completed=done)

            if decisions:
                from catanbot.export.decisions import SCHEMA, decision_batches

                schema, batches = SCHEMA, decision_batches(stored, show, every=every, kinds=kinds, all_seats=all_seats)
            else:
                schema, batches = games.SCHEMA, games.game_batches(stored, show)
            rows = parquet.write_parquet(out, schema, batches, stored.header, overwrite=overwrite)
    if as_json:
        print_json({"file": str(out), "games": stored.games, "rows": rows})
    else:
        print_out(f"Wrote {counted(rows, 'row')} from {counted(stored.games, 'game')} to {out}.")


@contextmanager
def _sigterm_as_ctrl_c() -> Iterator[None]:
    """Or `kill` and a batch system's time limit would leave the unfinished file, which is hidden and may be huge."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _check_out(out: Path, overwrite: bool) -> None:
    with as_bad_file(out):
        if is_database(out):
            raise BadFile(out, "it is a database, which is never replaced; the run's file comes first, and then OUT")
        if out.exists() and not (overwrite and out.is_file()):
            raise BadFile(out, "it already exists; choose another name" + ", or add --overwrite" * out.is_file())
    check_writable(out, overwrite=overwrite)
