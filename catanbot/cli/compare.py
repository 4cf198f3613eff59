"""`catanbot compare`."""

from typing import TYPE_CHECKING, Annotated

import typer

from catanbot.cli import run_options
from catanbot.cli.arguments import AsJson
from catanbot.cli.output import print_out
from catanbot.cli.progress import run_shown
from catanbot.cli.rule_options import print_rules, with_rule_options
from catanbot.stats.sequential import DEFAULT_CAP, DEFAULT_ERROR_RATE
from catanbot.stats.thinking import depths_sentence
from catanbot_runtime.game.rule_options import RuleOptions
from catanbot_runtime.model.geometry import MIN_SEATS

if TYPE_CHECKING:
    from catanbot.tournaments.compare import Comparison


@with_rule_options
def compare(
    new: Annotated[
        str, typer.Argument(metavar="NEW", help="A name or a .bot file, with any settings (a.bot:depth=2).")
    ],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The player to measure it against.")],
    games: Annotated[int, typer.Option(min=1, metavar="N", help="Stop undecided after N games.")] = DEFAULT_CAP,
    seats: run_options.Seats = MIN_SEATS,
    error_rate: Annotated[
        float, typer.Option(metavar="P", help="How often equal bots may be called different.")
    ] = DEFAULT_ERROR_RATE,
    control: Annotated[bool, typer.Option("--control", help="Also play OLD against itself on the same seeds.")] = False,
    seed: run_options.Seed = None,
    out: run_options.Out = None,
    workers: run_options.Workers = None,
    scheduler: run_options.Scheduler = None,
    engine: run_options.EngineOption = "native",
    *,
    options: RuleOptions,
    as_json: AsJson = False,
) -> None:
    """Play until it is clear whether NEW is better than OLD."""
    from catanbot.tournaments import compare as comparing

    with run_shown("comparing", out, as_json) as progress:
        found = comparing.compare(
            new,
            old,
            games=games,
            error_rate=error_rate,
            control=control,
            seed=seed,
            out=out,
            workers=workers,
            scheduler=scheduler,
            engine=engine,
            progress=progress,
            seats=seats or MIN_SEATS,
            **options,
        )
    if as_json:
        print_out(found.to_json())
    else:
        show_comparison(found)


def show_comparison(found: "Comparison") -> None:
    print_rules(found.settings)
    print_out(
        *(
            str(part)
            for part in (found, found.control_sentence(), depths_sentence(found.thinking), found.cut_short)
            if part
        )
    )
