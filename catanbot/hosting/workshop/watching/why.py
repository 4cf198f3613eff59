"""Explains why a bot made a move, or what another bot would have done in its place."""

import re
from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from catanbot.explain.explanation import Explanation, RankedOption
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.service import Service
from catanbot.hosting.server.work import jobs
from catanbot.hosting.server.work.scheduler import Owner
from catanbot.hosting.workshop.depth import text_for_editor
from catanbot.hosting.workshop.saved_bots import Library, Version
from catanbot.hosting.workshop.schemas import Draft, WhyRequest
from catanbot.hosting.workshop.watching import frames, game_log
from catanbot.hosting.workshop.watching.game_log import sentence, with_names
from catanbot.hosting.workshop.watching.viewer import ViewerSession
from catanbot.players.entry import Entry
from catanbot.players.registry import bots
from catanbot.players.settings import parse_settings
from catanbot.players.spec import PlayerSpec
from catanbot.support.files import BadFile
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.syntax.source import normalise, text_hash
from catanbot_runtime.abi import MAX_DEPTH
from catanbot_runtime.formats.record import Seating
from catanbot_runtime.render import draw_board

_SEAT_NAME = re.compile(r"(.+) v(\d+)")  # as the pages label a version


class SeatedBot(Draft, frozen=True):
    """Its depth is in its text, as that of the editor's bot is."""

    guard: bool = False
    label: str = ""  # with its version, if it is one


class WhyResponse(Struct):
    ply: int
    seat: int
    turn: str
    context: str | None
    board: str  # SVG, with the options ranked
    players: list[frames.PlayerSummary]
    earlier: int | None  # the plies of this seat's previous and next unforced decisions
    later: int | None
    played: str | None  # None if the move is yet to be made
    played_index: int | None  # also None for an offer that is not among the options
    seated: SeatedBot | None  # the bot that had the seat, if a bot had it
    asked: str | None  # the bot that answers, with its version
    options: list[RankedOption]  # empty if there is no bot to ask, or it does not compile
    effort: list[str]
    refusal: str | None
    overruled: bool  # the guard chose the first option, in place of the formula's own


async def explain_move(
    request: WhyRequest, session: ViewerSession, library: Library, service: Service, client: str
) -> WhyResponse:
    game = session.timeline.at(request.ply)
    seat = game.to_act
    if not session.sees_cards_of(seat):
        raise ApiError("game_live", "that would show another player's cards; ask again when the game is over")
    view = game.view(seat)
    if view.decision is None:
        raise ApiError("game_over", "the game was over by then, so there was nothing to decide")
    seating = None if session.has_forfeited(seat, view.ply) else session.seating(seat)
    seated = _seated_bot(seating, session.names[seat], library, service) if seating else None
    # Given the seed that it played with, a bot breaks ties as it did in the game.
    seed = int(seating.seed) if seating and session.all_cards_visible else 0
    explanation, refusal = None, None
    if bot := request.bot or seated:
        guard = isinstance(bot, SeatedBot) and bot.guard
        arguments = bot.text, seed, bot.depth, bot.think_longer, guard
        try:
            explanation = await service.workers.run(Owner("explain", client, None), jobs.explain, *arguments, view)
        except BotError as error:
            refusal = str(error)
    options = list(explanation.options) if explanation else []
    judged = [each.option for each in options if each is options[0] or each.wins or each.value is not None]
    entries = session.timeline.entries
    made = entries[view.ply] if view.ply < len(entries) else None
    plies = _unforced_plies(session, seat)
    return WhyResponse(
        ply=view.ply,
        seat=seat,
        turn=game_log.turn_name(view.turn),
        context=game_log.context(view, session),
        board=draw_board(view, ranked=judged),
        players=frames.players(session, game),
        earlier=max((ply for ply in plies if ply < view.ply), default=None),
        later=min((ply for ply in plies if ply > view.ply), default=None),
        played=sentence(made.text, session.name_of) if made else None,
        played_index=next(
            (i for i, each in enumerate(view.decision.options) if made and each == made.event.move), None
        ),
        seated=seated,
        asked=label_of(request.bot, library) if request.bot else seated.label if seated else None,
        options=[with_names_in(option, session.name_of) for option in options],
        effort=effort_of(explanation) if explanation else [],
        refusal=refusal,
        overruled=explanation is not None and explanation.overruled,
    )


def _unforced_plies(session: ViewerSession, seat: int) -> list[int]:
    plies = [entry.event.ply for entry in session.timeline.entries if entry.event.seat == seat and entry.had_choice]
    head = session.timeline.head
    return [*plies, head.ply] if session.live and head.to_act == seat else plies


def label_of(bot: Draft, library: Library) -> str:
    version = library.version_of(bot)
    return version.label if version else f"{bot.name} (not saved)"


def _seated_bot(seating: Seating, name: str, library: Library, service: Service) -> SeatedBot | None:
    """Found by its hash, since a name proves nothing. None if the workshop does not have its text."""
    if seating.hash is None:
        return None
    versions, seat_name = library.versions_with_hash(seating.hash), _SEAT_NAME.match(name)
    shipped = (each.text for each in bots().values() if each.text and text_hash(normalise(each.text)) == seating.hash)
    with suppress(KeyError, BadFile, ValueError, BotError):  # a record's settings are untrusted
        text = versions[0].text if versions else next(shipped, None) or service.uploads.store.text(seating.hash)
        spec = PlayerSpec.of(
            name, Entry(name=name, label=name, description="", text=text), parse_settings(seating.settings)
        )
        if 1 <= spec.depth <= MAX_DEPTH:
            text = text_for_editor(text, spec.depth)
            version = _version_named(versions, *seat_name.groups()) if seat_name else None
            name, label = (version.name, version.label) if version else (name, name)
            return SeatedBot(name, text, think_longer=spec.think_longer, guard=spec.guard, label=label)
    return None


def _version_named(versions: list[Version], name: str, number: str) -> Version | None:
    """Several versions may have one text, so only the seat's name tells which played. A long one is cut short."""
    possible = [each for each in versions if each.name.startswith(name) and str(each.number) == number]
    possible = [each for each in possible if each.name == name] or possible
    return possible[0] if len(possible) == 1 else None


def with_names_in(option: RankedOption, name_of: Callable[[int], str]) -> RankedOption:
    line = tuple(with_names(step, name_of) for step in option.line)
    return replace(option, words=sentence(option.words, name_of), line=line)


def effort_of(explanation: Explanation) -> list[str]:
    """The last paragraph of the printed explanation: the steps used, and what the bot did if they ran out."""
    *_, closing = "\n".join(explanation.lines(top=0, detailed=0)).split("\n\n")
    return closing.splitlines()
