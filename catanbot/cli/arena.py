"""`catanbot arena`."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from catanbot.arena import catanatron_compat
from catanbot.arena.catanatron_compat import MOST_SEATS, MissingPeer, Opponent, opponent_class
from catanbot.cli import run_options
from catanbot.cli.arguments import AsJson, players_from
from catanbot.cli.output import INTERRUPTED, print_json, print_out, print_status, progress_bar, refuse
from catanbot.engines.choice import usable_engine
from catanbot_runtime.model.geometry import MIN_SEATS
from catanbot_runtime.rng import secret_seed
from catanbot_runtime.wording import counted

if TYPE_CHECKING:
    from catanbot.arena.match import ArenaMatch, Score
    from catanbot.stats.summary import Rate


def arena(
    player: Annotated[str, typer.Argument(metavar="PLAYER", help="A name or a .bot file, with any :settings.")],
    against: Annotated[Opponent, typer.Option(help="Catanatron's player in every other seat.")] = (Opponent.RANDOM),
    seats: Annotated[
        int, typer.Option(min=MIN_SEATS, max=MOST_SEATS, metavar="K", help="Seats at a table.")
    ] = MIN_SEATS,
    games: Annotated[int, typer.Option(min=1, metavar="N", help="Games, rounded up to whole rotations.")] = 100,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="The same seed gives the same boards, but not the same games.")
    ] = None,
    workers: run_options.Workers = None,
    engine: run_options.EngineOption = "native",
    as_json: AsJson = False,
) -> None:
    """Play against Catanatron's players, in Catanatron's own engine."""
    from loky import cpu_count

    from catanbot.arena.match import ArenaMatch, Score
    from catanbot.stats.intervals import RateTally
    from catanbot.tournaments.schedule import rotations_for

    total, tally, rotations = Score(), RateTally(), rotations_for(games, seats)
    with run_options.failures_reported(as_json):
        (spec,) = players_from([player])
        try:
            opponent_class(against)
        except MissingPeer as error:
            refuse("missing_peer", error, as_json)
        match = ArenaMatch(spec, against, seats, secret_seed() if seed is None else seed, usable_engine(engine))
        run_options.show_seed(match.seed, as_json)
        with suppress(KeyboardInterrupt), progress_bar() as progress:
            bar = progress.add_task("playing", total=rotations * seats)
            for score in match.rotations(rotations, min(workers or cpu_count(), rotations)):
                total += score
                tally.add(score.wins, score.games)
                progress.update(bar, completed=total.games)
    if rate := tally.rate():
        (_show_json if as_json else _show)(match, total, rate)
    if tally.rotations < rotations:
        print_status(f"interrupted after {counted(total.games, 'game')}")
        raise typer.Exit(INTERRUPTED)


def _show(match: "ArenaMatch", total: "Score", rate: "Rate") -> None:
    from catanbot.tournaments.reports.wording import percent, rate_interval

    print_out(
        f"{match.player.name} won {total.wins:,} of {counted(total.games, 'game')} against "
        f"{counted(match.seats - 1, f'{match.opponent} player')} in Catanatron {catanatron_compat.version()}: "
        f"{percent(rate.value)} (95% interval {rate_interval(rate)})",
        f"a decision took it {total.ours.milliseconds_a_decision:.2f} ms, "
        f"and {match.opponent} {total.theirs.milliseconds_a_decision:.2f} ms",
        f"{counted(total.unfinished, 'game')} unfinished, {counted(total.unmapped, 'decision')} unmapped",
    )


def _show_json(match: "ArenaMatch", total: "Score", rate: "Rate") -> None:
    sides = {"player": total.ours, "opponent": total.theirs}
    print_json(
        {
            "player": match.player.name,
            "against": match.opponent,
            "catanatron": catanatron_compat.version(),
            "seats": match.seats,
            "seed": str(match.seed),  # many JSON readers would round a number of 128 bits
            "win_rate": msgspec.to_builtins(rate),
            "unfinished": total.unfinished,
            "unmapped": total.unmapped,
            "decisions": {side: timing.decisions for side, timing in sides.items()},
            "ms_a_decision": {side: timing.milliseconds_a_decision for side, timing in sides.items()},
            "longest_wait_seconds": {side: timing.longest_wait for side, timing in sides.items()},
        }
    )
