"""A game that the kernel plays, beside any players that Python answers for."""

from collections.abc import Sequence
from contextlib import ExitStack

from catanbot_runtime.game.tally import SearchStats, SeatTally
from catanbot_runtime.model.cards import VICTORY_POINT
from catanbot_runtime.model.packing import count_of
from catanbot_runtime.native import flatten, game_loop, model
from catanbot_runtime.native.kernel import Kernel, NativePlayer
from catanbot_runtime.native.memory import address_of, items_of, pointer_to
from catanbot_runtime.native.rules import moves
from catanbot_runtime.native.rules.state import OVER
from catanbot_runtime.rules.state import State

_NO_ANSWER = -1


def take_answers(game: game_loop.Game) -> list[int]:
    """Those that the kernel has given since the last call."""
    answers, game.answered = items_of(game.answers, game.answered), 0
    return answers


class Table:
    """Python answers for a seat whose player is None. The searches' memory is held until `stack` closes.

    Raises `Unflattenable` for a game that only the Python engine can play.
    """

    def __init__(self, kernel: Kernel, start: State, players: Sequence[NativePlayer | None], stack: ExitStack) -> None:
        self._kernel, self._game, self._seats = kernel, game_loop.Game(), len(players)
        self.load(start)
        board, rules = flatten.flat_board(start.board_state.board), flatten.flat_rules(start.rules)
        for seat, player in enumerate(players):
            if player is not None:
                seated = self._game.players[seat]
                seated.kind, seated.random_bits = game_loop.RANDOM, kernel.random_bits(player, seat)
                if player.formula is not None:
                    search = stack.enter_context(kernel.workspace(player, seat, board, rules))
                    seated.kind, seated.search = game_loop.BOT, pointer_to(search)

    def load(self, state: State) -> None:
        """Takes over the Python engine's state, as after a move that is not among the options."""
        self._game.state, self._answer = self._kernel.flat_game(state), _NO_ANSWER

    def answer(self, index: int) -> None:
        """Settles the decision that `play` stopped at."""
        self._answer = index

    def play(self) -> list[int]:
        """The kernel's answers, up to the end of the game or the next decision for Python."""
        answers, status = [], game_loop.PAUSED
        while status == game_loop.PAUSED:
            status, self._answer = self._kernel.play(address_of(self._game), self._answer), _NO_ANSWER
            answers += take_answers(self._game)
        return answers

    @property
    def over(self) -> bool:
        return self._game.state.turn_state.phase == OVER

    @property
    def winner(self) -> int | None:
        winner = self._game.state.turn_state.winner
        return None if winner == model.NONE else winner

    @property
    def turn(self) -> int:
        return self._game.state.counters.turn

    def tallies(self) -> list[SeatTally]:
        """This and `efforts` count only the moves that the kernel chose."""
        points, devs = self._game.state.board_state.points, self._game.state.devs
        return [
            SeatTally(
                points[seat] + count_of(devs[seat], VICTORY_POINT),
                dict(zip(moves.KINDS, items_of(tally.made, len(moves.KINDS)), strict=True)),
                tally.partnered,
            )
            for seat, tally in enumerate(items_of(self._game.tallies, self._seats))
        ]

    def efforts(self) -> list[SearchStats]:
        tallies = items_of(self._game.tallies, self._seats)
        return [SearchStats(each.decisions, each.steps, each.out_of_steps) for each in tallies]
