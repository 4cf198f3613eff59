"""`catanbot ladder`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from catanbot.cli import run_options
from catanbot.cli.arguments import AsJson
from catanbot.cli.output import INTERRUPTED, REFUSED, print_json, print_out, print_status, print_table, progress_bar
from catanbot.engines.choice import Engine
from catanbot.ladder import publishing
from catanbot.ladder.schedule import SEED, Pairing, schedule
from catanbot.players.shipped.claims import Claim
from catanbot.tournaments.progress import Progress


def ladder(
    out: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where the games are kept, so that none is played twice.")
    ] = Path("ladder-games"),
    games: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="A quick look: at most N games a match, and no claims.")
    ] = None,
    workers: run_options.Workers = None,
    engine: run_options.EngineOption = "native",
    as_json: AsJson = False,
) -> None:
    """Measure every rung against the next, and regenerate the registry's claims."""
    from catanbot.ladder.matches import with_costs

    matches = [replace(match, games=min(match.games, games or match.games)) for match in schedule()]
    publishes = games is None and publishing.is_checkout(publishing.CHECKOUT)
    run_options.show_seed(SEED, as_json)
    with run_options.failures_reported(as_json):
        claims = _played(matches, out, workers, engine)
        if publishes:
            publishing.publish(with_costs(claims), publishing.CHECKOUT)
    judged = zip(matches, claims, strict=True) if games is None else ()
    shortfalls = [shortfall for match, claim in judged if (shortfall := match.shortfall(claim))]
    written = [str(publishing.CHECKOUT / path) for path in (publishing.CLAIMS, publishing.PAGE) if publishes]
    if as_json:
        print_json(
            {"seed": str(SEED), "claims": msgspec.to_builtins(claims), "shortfalls": shortfalls, "written": written}
        )
    else:
        print_table([heading.lower() for heading in publishing.CLAIM_HEADINGS], map(publishing.claim_cells, claims))
        print_out(
            *shortfalls,
            f"wrote {' and '.join(written)}" if written else "claims are written by a full run in a checkout",
        )
    if shortfalls:
        raise typer.Exit(REFUSED)


def _played(matches: Sequence[Pairing], store: Path, workers: int | None, engine: Engine) -> list[Claim]:
    from catanbot.ladder.matches import play_match

    claims: list[Claim] = []
    try:
        with progress_bar() as progress:
            bar = progress.add_task("", total=sum(match.games for match in matches))

            def show(latest: Progress) -> None:
                progress.update(bar, completed=sum(match.games for match in matches[: len(claims)]) + latest.games)

            for match in matches:
                progress.update(bar, description=str(match))
                claims.append(play_match(match, store, workers, show, engine))
    except KeyboardInterrupt:
        print_status(f"interrupted after {len(claims)} of {len(matches)} matches; the same command resumes")
        raise typer.Exit(INTERRUPTED) from None
    return claims
