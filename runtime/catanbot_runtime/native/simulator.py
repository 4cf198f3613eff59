"""Runs the kernel's play-outs from one decision, on worlds dealt from the deciding seat's view."""

from contextlib import ExitStack
from typing import NamedTuple

from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.native import flatten, model, playout
from catanbot_runtime.native.kernel import Kernel, NativePlayer
from catanbot_runtime.native.memory import address_of, items_of, pointer_to
from catanbot_runtime.rules.deal import dealt_state
from catanbot_runtime.rules.determinise import dealt_chance, sample_deal


class Leaf(NamedTuple):
    """Where a play-out stopped."""

    scores: tuple[float, ...]  # each seat's, from its own view
    winner: int | None


class Simulator:
    """`player` has every seat. The searches' memory is held until `stack` closes.

    Raises `Unflattenable` for a decision that only the Python engine can hold.
    """

    def __init__(self, kernel: Kernel, player: NativePlayer, view: ViewData, stack: ExitStack) -> None:
        self._kernel, self._view, self._playout = kernel, view, playout.Playout()
        flat, position = flatten.flat_view(view), view.position
        if not kernel.list_options(flat, view):
            raise flatten.Unflattenable("the native engine cannot take an offer that a host has added")
        self._lines = [playout.Line() for _ in range(flat.options.count)]
        for place, line in enumerate(self._lines):
            line.count, line.moves[0] = 1, flat.options.moves[place]
        self._playout.first_depth = player.depth
        board, rules = flatten.flat_board(position.board_state.board), flatten.flat_rules(position.rules)
        for seat in range(position.rules.seats):
            self._playout.searches[seat] = pointer_to(stack.enter_context(kernel.workspace(player, seat, board, rules)))
            self._playout.random_bits[seat] = kernel.random_bits(player, seat)

    def deal(self, seed: int) -> None:
        """Later play-outs start from the game that `View.deal` gives for this seed."""
        self._playout.world = self._kernel.flat_game(dealt_state(sample_deal(self._view, seed), dealt_chance(seed)))

    def play_out(self, index: int, turns: int) -> Leaf:
        """Takes that option, and plays the rest of this turn and as many more."""
        last_turn = self._view.position.counters.turn + turns
        self._kernel.play_out(address_of(self._playout), address_of(self._lines[index]), last_turn)
        winner = self._playout.state.turn_state.winner
        scores = items_of(self._playout.scores, self._view.position.rules.seats)
        return Leaf(tuple(scores), None if winner == model.NONE else winner)
