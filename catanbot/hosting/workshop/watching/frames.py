"""A frame is everything that a page needs to draw a game at one ply."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import asdict, replace

from catanbot.hosting.workshop.watching import game_log
from catanbot.hosting.workshop.watching.game_log import LogLine
from catanbot.hosting.workshop.watching.prompts import Prompt, build_prompt
from catanbot.hosting.workshop.watching.timeline import award_holders
from catanbot.hosting.workshop.watching.viewer import ViewerSession
from catanbot.tournaments.reports.wording import rules_heading
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.view import View
from catanbot_runtime.model.cards import CITY_COST, DEV_CARD_COST, RESOURCES, ROAD_COST, SETTLEMENT_COST, Cards
from catanbot_runtime.render import draw_board

_COSTS = {
    "Road": Cards(ROAD_COST),
    "Settlement": Cards(SETTLEMENT_COST),
    "City": Cards(CITY_COST),
    "Development card": Cards(DEV_CARD_COST),
}


class PlayerSummary(Struct):
    name: str
    points: int  # includes victory point cards, if the viewer may see them
    cards: int
    dev_cards: int
    knights: int
    road_length: int
    awards: list[str]
    hand: dict[str, int] | None  # every resource, in order
    dev: dict[str, int] | None
    forfeited: bool = False
    counted: dict[str, int] | None = None  # the cards that the viewer knows it to hold


class Frame(Struct):
    ply: int
    last: int  # the latest ply of the game
    live: bool
    viewer: int | None
    to_act: int | None
    winner: int | None
    turn: str
    status_text: str
    dice: tuple[int, int] | None  # this turn's
    target: int
    rules: list[str]  # those that are not standard
    board: str  # SVG
    players: list[PlayerSummary]
    costs: dict[str, Cards]
    decision: Prompt | None  # the viewer's pending decision
    log: list[LogLine]  # runs up to `last`, even in an earlier frame


def frame_at(session: ViewerSession, ply: int | None, since: int) -> Frame:
    """The frame at `ply`, or at the latest ply for None. Its log starts at ply `since`."""
    last = session.timeline.head.ply
    game = session.timeline.at(last if ply is None else ply)
    view = game.view(session.viewer or 0)
    decision = view.decision if session.viewer is not None and session.live and game.ply == last else None
    ended = session.early_end(game.ply)
    return Frame(
        ply=game.ply,
        last=last,
        live=session.live,
        viewer=session.viewer,
        to_act=None if game.over or ended else game.to_act,
        winner=ended.winner if ended else game.winner,
        turn=game_log.turn_name(view.turn),
        status_text=game_log.status_text(view, session),
        dice=_latest_dice(session, game.ply) if view.rolled else None,
        target=view.target,
        rules=rules_heading(asdict(view.position.rules)),
        board=draw_board(view, choices=decision.options if decision else ()),
        players=players(session, game),
        costs=_COSTS,
        decision=build_prompt(view, decision, session) if decision else None,
        log=game_log.log(session, since),
    )


def players(session: ViewerSession, game: Game) -> list[PlayerSummary]:
    return [_player(session, game, seat) for seat in range(game.seats)]


def players_as_known(view: View, names: Sequence[str]) -> list[PlayerSummary]:
    """With the cards that the view's seat has counted."""
    summaries = (_summary(view, seat, name, is_seen=seat == view.seat) for seat, name in enumerate(names))
    return [
        summary if summary.hand else replace(summary, counted={name: seat.known[name] for name in RESOURCES})
        for summary, seat in zip(summaries, view.seats, strict=True)
    ]


def _player(session: ViewerSession, game: Game, seat: int) -> PlayerSummary:
    summary = _summary(game.view(seat), seat, session.names[seat], is_seen=session.sees_cards_of(seat))
    return replace(summary, forfeited=session.has_forfeited(seat, game.ply))


def _summary(view: View, seat: int, name: str, *, is_seen: bool) -> PlayerSummary:
    """Only the view's own seat can be seen."""
    shown = view.seats[seat]
    return PlayerSummary(
        name=name,
        points=shown.points + (view.dev.victory_point if is_seen else 0),
        cards=shown.hand.total,
        dev_cards=shown.dev.total,
        knights=shown.knights,
        road_length=shown.road_length,
        awards=[award for award, holder in award_holders(view).items() if holder == seat],
        hand={name: view.hand[name] for name in RESOURCES} if is_seen else None,
        dev={name.replace("_", " "): count for name, count in view.dev.items()} if is_seen else None,
    )


def _latest_dice(session: ViewerSession, ply: int) -> tuple[int, int] | None:
    outcomes = (entry.event.outcome for entry in reversed(session.timeline.entries[:ply]))
    return next((outcome for outcome in outcomes if isinstance(outcome, tuple)), None)
