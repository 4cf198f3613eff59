"""Shows the progress of `compare`, `tune` and `terms`, and reports their failures."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from math import isclose
from pathlib import Path

import typer

from catanbot.cli.arguments import wrong_usage
from catanbot.cli.output import INTERRUPTED, bad_players_reported, print_status, progress_bar
from catanbot.cli.run_options import failures_reported, resuming_advice, show_seed
from catanbot.tournaments.progress import Progress
from catanbot_runtime.wording import counted


@contextmanager
def run_shown(
    activity: str, out: Path | None, as_json: bool, describe: Callable[[Progress], str] | None = None
) -> Iterator[Callable[[Progress], None]]:
    """Gives a `progress` function that prints the seed and draws a bar. A failure or Ctrl-C ends the command."""
    progress, games, total = progress_bar(), 0, 0
    bar = progress.add_task(activity)

    def show(latest: Progress) -> None:
        nonlocal games, total
        if not latest.games:
            show_seed(latest.seed, as_json)
            if latest.stored_games:
                print_status(f"resuming after {counted(latest.stored_games, 'stored game')}")
            stack.enter_context(progress)
        games = latest.games
        # A tuning's total is an estimate, and each change to it makes the bar forget its speed.
        if games > total or not isclose(total, latest.most_games, rel_tol=0.03):
            total = latest.most_games
        progress.update(bar, completed=games, total=total, description=describe(latest) if describe else None)

    try:
        # Bad players come after wrong usage, because a `PlayerError` is a `ValueError` too.
        with failures_reported(as_json), wrong_usage(), bad_players_reported(as_json), ExitStack() as stack:
            yield show
    except KeyboardInterrupt:
        print_status(f"interrupted after {counted(games, 'game')}; {resuming_advice(out)}")
        raise typer.Exit(INTERRUPTED) from None
