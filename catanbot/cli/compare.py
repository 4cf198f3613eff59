"""`catanbot compare`."""

from typing import Annotated

import typer

from catanbot.cli import run_options
from catanbot.cli.arguments import AsJson, wrong_usage
from catanbot.cli.output import bad_players_reported, print_out
from catanbot.cli.progress import progress_shown
from catanbot.stats.sequential import DEFAULT_CAP, DEFAULT_ERROR_RATE
from catanbot_runtime.model.geometry import MIN_SEATS
from catanbot_runtime.model.turn_state import DEFAULT_MAX_OFFERS, DEFAULT_MAX_TURNS, DEFAULT_TARGET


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
    target: run_options.Target = DEFAULT_TARGET,
    max_offers: run_options.MaxOffers = DEFAULT_MAX_OFFERS,
    max_turns: run_options.MaxTurns = DEFAULT_MAX_TURNS,
    as_json: AsJson = False,
) -> None:
    """Play until it is clear whether NEW is better than OLD."""
    from catanbot.tournaments import compare as comparing

    with (
        run_options.failures_reported(as_json),
        wrong_usage(),
        bad_players_reported(as_json),  # inside, since a `PlayerError` is a `ValueError` too
        progress_shown("comparing", out, as_json) as progress,
    ):
        found = comparing.compare(
            new,
            old,
            games=games,
            seats=seats or MIN_SEATS,
            error_rate=error_rate,
            control=control,
            seed=seed,
            out=out,
            workers=workers,
            scheduler=scheduler,
            target=target,
            max_offers=max_offers,
            max_turns=max_turns,
            progress=progress,
        )
    if as_json:
        print_out(found.to_json())
    else:
        print_out(*filter(None, (str(found), found.control_sentence())))
