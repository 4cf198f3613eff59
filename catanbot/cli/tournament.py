"""`catanbot tournament`."""

from collections.abc import Generator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from catanbot.cli import run_options
from catanbot.cli.agent import Agents, AgentTimeout, agents_from
from catanbot.cli.arguments import AsJson, wrong_usage
from catanbot.cli.output import INTERRUPTED, print_out, print_rich, print_status, progress_bar
from catanbot.cli.report_files import check_report_files, write_report
from catanbot.cli.rule_options import with_rule_options
from catanbot.cli.views import FromOption, GameOption, PlyOption, SeatOption, start_from
from catanbot.players.agents.player import DEFAULT_TIMEOUT
from catanbot.stats.outcomes import Rotation
from catanbot.support.files import real_path
from catanbot.tournaments.schedule import DEFAULT_GAMES
from catanbot_runtime.game.rule_options import RuleOptions
from catanbot_runtime.wording import counted

if TYPE_CHECKING:
    from catanbot.tournaments.tournament import Tournament

_PLAYER_HELP = "Names, .bot files or folders, with any settings (mine.bot:depth=2). Or games.db, or games.db:top=4."


@with_rule_options
def tournament(
    context: typer.Context,
    players: Annotated[list[str], typer.Argument(metavar="PLAYER", help=_PLAYER_HELP)],
    games: Annotated[
        int, typer.Option(min=1, metavar="N", help="Games in all, rounded up to whole rotations.")
    ] = DEFAULT_GAMES,
    seats: run_options.Seats = None,
    field: Annotated[
        bool, typer.Option("--field", help="Seat the first player at every table, against the rest.")
    ] = False,
    seed: run_options.Seed = None,
    out: run_options.Out = None,
    workers: run_options.Workers = None,
    scheduler: run_options.Scheduler = None,
    engine: run_options.EngineOption = "native",
    *,
    options: RuleOptions,
    start_file: FromOption = None,
    ply: PlyOption = None,
    seat: SeatOption = None,
    game: GameOption = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a row for each player.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a report with plots.")] = None,
    skip_refused: run_options.SkipRefused = False,
    site: run_options.Site = None,
    show_text: run_options.ShowText = False,
    agents: Agents = None,
    agent_timeout: AgentTimeout = DEFAULT_TIMEOUT,
    as_json: AsJson = False,
) -> None:
    """Measure players against each other, with intervals and ratings."""
    from catanbot.tournaments.site.publishing import games_file, publish
    from catanbot.tournaments.tournament import open_tournament, stored_results

    with run_options.failures_reported(as_json), agents_from(agents, agent_timeout), ExitStack() as stack:
        check_report_files([csv, html], out)
        if site and html and real_path(html) == real_path(site / "index.html"):
            raise typer.BadParameter("the site has a page of that name", param_hint="--html")
        start = start_from(start_file, ply, seat, game)
        with wrong_usage():
            stored = stored_results(players, options, games, seats, field, seed, out, start)
            file = context.with_resource(games_file(players[0] if stored else out, site, show_text))
        if stored is None:
            opening = open_tournament(
                players, games, seats, field, options, seed, file, workers, None, scheduler, start, engine, skip_refused
            )
            with wrong_usage(), run_options.skipping_suggested(skip_refused or as_json):
                ready = stack.enter_context(opening)
            run_options.show_seed(ready.seed, as_json)
            _explain_games(ready, games)
            results = ready.results(stack.enter_context(closing(_played_until_interrupted(ready))))
        else:
            results = stored
            run_options.show_seed(results.seed, as_json)
    if as_json:
        print_out(results.to_json())
    else:
        print_rich(results)
    if stored is None and results.cut_short:
        advice = run_options.resuming_advice(out)
        print_status(f"interrupted after {results.summary.games:,} of {counted(ready.games, 'game')}; {advice}")
        raise typer.Exit(INTERRUPTED)
    # Reports are written last, and their errors go to standard error, so that a failure cannot spoil the JSON above.
    with run_options.failures_reported(as_json=False):
        for path, report in (csv, results.to_csv), (html, results.to_html):
            if path is not None:
                write_report(path, report())
        if file and site is not None:
            publish(results, file, site, show_text)
            print_status(f"the site starts at {site / 'index.html'}")
    if csv is not None and results.cut_short:  # the CSV has no place to say so, and standard output may go unread
        print_status(f"warning: {csv} holds partial results. {results.cut_short}")


def _explain_games(ready: "Tournament", asked: int) -> None:
    if ready.games != asked:
        print_status(f"playing {ready.games:,} games, not {asked:,}, to make whole rotations of {ready.seats}")
    if ready.stored_games > ready.games:
        print_status(f"the file holds {ready.stored_games:,} games; reporting the first {ready.games:,}")
    elif ready.stored_games:
        print_status(f"resuming: {ready.stored_games:,} of {ready.games:,} games are already stored")


def _played_until_interrupted(ready: "Tournament") -> Generator[Rotation, None, None]:
    """After Ctrl-C, the rotations that were finished still count."""
    stored = min(ready.stored_games, ready.games)
    with suppress(KeyboardInterrupt), progress_bar() as progress, closing(ready.play()) as rotations:
        bar = progress.add_task("playing", total=ready.games, completed=stored)
        for rotation in rotations:
            if rotation.index * ready.seats >= stored:  # stored ones would skew the estimate of the time left
                progress.advance(bar, ready.seats)
            yield rotation
