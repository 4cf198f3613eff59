"""`catanbot terms`."""

from typing import TYPE_CHECKING, Annotated

import typer

from catanbot.cli import run_options
from catanbot.cli.arguments import AsJson
from catanbot.cli.output import print_out, print_table
from catanbot.cli.progress import run_shown
from catanbot.cli.rule_options import print_rules, with_rule_options
from catanbot.tournaments.reports.wording import NOTHING
from catanbot.tournaments.tuning.budget import DEFAULT_GAMES_FOR_A_TERM
from catanbot_runtime.game.rule_options import RuleOptions
from catanbot_runtime.model.geometry import MIN_SEATS

if TYPE_CHECKING:
    from catanbot.tournaments.tuning.ablation import Ablation


@with_rule_options
def terms(
    bot: run_options.Formula,
    against: run_options.Against = None,
    everywhere: Annotated[
        bool, typer.Option("--everywhere", help="Also drop the terms of its lets and functions.")
    ] = False,
    seats: run_options.Seats = MIN_SEATS,
    games: Annotated[int, typer.Option(min=1, metavar="N", help="Games for each term.")] = DEFAULT_GAMES_FOR_A_TERM,
    seed: run_options.Seed = None,
    out: run_options.Out = None,
    workers: run_options.Workers = None,
    scheduler: run_options.Scheduler = None,
    engine: run_options.EngineOption = "native",
    *,
    options: RuleOptions,
    as_json: AsJson = False,
) -> None:
    """Drop each term of a bot in turn, and show what it is worth and what it costs."""
    from catanbot.tournaments.tuning.ablation import ablate

    with run_shown("dropping terms", out, as_json) as progress:
        ablation = ablate(
            bot,
            against=against or (),
            everywhere=everywhere,
            seats=seats or MIN_SEATS,
            games=games,
            seed=seed,
            out=out,
            workers=workers,
            scheduler=scheduler,
            engine=engine,
            progress=progress,
            **options,
        )
    if as_json:
        print_out(ablation.to_json())
    else:
        show_ablation(ablation)


def show_ablation(ablation: "Ablation") -> None:
    print_rules(ablation.settings)
    rows = []
    for term in ablation.terms:
        worth, interval = NOTHING, NOTHING
        if term.worth:
            worth = f"{100 * term.worth.value:+.1f}"
            interval = f"{100 * term.worth.low:+.1f} to {100 * term.worth.high:+.1f}"
        rows.append((f"{term.line}:{term.column}  {term.within}: {term.text}", worth, interval, f"{term.steps:,}"))
    print_table(("term at", "worth", "95% interval", "steps"), rows)
    print_out("Worth is the points of win rate that the bot loses without the term.", str(ablation))
    if ablation.cut_short:
        print_out(str(ablation.cut_short))
