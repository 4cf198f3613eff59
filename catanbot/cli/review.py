"""`catanbot review`."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import catanbot
from catanbot.cli import run_options
from catanbot.cli.arguments import AsJson, check_seat, wrong_usage
from catanbot.cli.output import INTERRUPTED, print_out, print_status, print_table, progress_bar
from catanbot.cli.views import GameOption, record_from
from catanbot.reviews.limits import DEFAULT_GAMES, DEFAULT_PLAYOUTS, LEAST_PLAYOUTS, MOST_PLAYOUTS
from catanbot.support.atomic_write import check_writable, write_file
from catanbot.tournaments.store.reader import open_reader
from catanbot_runtime.rng import secret_seed

if TYPE_CHECKING:
    from catanbot.reviews.entrant import EntrantReview
    from catanbot.reviews.game import Review

_IMAGE_SUFFIXES = (".png", ".svg")
_MOMENTS_SHOWN, _TOP = 9, 5


def review(
    player: Annotated[str, typer.Argument(metavar="PLAYER", help="The bot that plays the play-outs, as champion.")],
    path: Annotated[
        str, typer.Argument(metavar="RECORD", help="A record, - for standard input, or a tournament's file.")
    ],
    game: GameOption = None,
    seat: Annotated[int | None, typer.Option(metavar="N", help="Judge only this seat's decisions.")] = None,
    top: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=f"Mistakes to list for each seat.  [default: {_TOP}]")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw the chances, in a new .png or .svg.")
    ] = None,
    entrant: Annotated[
        str | None, typer.Option(metavar="LABEL", help="In a tournament's file: review many games of this entrant.")
    ] = None,
    games: Annotated[
        int | None, typer.Option(min=2, metavar="N", help=f"How many of them to sample.  [default: {DEFAULT_GAMES}]")
    ] = None,
    playouts: Annotated[
        int,
        typer.Option(
            min=LEAST_PLAYOUTS,
            max=MOST_PLAYOUTS,
            metavar="N",
            help="The most for a move in doubt. More is slower and finer.",
        ),
    ] = DEFAULT_PLAYOUTS,
    seed: Annotated[int | None, typer.Option(metavar="S", help="The same seed gives the same review.")] = None,
    workers: run_options.Workers = None,
    as_json: AsJson = False,
) -> None:
    """Show where a game was won and lost: each seat's chances, its mistakes and its luck."""
    if entrant is None and games is not None:
        raise typer.BadParameter("it needs --entrant; for one game, use --game", param_hint="--games")
    for flag, value in ("--game", game), ("--seat", seat), ("--top", top), ("--plot", plot):
        if entrant is not None and value is not None:
            raise typer.BadParameter("it is for one game, and --entrant reviews many", param_hint=flag)
    if plot is not None and plot.suffix.lower() not in _IMAGE_SUFFIXES:
        raise typer.BadParameter(f"its name must end in {' or '.join(_IMAGE_SUFFIXES)}", param_hint="--plot")
    seed = secret_seed() if seed is None else seed
    with run_options.failures_reported(as_json):
        if entrant is not None:
            with _progress_shown(seed, as_json) as progress:
                many = catanbot.review_entrant(
                    player,
                    path,
                    entrant,
                    games=games or DEFAULT_GAMES,
                    seed=seed,
                    playouts=playouts,
                    workers=workers,
                    progress=progress,
                )
            print_out(many.to_json()) if as_json else _show_entrant(many, player, path)
            return
        record = record_from(path, game, or_else="an entrant with --entrant LABEL")
        if seat is not None:
            check_seat(seat, record.settings.seats)
        if plot is not None:
            check_writable(plot)
        with _progress_shown(seed, as_json) as progress:
            one = catanbot.review(
                player, record, seat=seat, seed=seed, playouts=playouts, workers=workers, progress=progress
            )
        print_out(one.to_json()) if as_json else _show_game(one, top or _TOP)
        if plot is not None:
            from catanbot.reviews.plot import plot as draw

            write_file(plot, draw(one, plot.suffix.lower()[1:]))


@contextmanager
def _progress_shown(seed: int, as_json: bool) -> Iterator[Callable[[int, int], None]]:
    progress = progress_bar()
    bar = progress.add_task("reviewing")

    def show(done: int, total: int) -> None:
        if not done:
            run_options.show_seed(seed, as_json)
            progress.start()
        progress.update(bar, completed=done, total=total)

    try:
        with wrong_usage():
            yield show
    except KeyboardInterrupt:
        progress.stop()
        print_status("interrupted; a smaller --playouts is quicker, and rougher")
        raise typer.Exit(INTERRUPTED) from None
    finally:
        progress.stop()


def _show_game(review: "Review", top: int) -> None:
    from catanbot.reviews import advice

    seats, last = range(len(review.seats)), len(review.moments) - 1
    print_out(advice.ending(review), *advice.turning_point(review), "")
    # Only the last moment of the opening, and of the game, shares its turn with another.
    by_turn = list({moment.turn: moment for moment in review.moments[: last or 1]}.values())
    shown = [
        review.moments[0],
        *by_turn[not by_turn[0].turn :: len(by_turn) // _MOMENTS_SHOWN + 1],
        review.moments[last],
    ]
    print_table(
        ("chance to win, on turn", "start", *(str(moment.turn) for moment in shown[1:-1]), "last move"),
        ((advice.seat_name(review, seat), *(f"{moment.chances[seat]:.0%}" for moment in shown)) for seat in seats),
    )
    for seat in seats:
        if review.seats[seat].decisions:
            print_out("", *advice.mistakes_of(review, seat, top))
    print_out("")
    print_table(
        ("in points of chance", "lost by mistakes", "luck, roughly", "dice", "steals", "cards drawn"),
        (
            (
                advice.seat_name(review, seat),
                advice.points(each.cost) if each.cost else "not judged",
                *(
                    f"{100 * luck:+z.0f}"
                    for luck in (each.luck.total, each.luck.dice, each.luck.steals, each.luck.cards)
                ),
            )
            for seat, each in enumerate(review.seats)
        ),
    )
    print_out("", f"A move is judged by what its seat could see, and as if {review.player} then played every seat.")


def _show_entrant(review: "EntrantReview", player: str, path: str) -> None:
    from catanbot.reviews import advice

    with open_reader(Path(path)) as stored:
        entrant = stored.player(stored.player_labelled(review.entrant))
    explainer = entrant.label if entrant.depth else player
    print_out(str(review), "")
    print_table(
        ("decisions", "points of chance lost, in an average game"),
        ((each.topic, advice.points(each.cost, digits=1)) for each in review.topics),
    )
    for each in review.topics:
        if each.example:
            game, verdict = each.example.game, each.example.verdict
            command = shlex.join(["catanbot", "why", explainer, path, "--game", str(game), "--ply", str(verdict.ply)])
            heading = f"{each.topic.capitalize()}, as in game {game}: {advice.loss_of(verdict)}"
            print_out("", heading, *advice.moves_of(verdict), f"    {command}")
