"""Explains why a bot made a move, or what another bot would have done in its place."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from catanbot.explain.explanation import Explanation, RankedOption
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.schemas import BotSeat, PolicySeat
from catanbot.hosting.server.service import Service
from catanbot.hosting.server.work import jobs
from catanbot.hosting.server.work.scheduler import Owner
from catanbot.hosting.workshop.depth import text_for_editor
from catanbot.hosting.workshop.schemas import Draft, WhyRequest
from catanbot.hosting.workshop.watching import frames, game_log
from catanbot.hosting.workshop.watching.prompts import sentence
from catanbot.hosting.workshop.watching.viewer import ViewerSession
from catanbot.players.registry import find
from catanbot.players.settings import parse_settings
from catanbot.players.spec import PlayerSpec, split_settings
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_runtime.render import draw_board


class SeatedBot(Draft, frozen=True):
    """Its depth is in its text, as that of the editor's bot is."""

    guard: bool = False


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
    options: list[RankedOption]  # empty if there is no bot to ask, or it does not compile
    effort: list[str]
    refusal: str | None
    overruled: bool  # the guard chose the first option, in place of the formula's own


async def explain_move(request: WhyRequest, session: ViewerSession, service: Service, client: str) -> WhyResponse:
    game = session.timeline.at(request.ply)
    seat = game.to_act
    if not session.sees_cards_of(seat):
        raise ApiError("game_live", "that would show another player's cards; ask again when the game is over")
    view = game.view(seat)
    if view.decision is None:
        raise ApiError("game_over", "the game was over by then, so there was nothing to decide")
    seated = None if session.has_forfeited(seat, view.ply) else await _seated_bot(session, seat, service, client)
    # Given the seed that it played with, a bot breaks ties as it did in the game.
    seed = session.table.setup.player_seed(seat) if session.table and session.all_cards_visible else 0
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
        played=sentence(made.text, session) if made else None,
        played_index=next(
            (i for i, each in enumerate(view.decision.options) if made and each == made.event.move), None
        ),
        seated=seated,
        options=[_named(option, session) for option in options],
        effort=_effort(explanation) if explanation else [],
        refusal=refusal,
        overruled=explanation is not None and explanation.overruled,
    )


def _unforced_plies(session: ViewerSession, seat: int) -> list[int]:
    plies = [entry.event.ply for entry in session.timeline.entries if entry.event.seat == seat and entry.had_choice]
    head = session.timeline.head
    return [*plies, head.ply] if session.live and head.to_act == seat else plies


async def _seated_bot(session: ViewerSession, seat: int, service: Service, client: str) -> SeatedBot | None:
    name = session.names[seat]
    seating = session.table.setup.seats[seat] if session.table else PolicySeat(name=session.players[seat])
    if isinstance(seating, BotSeat):
        text = text_for_editor((await service.uploads.get(seating.hash, client)).text, seating.depth)
        return SeatedBot(name, text, think_longer=seating.think_longer, guard=seating.guard)
    if isinstance(seating, PolicySeat) and seating.name:
        with suppress(ValueError):  # a record's names are untrusted, so they are only looked up in the registry
            source, settings = split_settings(seating.name)
            spec = PlayerSpec.of(source, find(source), parse_settings(settings))
            if spec.text is not None:
                spec.build(seed=0)  # raises for a setting that the bot does not allow
                text = text_for_editor(spec.text, spec.depth)
                return SeatedBot(name, text, think_longer=spec.think_longer, guard=spec.guard or seating.guard)
    return None


def _named(option: RankedOption, session: ViewerSession) -> RankedOption:
    line = tuple(game_log.with_names(step, session) for step in option.line)
    return replace(option, words=sentence(option.words, session), line=line)


def _effort(explanation: Explanation) -> list[str]:
    """The last paragraph of the printed explanation: the steps used, and what the bot did if they ran out."""
    *_, closing = "\n".join(explanation.lines(top=0, detailed=0)).split("\n\n")
    return closing.splitlines()
