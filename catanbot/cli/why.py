"""`catanbot why`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from catanbot.cli.arguments import AsJson, players_from, wrong_usage
from catanbot.cli.output import bad_files_reported, print_json, print_out
from catanbot.cli.views import GameOption, ViewArgument, source_from, view_in
from catanbot.explain.explanation import Explanation, option_lines
from catanbot.players.bot import Bot
from catanbot.players.spec import PlayerSpec
from catanbot.support.atomic_write import check_writable, write_file
from catanbot.support.files import BadFile, as_bad_file
from catanbot.tournaments.store.reader import open_reader
from catanbot_runtime.formats.codec import encode
from catanbot_runtime.game.record import Record
from catanbot_runtime.game.view import View
from catanbot_runtime.model.moves import Option
from catanbot_runtime.model.turn_state import status_text
from catanbot_runtime.render import draw


def why(
    bot: Annotated[
        str,
        typer.Argument(metavar="BOT", help="A .bot file or example bot, as mine.bot:depth=2. Or an entrant's label."),
    ],
    path: ViewArgument,
    ply: Annotated[int | None, typer.Option(metavar="N", help="In a record: the move numbered N by replay.")] = None,
    game: GameOption = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="Settles ties. By default an entrant's own, or 0.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many options to list.")] = 10,
    detail: Annotated[int, typer.Option(min=0, metavar="N", help="For how many of them to show the working.")] = 2,
    svg: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw the ranked options, in a new file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Rank the options of a decision as a bot does, and show its working."""
    with bad_files_reported(as_json):
        source = source_from(path, game)
        played = _move_played(source, ply) if isinstance(source, Record) else None
        view = view_in(source, ply, None)
        entrant = None if game is None else _entrant(bot, Path(path), game, view.seat)
        spec, usual_seed = entrant or (players_from([bot])[0], 0)
        seed = usual_seed if seed is None else seed
        if spec.text is None:
            raise typer.BadParameter(f"{bot} has no formula to explain", param_hint="BOT")
        with wrong_usage("--seed"), as_bad_file(bot):  # today's language may refuse a stored bot
            player = spec.build(seed)
        assert isinstance(player, Bot)
        explanation = player.explain(view)
        if explanation is None:
            raise BadFile(path, f"seat {view.seat} has no decision in it: {_why_no_decision(view)}")
        if svg is not None:
            check_writable(svg)
            judged = [each.option for each in explanation.options if each.value is not None]
            write_file(svg, draw(view, ranked=judged or [explanation.options[0].option]) + "\n")
    if as_json:
        print_json({**json.loads(explanation.to_json()), "seed": str(seed), "played": json.loads(encode(played))})
    else:
        print_out(
            *explanation.lines(top, detail), *_against_record(explanation, played, detail), f"Ties fall by seed {seed}."
        )


def _entrant(label: str, path: Path, game: int, seat: int) -> tuple[PlayerSpec, int] | None:
    """The stored bot with that label, and the seed that it had in the game: in that seat, if it had several."""
    with open_reader(path) as stored:
        if not (called := stored.players_called(label)):
            return None
        seated, seeds = [each.player for each in stored.outcome(game).seats], stored.seeds_in(game)
        own = ((seated[place], seeds[place]) for place in (seat, *range(len(seated))) if seated[place] in called)
        index, seed = next(own, (called[-1], 0))
        player = stored.player(index)
    return PlayerSpec(label) if player.depth is None else player.spec(), seed


def _why_no_decision(view: View) -> str:
    if view.over:
        return f"the game is over, {status_text(view.turn_state)}"
    if view.to_act == view.seat:
        return "decision is null; leave that field out to have the options worked out"
    return f"seat {view.to_act} is to act; `catanbot eval` scores a position"


def _move_played(record: Record, ply: int | None) -> Option | None:
    """None at the end of a game that could go on, where the bot is asked for the next move."""
    result, first = record.result, record.first_ply
    last = result.plies - (result.over and result.reason is None)
    if last < first:
        raise typer.BadParameter("this record has no moves", param_hint="--ply")
    if ply is None or not first <= ply <= last:
        raise typer.BadParameter(f"a record needs one of its moves, from {first} to {last}", param_hint="--ply")
    return record.events[ply - first].move if ply < result.plies else None


def _against_record(explanation: Explanation, played: Option | None, detail: int) -> Iterator[str]:
    if played is None:
        return
    options = [each.option for each in explanation.options]
    if played == options[0]:
        yield "The record has the same move."
    elif played not in options:
        yield f"The record has a move that is not listed: {played}."
    else:
        rank = options.index(played) + 1
        best, recorded = explanation.options[0], explanation.options[rank - 1]
        tied = recorded.value is not None and (recorded.value, recorded.is_trade) == (best.value, best.is_trade)
        yield "The record has a move of equal value:" if tied or recorded.wins else "The record has another move:"
        yield from option_lines(rank, recorded, detailed=0 < detail < rank)
