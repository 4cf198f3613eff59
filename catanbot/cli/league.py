"""`catanbot league`, and its subcommands."""

from pathlib import Path
from typing import Annotated

import typer
from msgspec import to_builtins

import catanbot
from catanbot.cli import run_options
from catanbot.cli.arguments import AsJson, wrong_usage
from catanbot.cli.output import (
    INTERRUPTED,
    bad_files_reported,
    print_json,
    print_out,
    print_status,
    print_table,
    progress_bar,
)
from catanbot.cli.rule_options import print_rules, with_rule_options
from catanbot.formulas.copies import copies_note
from catanbot.formulas.loading import BOT_SUFFIX
from catanbot.support.files import as_bad_file, read_file
from catanbot.tournaments.progress import Progress
from catanbot.tournaments.schedule import DEFAULT_GAMES
from catanbot_runtime.game.rule_options import RuleOptions
from catanbot_runtime.wording import counted

app = typer.Typer(help="Keep a standing league, which bots join and leave at any time.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(metavar="FILE", help="The league's file, such as league.db.")]

_RESULTS_MEGABYTES = 10


@app.command()
@with_rule_options
def add(
    file: File,
    bots: Annotated[list[str], typer.Argument(metavar="BOT", help=".bot files, folders of them, or shipped players.")],
    skip_refused: run_options.SkipRefused = False,
    seats: run_options.Seats = None,
    seed: run_options.Seed = None,
    *,
    options: RuleOptions,
    as_json: AsJson = False,
) -> None:
    """Add bots, or new versions of them. The first use makes the league, and sets its rules."""
    if file.suffix.lower() == BOT_SUFFIX:
        raise typer.BadParameter(
            "the league's file comes first, as in: league add league.db mine.bot", param_hint="FILE"
        )
    with bad_files_reported(as_json), wrong_usage(), run_options.skipping_suggested(skip_refused or as_json):
        added = catanbot.League(file).add(bots, skip_refused=skip_refused, seats=seats, seed=seed, **options)
    if as_json:
        print_json(to_builtins(added))
    else:
        print_out(*(f"{each.label}: {each.change}" for each in added.bots), *map(copies_note, added.copies))


@app.command()
def retire(
    file: File,
    names: Annotated[list[str], typer.Argument(metavar="NAME", help="Bots of the league.")],
    as_json: AsJson = False,
) -> None:
    """Take bots out of play. Their games still count, and adding one again brings it back."""
    with bad_files_reported(as_json):
        retired = catanbot.League(file).retire(*names)
    print_json({"retired": retired}) if as_json else print_out(*(f"{label}: retired" for label in retired))


@app.command()
def run(
    file: File,
    games: Annotated[int, typer.Option(min=1, metavar="N", help="How many more games to play.")] = DEFAULT_GAMES,
    workers: run_options.Workers = None,
    scheduler: run_options.Scheduler = None,
    engine: run_options.EngineOption = "native",
    as_json: AsJson = False,
) -> None:
    """Play more games, where they teach most."""
    bar, played = progress_bar(), 0
    task = bar.add_task("playing", total=games)

    def show(progress: Progress) -> None:
        nonlocal played
        played = progress.games
        bar.update(task, completed=played, total=progress.most_games)

    try:
        with run_options.failures_reported(as_json), wrong_usage(), bar:
            catanbot.League(file).run(games, workers=workers, scheduler=scheduler, engine=engine, progress=show)
    except KeyboardInterrupt:
        print_status(f"interrupted after {counted(played, 'game')}, which the league keeps")
        raise typer.Exit(INTERRUPTED) from None
    print_json({"games": played}) if as_json else print_out(f"played {counted(played, 'game')}")


@app.command()
def post(
    file: File,
    results: Annotated[
        str, typer.Argument(metavar="RESULTS", help="One result or a list, as JSON; - for standard input.")
    ],
    as_json: AsJson = False,
) -> None:
    """Count games that were played elsewhere, each once by its id."""
    with bad_files_reported(as_json), as_bad_file(results):
        posted = catanbot.League(file).post(read_file(results, "list of results", most_megabytes=_RESULTS_MEGABYTES))
    if as_json:
        print_json(to_builtins(posted))
    else:
        print_out(f"{counted(len(posted.counted), 'result')} counted, {len(posted.repeated):,} posted before")


@app.command()
def show(
    file: File,
    everyone: Annotated[bool, typer.Option("--all", help="Also list retired bots and earlier versions.")] = False,
    judgement: Annotated[
        int | None, typer.Option(metavar="N", help="Count the games of this judgement version. By default, the latest.")
    ] = None,
    site: run_options.Site = None,
    show_text: run_options.ShowText = False,
    as_json: AsJson = False,
) -> None:
    """Show the ratings, with their intervals."""
    from catanbot.leagues.table import notes_on, printed

    if show_text and site is None:
        raise typer.BadParameter("it needs --site", param_hint="--show-text")
    league = catanbot.League(file)
    with bad_files_reported(as_json):
        table = (
            league.table(judgement) if site is None else league.publish(site, show_text=show_text, judgement=judgement)
        )
    if as_json:
        print_out(table.to_json())
    else:
        print_rules(table.settings)
        shown = printed([each for each in table.players if everyone or each.status != "retired"])
        print_table(shown.headings, shown.rows)
        print_out(str(table), *notes_on(table))
    if site is not None:
        print_status(f"the site starts at {site / 'index.html'}")
