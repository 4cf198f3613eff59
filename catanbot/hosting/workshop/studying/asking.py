"""Draws a setup, and asks a player about it."""

from functools import partial
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from catanbot.explain.explanation import RankedOption
from catanbot.explain.move_text import words_among
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.schemas import Name
from catanbot.hosting.server.service import Service
from catanbot.hosting.server.work.scheduler import Owner
from catanbot.hosting.workshop.depth import depth_in, text_for_editor
from catanbot.hosting.workshop.saved_bots import Library
from catanbot.hosting.workshop.schemas import Draft
from catanbot.hosting.workshop.studying.setup import SEAT_NAMES, Setup, empty_view, pieces_of, view_of
from catanbot.hosting.workshop.watching.frames import PlayerSummary, players_as_known
from catanbot.hosting.workshop.watching.why import effort_of, label_of, with_names_in
from catanbot.players.bot import Bot
from catanbot.players.spec import PlayerSpec
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_runtime.errors import FormatError
from catanbot_runtime.formats.board_line import write_board_line
from catanbot_runtime.formats.codec import Schema
from catanbot_runtime.game.view import View
from catanbot_runtime.model.cards import NO_RESOURCE
from catanbot_runtime.model.geometry import indices
from catanbot_runtime.model.moves import Offer, Settlement
from catanbot_runtime.model.position import Position
from catanbot_runtime.render import draw_setup
from catanbot_runtime.render.setup import Places


class StudyRequest(Schema, frozen=True):
    """It asks `bot`, or the registered `player`, or nobody."""

    setup: Setup
    places: Places | None = None  # that the page wants to be clickable
    bot: Draft | None = None
    player: Name | None = None


class Study(Struct):
    setup: Setup  # with every field
    board: str  # SVG
    line: str | None  # None for a board with no desert, which a line cannot give
    problem: str | None = None  # why the rules do not allow the position, which then has none of the rest
    view: msgspec.Raw | None = None
    seat: int | None = None
    kind: str | None = None  # of its decision
    players: list[PlayerSummary] = []
    asked: str | None = None  # the player, with its version
    refusal: str | None = None
    options: list[RankedOption] = []
    effort: list[str] = []
    has_heat_map: bool = False


class _Answer(NamedTuple):
    options: tuple[RankedOption, ...] = ()
    effort: tuple[str, ...] = ()
    heat: tuple[tuple[int, float], ...] = ()


async def study(request: StudyRequest, library: Library, service: Service, client: str) -> Study:
    try:
        empty, pieces = empty_view(request.setup), list(pieces_of(request.setup))
    except FormatError as error:
        raise ApiError("bad_view", f"this is not a position: {error}") from None
    draw, board = partial(draw_setup, empty, pieces, places=request.places), empty.position.board_state.board
    line = write_board_line(board) if NO_RESOURCE in board.hex_resources else None
    try:
        view = view_of(request.setup)
    except FormatError as error:
        return Study(request.setup, draw({}), line, problem=str(error))
    asked, answer, refusal = _player_for(request, library, service), _Answer(), None
    if asked and view.decision:
        try:
            answer = await service.workers.run(Owner("explain", client, None), _answer, asked, view)
        except BotError as error:
            refusal = str(error)
    return Study(
        request.setup,
        draw(dict(answer.heat)),
        line,
        view=msgspec.Raw(view.to_json()),
        seat=view.seat,
        kind=view.decision.kind if view.decision else None,
        players=players_as_known(view, SEAT_NAMES[: len(view.seats)]),
        asked=asked.name if asked else None,
        refusal=refusal,
        options=[with_names_in(option, SEAT_NAMES.__getitem__) for option in answer.options],
        effort=list(answer.effort),
        has_heat_map=bool(answer.heat),
    )


def _player_for(request: StudyRequest, library: Library, service: Service) -> PlayerSpec | None:
    if bot := request.bot:
        text = text_for_editor(bot.text, bot.depth)
        return PlayerSpec(label_of(bot, library), text, depth_in(text) or 1, bot.think_longer)
    if request.player is None:
        return None
    try:
        entry = service.catalogue.find(request.player)
    except ValueError as error:
        raise ApiError("not_found", str(error)) from None
    return PlayerSpec.of(entry.label, entry, {})


def _answer(spec: PlayerSpec, view: View) -> _Answer:
    """It runs in a worker. A player that is no formula has only its choice to give."""
    assert view.decision is not None
    player, options = spec.build(0), view.decision.options
    if isinstance(player, Bot) and (explanation := player.explain(view)):
        return _Answer(explanation.options, tuple(effort_of(explanation)), _heat(player, view))
    answer = player.choose(view)
    assert answer is not None
    index, move = (-1, answer) if isinstance(answer, Offer) else (answer, options[answer])
    return _Answer((RankedOption(index, move, words_among(move, options, view.position)),))


def _heat(bot: Bot, view: View) -> tuple[tuple[int, float], ...]:
    """For each open corner, how much a free settlement there would add to the bot's lead over its best rival."""

    def lead(position: Position) -> float:
        scores = [
            bot.compiled.evaluate(replace(view, position=position), seat).value for seat in range(len(view.seats))
        ]
        return scores.pop(view.seat) - max(scores)

    pieces, now = view.position.board_state, lead(view.position)
    settled = {corner: pieces.with_settlement(view.seat, corner) for corner in indices(pieces.open_corners)}
    positions = {corner: replace(view.position, board_state=each) for corner, each in settled.items()}
    if view.decision and view.decision.kind == "settle":  # the second one also collects cards
        for index, option in enumerate(view.decision.options):
            assert isinstance(option, Settlement)
            game = view.deal(0)
            game.apply(view.seat, index)
            positions[option.corner] = game.view(view.seat).position
    return tuple((corner, lead(position) - now) for corner, position in positions.items())
