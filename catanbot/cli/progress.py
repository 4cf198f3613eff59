"""How `compare` and `tune` show that they are under way."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import typer

from catanbot.cli.output import INTERRUPTED, counted, print_out, print_status, progress_bar
from catanbot.cli.run_options import resuming_advice
from catanbot.tournaments.progress import Progress


@contextmanager
def progress_shown(activity: str, out: Path | None, as_json: bool) -> Iterator[Callable[[Progress], None]]:
    """Gives the `progress` to pass on. It prints the seed and then keeps a bar, and Ctrl-C ends the command."""
    progress, games = progress_bar(), 0
    bar = progress.add_task(activity)

    def show(headway: Progress) -> None:
        nonlocal games
        if not headway.games:
            (print_status if as_json else print_out)(f"seed {headway.seed}")
            if headway.stored_games:
                print_status(f"resuming after {counted(headway.stored_games, 'stored game')}")
            progress.update(bar, total=headway.most_games)
            stack.enter_context(progress)
        games = headway.games
        progress.update(bar, completed=games)

    try:
        with ExitStack() as stack:
            yield show
    except KeyboardInterrupt:
        print_status(f"interrupted after {counted(games, 'game')}; {resuming_advice(out)}")
        raise typer.Exit(INTERRUPTED) from None
