"""A moment of a game that has ended, as one seat knew it, for a review to show."""

from msgspec import Struct

from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.workshop.schemas import MomentRequest
from catanbot.hosting.workshop.watching import game_log
from catanbot.hosting.workshop.watching.frames import PlayerSummary, players_as_known
from catanbot.hosting.workshop.watching.viewer import ViewerSession
from catanbot_runtime.render import draw_board


class Moment(Struct):
    turn: str
    to_act: int
    board: str  # SVG
    players: list[PlayerSummary]
    lines: list[game_log.LogLine]


def moment_of(request: MomentRequest, session: ViewerSession) -> Moment:
    if session.live:
        raise ApiError("game_live", "a game can be reviewed once it is over")
    game = session.timeline.at(request.ply)
    if request.seat >= game.seats:
        raise ApiError("not_found", "the game has no such seat")
    view, decision = game.view(request.seat), game.view(game.to_act).decision
    options = decision.options if decision else ()
    marked = [option for move in request.marked for option in options if option.to_dict() == move]
    lines = [line for line in game_log.log(session, request.ply) if line.ply < request.until and not line.minor]
    players = players_as_known(view, session.names)
    return Moment(game_log.turn_name(view.turn), game.to_act, draw_board(view, ranked=marked), players, lines)
