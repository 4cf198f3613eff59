"""How `compare` and `tune` show that they are under way."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import typer

from catanbot.cli.output import INTERRUPTED, counted, progress_bar, remark, say
from catanbot.cli.run_options import resuming_advice
from catanbot.tournaments.progress import Headway


@contextmanager
def headway_shown(activity: str, out: Path | None, as_json: bool) -> Iterator[Callable[[Headway], None]]:
    """Gives the `progress` to pass on. It prints the seed and then keeps a bar, and Ctrl-C ends the command."""
    progress, games = progress_bar(), 0
    bar = progress.add_task(activity)

    def show(headway: Headway) -> None:
        nonlocal games
        if not headway.games:
            (remark if as_json else say)(f"seed {headway.seed}")
            if headway.stored_games:
                remark(f"resuming after {counted(headway.stored_games, 'stored game')}")
            progress.update(bar, total=headway.most_games)
            stack.enter_context(progress)
        games = headway.games
        progress.update(bar, completed=games)

    try:
        with ExitStack() as stack:
            yield show
    except KeyboardInterrupt:
        remark(f"interrupted after {counted(games, 'game')}; {resuming_advice(out)}")
        raise typer.Exit(INTERRUPTED) from None
