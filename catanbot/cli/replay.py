"""`catanbot replay`."""

import json
from collections.abc import Iterator
from typing import Annotated

import typer

from catanbot.cli.arguments import AsJson
from catanbot.cli.output import bad_files_reported, print_json, print_out, print_table
from catanbot.cli.views import GameOption, record_from, view_in
from catanbot.explain.move_text import cards_gained
from catanbot_runtime.formats.record import EARLY_ENDINGS
from catanbot_runtime.game.game import Game, play_move
from catanbot_runtime.game.record import Record
from catanbot_runtime.wording import counted


def replay(
    path: Annotated[str, typer.Argument(metavar="RECORD", help="A record of a game; - for standard input.")],
    game: GameOption = None,
    ply: Annotated[
        int | None, typer.Option(metavar="N", help="Print the view after N decisions instead, as JSON for eval.")
    ] = None,
    seat: Annotated[int | None, typer.Option(help="With --ply: whose view. By default, the seat to act.")] = None,
    as_json: AsJson = False,
) -> None:
    """Check a record, and tell its game move by move."""
    if seat is not None and ply is None:
        raise typer.BadParameter("it needs --ply, to say when the view is taken", param_hint="--seat")
    with bad_files_reported(as_json):
        record = record_from(path, game)
    if ply is not None:
        print_out(view_in(record, ply, seat).to_json())
    elif as_json:
        print_json(json.loads(record.to_json()))
    else:
        print_out(*_move_list(record), "")
        _show_result(record)


def _label(record: Record, seat: int) -> str:
    return f"seat {seat}" if record.players is None else f"seat {seat} ({record.players[seat]})"


def _move_list(record: Record) -> Iterator[str]:
    """Each move beside its ply, under a heading for each turn."""
    game, turn, width = record.replay(record.first_ply), None, len(str(record.result.plies)) + 2
    if record.start is not None:
        yield from _dealt_cards(record, game)
    for event in record.events:
        view = game.view(event.seat)
        if view.turn != turn:
            turn = view.turn
            yield f"Turn {turn}: {_label(record, view.current)}" if turn else "Opening"
        before = game.copy()
        play_move(game, event.move)
        yield "; ".join([f"{event.ply:{width}}  {event}", *cards_gained(event, before, game)])


def _dealt_cards(record: Record, game: Game) -> Iterator[str]:
    yield f"From a position at ply {game.ply}"
    for view in map(game.view, range(game.seats)):
        held = ", and ".join(str(cards) for cards in (view.hand, view.dev) if cards) or "no cards"
        yield f"  {_label(record, view.seat)} holds {held}"


def _show_result(record: Record) -> None:
    result = record.result
    print_table(
        ("player", "points"), ((_label(record, seat), str(points)) for seat, points in enumerate(result.points))
    )
    decisions = counted(len(record.events), "decision")
    if result.reason is not None:
        winner = "nobody" if result.winner is None else _label(record, result.winner)
        print_out(f"{winner} won: {EARLY_ENDINGS[result.reason]} after {decisions}")
    elif result.winner is not None:
        print_out(f"{_label(record, result.winner)} won after {decisions}")
    elif result.over:
        print_out(f"nobody won: the game ended unfinished after {counted(record.settings.max_turns, 'turn')}")
    else:
        print_out(f"the game is still in play after {decisions}")
