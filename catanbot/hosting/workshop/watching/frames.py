"""All that a page draws of a game at one ply."""

from msgspec import Struct

from catanbot.hosting.server.errors import Problem
from catanbot.hosting.workshop.watching import game_log
from catanbot.hosting.workshop.watching.game_log import Line
from catanbot.hosting.workshop.watching.prompts import Posed, pose
from catanbot.hosting.workshop.watching.timeline import award_holders
from catanbot.hosting.workshop.watching.viewer import Sitting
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
    decision: Posed | None  # the viewer's
    log: list[Line]  # up to `last`, whatever the ply


def game_at(sitting: Sitting, ply: int) -> Game:
    if ply > sitting.reel.head.ply:
        raise Problem("not_found", f"there is no ply {ply}: the game is at ply {sitting.reel.head.ply}")
    return sitting.reel.at(ply)


def scene(sitting: Sitting, ply: int | None, since: int) -> Scene:
    """At that ply, or the latest. The log starts at `since`."""
    last = sitting.reel.head.ply
    game = game_at(sitting, last if ply is None else ply)
    view = game.view(sitting.viewer or 0)
    decision = view.decision if sitting.viewer is not None and sitting.live and game.ply == last else None
    return Scene(
        ply=game.ply,
        last=last,
        live=sitting.live,
        viewer=sitting.viewer,
        to_act=None if game.over else game.to_act,
        winner=game.winner,
        turn=game_log.turn_name(view.turn),
        standing=game_log.standing(view, sitting),
        dice=_latest_dice(sitting, game.ply) if view.rolled else None,
        target=view.target,
        board=draw_board(view, choices=decision.options if decision else ()),
        players=players(sitting, game),
        costs=_COSTS,
        decision=pose(view, decision, sitting) if decision else None,
        log=game_log.log(sitting, since),
    )


def players(sitting: Sitting, game: Game) -> list[Player]:
    return [_player(sitting, game, seat) for seat in range(game.seats)]


def _player(sitting: Sitting, game: Game, seat: int) -> Player:
    view, is_seen = game.view(seat), sitting.sees_cards_of(seat)
    return Player(
        name=sitting.names[seat],
        points=view.me.points + (view.dev.victory_point if is_seen else 0),
        cards=view.hand.total,
        dev_cards=view.dev.total,
        knights=view.me.knights,
        road_length=view.me.road_length,
        awards=[award for award, holder in award_holders(view).items() if holder == seat],
        hand={name: view.hand[name] for name in RESOURCES} if is_seen else None,
        dev={name.replace("_", " "): count for name, count in view.dev.items()} if is_seen else None,
    )


def _latest_dice(sitting: Sitting, ply: int) -> tuple[int, int] | None:
    outcomes = (moment.event.outcome for moment in reversed(sitting.reel.moments[:ply]))
    return next((outcome for outcome in outcomes if isinstance(outcome, tuple)), None)
