"""`catanbot tune`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from catanbot.cli import run_options
from catanbot.cli.arguments import AsJson
from catanbot.cli.output import print_json, print_out, print_status, print_table
from catanbot.cli.progress import run_shown
from catanbot.cli.rule_options import print_rules, with_rule_options
from catanbot.formulas.loading import BOT_SUFFIX
from catanbot.players.spec import split_settings
from catanbot.stats.thinking import depths_sentence
from catanbot.support.atomic_write import check_writable, write_file
from catanbot.support.files import BadFile, as_bad_file, real_path
from catanbot.tournaments.progress import Progress
from catanbot.tournaments.tuning import budget
from catanbot.tournaments.tuning.curve import sparkline
from catanbot.tournaments.tuning.result import Tuning
from catanbot.tournaments.tuning.weights import MARK
from catanbot_runtime.game.rule_options import RuleOptions
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS
from catanbot_runtime.wording import counted


@with_rule_options
def tune(
    bot: run_options.Formula,
    against: run_options.Against = None,
    write: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where the tuned bot goes. By default, NAME.tuned.bot.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that file if it exists.")] = False,
    seats: Annotated[
        list[int] | None,
        typer.Option(
            min=MIN_SEATS, max=MAX_SEATS, metavar="K", help="A table size; repeat for more. By default, 2, 3 and 4."
        ),
    ] = None,
    fit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="First fit the score to the outcomes of N games.")
    ] = None,
    minutes: Annotated[float | None, typer.Option(metavar="N", help="Tune for about this long.")] = None,
    generations: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help=f"Rounds of the search. Without --minutes, {budget.DEFAULT_GENERATIONS}."
        ),
    ] = None,
    population: Annotated[
        int | None,
        typer.Option(
            min=budget.LEAST_POPULATION,
            metavar="N",
            help=f"Candidates in a generation. By default, {budget.DEFAULT_POPULATION}.",
        ),
    ] = None,
    games: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Games for each candidate. By default, one in each seat.")
    ] = None,
    check_games: Annotated[
        int, typer.Option(min=1, metavar="N", help="Games on fresh seeds at each table size, to measure the gain.")
    ] = budget.DEFAULT_CHECK_GAMES,
    spread: Annotated[
        float | None,
        typer.Option(
            metavar="X", help="How far candidates stray: 0.7 is about double or half. By default, 0.8 or less."
        ),
    ] = None,
    seed: run_options.Seed = None,
    out: run_options.Out = None,
    workers: run_options.Workers = None,
    scheduler: run_options.Scheduler = None,
    engine: run_options.EngineOption = "native",
    *,
    options: RuleOptions,
    as_json: AsJson = False,
) -> None:
    """Find better numbers for a bot: its weights, or all on the lines whose note says @tune."""
    from catanbot.tournaments.tuning import tuner

    with run_shown("tuning", out, as_json, _describe) as progress:
        destination = write or _beside(bot)
        _check_destination(destination, out, chosen=write is not None, overwrite=overwrite)
        tuning = tuner.tune(
            bot,
            against=against or (),
            fit=fit,
            minutes=minutes,
            generations=generations,
            population=population,
            games=games,
            check_games=check_games,
            spread=spread,
            seed=seed,
            out=out,
            workers=workers,
            scheduler=scheduler,
            engine=engine,
            progress=progress,
            seats=seats or None,
            **options,
        )
    # The numbers are shown first, so that they are not lost if the file cannot be written after all.
    if as_json:
        print_json(json.loads(tuning.to_json()) | {"file": str(destination)})
    else:
        show_tuning(tuning)
    with run_options.failures_reported(as_json=False):
        write_file(destination, tuning.file_bytes, overwrite=overwrite)
    if not as_json:
        print_out(f"written to {destination}")


def _describe(progress: Progress) -> str:
    from catanbot.tournaments.tuning.tuner import TuningProgress

    assert isinstance(progress, TuningProgress)
    what = f"tuning {counted(progress.weights, 'number')}" + f" on the lines marked {MARK}" * progress.marked
    if not progress.games and progress.marked:
        print_status(what)
    return f"{what}  {sparkline(progress.curve)}" if progress.curve else what


def _beside(bot: str) -> Path:
    source = Path(split_settings(bot)[0])
    return source.parent / f"{source.stem}.tuned{BOT_SUFFIX}"


def _check_destination(path: Path, out: Path | None, *, chosen: bool, overwrite: bool) -> None:
    with as_bad_file(path):
        if out is not None and real_path(out) == real_path(path):
            raise typer.BadParameter("the games and the tuned bot need a file each")
        if not path.exists():
            if path.suffix.lower() != BOT_SUFFIX:
                raise typer.BadParameter(f"the name of a bot ends in {BOT_SUFFIX}", param_hint="--write")
            # A default in a missing folder means a mistyped bot, which is about to be refused for that.
            if chosen or path.parent.is_dir():
                check_writable(path)
        elif not path.is_file() or path.suffix.lower() != BOT_SUFFIX:
            raise BadFile(path, f"it is not a {BOT_SUFFIX} file, so it is not replaced by one; choose another name")
        elif not overwrite:
            raise BadFile(path, "it already exists; choose another name with --write, or replace it with --overwrite")
        else:
            check_writable(path, overwrite=True)


def show_tuning(tuning: Tuning) -> None:
    print_rules(tuning.settings)
    rows = [(f"{c.line}:{c.column}  {c.context}", f"{c.old:.12g}", f"{c.new:.12g}") for c in tuning.changes]
    if rows:
        print_table(("number at", "was", "now"), rows)
    if len(tuning.curve) > 1:
        print_out(f"Candidates against the opponents, in points over par: {sparkline(tuning.curve)}")
    print_out(*(str(part) for part in (tuning, depths_sentence(tuning.thinking), tuning.cut_short) if part))
    if "minutes" in tuning.settings and tuning.text:
        flags = f"--generations {tuning.generations} --seed {tuning.seed}"
        print_out(f"To repeat this run exactly, give {flags} in place of --minutes.")
