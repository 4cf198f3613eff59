"""All that a page draws of a game at one ply."""

from msgspec import Struct

from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.workshop.watching import game_log
from catanbot.hosting.workshop.watching.game_log import Line
from catanbot.hosting.workshop.watching.prompts import Prompt, pose
from catanbot.hosting.workshop.watching.timeline import award_holders
from catanbot.hosting.workshop.watching.viewer import ViewerSession
from catanbot_runtime.game.game import Game
from catanbot_runtime.model.cards import CITY_COST, DEV_CARD_COST, RESOURCES, ROAD_COST, SETTLEMENT_COST, Cards
from catanbot_runtime.render import draw_board

_COSTS = {
    "Road": Cards(ROAD_COST),
    "Settlement": Cards(SETTLEMENT_COST),
    "City": Cards(CITY_COST),
    "Development card": Cards(DEV_CARD_COST),
}


class Player(Struct):
    name: str
    points: int  # with its victory point cards, if the viewer may see them
    cards: int
    dev_cards: int
    knights: int
    road_length: int
    awards: list[str]
    hand: dict[str, int] | None  # every resource, in order
    dev: dict[str, int] | None


class Scene(Struct):
    ply: int
    last: int  # the ply that play has reached
    live: bool
    viewer: int | None
    to_act: int | None
    winner: int | None
    turn: str
    standing: str
    dice: tuple[int, int] | None  # this turn's
    target: int
    board: str  # SVG
    players: list[Player]
    costs: dict[str, Cards]
    decision: Prompt | None  # the viewer's
    log: list[Line]  # up to `last`, whatever the ply


def game_at(session: ViewerSession, ply: int) -> Game:
    if ply > session.timeline.head.ply:
        raise ApiError("not_found", f"there is no ply {ply}: the game is at ply {session.timeline.head.ply}")
    return session.timeline.at(ply)


def scene(session: ViewerSession, ply: int | None, since: int) -> Scene:
    """At that ply, or the latest. The log starts at `since`."""
    last = session.timeline.head.ply
    game = game_at(session, last if ply is None else ply)
    view = game.view(session.viewer or 0)
    decision = view.decision if session.viewer is not None and session.live and game.ply == last else None
    return Scene(
        ply=game.ply,
        last=last,
        live=session.live,
        viewer=session.viewer,
        to_act=None if game.over else game.to_act,
        winner=game.winner,
        turn=game_log.turn_name(view.turn),
        standing=game_log.standing(view, session),
        dice=_latest_dice(session, game.ply) if view.rolled else None,
        target=view.target,
        board=draw_board(view, choices=decision.options if decision else ()),
        players=players(session, game),
        costs=_COSTS,
        decision=pose(view, decision, session) if decision else None,
        log=game_log.log(session, since),
    )


def players(session: ViewerSession, game: Game) -> list[Player]:
    return [_player(session, game, seat) for seat in range(game.seats)]


def _player(session: ViewerSession, game: Game, seat: int) -> Player:
    view, is_seen = game.view(seat), session.sees_cards_of(seat)
    return Player(
        name=session.names[seat],
        points=view.me.points + (view.dev.victory_point if is_seen else 0),
        cards=view.hand.total,
        dev_cards=view.dev.total,
        knights=view.me.knights,
        road_length=view.me.road_length,
        awards=[award for award, holder in award_holders(view).items() if holder == seat],
        hand={name: view.hand[name] for name in RESOURCES} if is_seen else None,
        dev={name.replace("_", " "): count for name, count in view.dev.items()} if is_seen else None,
    )


def _latest_dice(session: ViewerSession, ply: int) -> tuple[int, int] | None:
    outcomes = (moment.event.outcome for moment in reversed(session.timeline.moments[:ply]))
    return next((outcome for outcome in outcomes if isinstance(outcome, tuple)), None)
