"""The `guard` setting: wraps a player, so that it takes a certain win and avoids two plain blunders."""

from typing import TypeVar

from msgspec.structs import replace

from catanbot.players.game_order import in_game_order
from catanbot.players.house import HousePlayer
from catanbot.players.house.sites import pips_on
from catanbot.players.protocol import Answer, Player
from catanbot_runtime.game.view import View
from catanbot_runtime.model import moves
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.turn_state import Decision
from catanbot_runtime.search.wins import winning_options

A = TypeVar("A", bound=Answer)

_LONGEST_WIN = 3  # in moves, such as two trades with the bank and a city


class Guarded:
    """Asks the player once, with the true view, and overrules its answer only where it has to."""

    __slots__ = ("_house", "player")

    def __init__(self, player: Player, seed: int = 0) -> None:
        self.player, self._house = player, HousePlayer(seed)

    @in_game_order
    def choose(self, view: View) -> Answer:
        return guarded_answer(view, self.player.choose(view), self._house)

    def __repr__(self) -> str:
        return f"Guarded({self.player!r})"


def guarded_answer(view: View, answer: A, house: HousePlayer) -> A | int:
    """The quickest certain win if there is one, the house player's choice in place of a blunder, or else `answer`.

    The view's options are in the game's order.
    """
    decision = view.decision
    if decision is None or len(decision.options) == 1:
        return answer
    if wins := winning_options(view, _LONGEST_WIN):
        return answer if answer in wins else wins[0]
    harmless = [index for index, move in enumerate(decision.options) if not is_self_harm(view.position, move)]
    if not harmless or answer in harmless or answer not in range(len(decision.options)):
        return answer
    narrowed = Decision(decision.kind, tuple(decision.options[index] for index in harmless))
    pick = house.choose(replace(view, decision=narrowed))
    assert pick is not None
    return harmless[pick]


def is_self_harm(position: Position, move: moves.Option) -> bool:
    match move:
        case moves.Robber(hex=hex_):
            board_state = position.board_state
            return [seat for seat in range(len(board_state.points)) if pips_on(board_state, seat, hex_)] == [
                position.seat
            ]
        case moves.Accept():
            return _is_about_to_win(position, position.counters.current)
        case moves.Confirm(partner=partner):
            return _is_about_to_win(position, partner)
    return False


def _is_about_to_win(position: Position, rival: int) -> bool:
    return position.board_state.points[rival] + 1 >= position.rules.target
