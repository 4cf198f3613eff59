"""Runs the kernel's play-outs from one decision, on worlds dealt from the deciding seat's view."""

from contextlib import ExitStack
from typing import NamedTuple

from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.native import flatten, model, playout
from catanbot_runtime.native.kernel import Kernel, NativePlayer
from catanbot_runtime.native.memory import address_of, items_of, pointer_to
from catanbot_runtime.native.rules import moves
from catanbot_runtime.native.rules.state import OVER, TurnState
from catanbot_runtime.rules.deal import dealt_state
from catanbot_runtime.rules.determinise import dealt_chance, sample_deal
from catanbot_runtime.rules.state import State


class Leaf(NamedTuple):
    """Where a play-out stopped."""

    scores: tuple[float, ...]  # each seat's, from its own view
    winner: int | None
    is_over: bool  # by a win, or at the turn cap


def listed_moves(kernel: Kernel, view: ViewData) -> list[int]:
    """The view's options, as the kernel has them."""
    flat = flatten.flat_view(view)
    if not kernel.list_options(flat, view):
        raise flatten.Unflattenable("the native engine cannot take an offer that a host has added")
    return items_of(flat.options.moves, flat.options.count)


def dealt_world(view: ViewData, seed: int) -> State:
    """The game that `View.deal` gives for this seed."""
    return dealt_state(sample_deal(view, seed), dealt_chance(seed))


def leaf_at(turn_state: TurnState, scores: tuple[float, ...]) -> Leaf:
    return Leaf(scores, None if turn_state.winner == model.NONE else turn_state.winner, turn_state.phase == OVER)


class Simulator:
    """`player` has every seat. The searches' memory is held until `stack` closes.

    For speed, the first turn's moves are searched once for all worlds, and later turns are at depth 1 with no offers.
    If `faithful`, every move is searched at the player's depth, and later turns have offers.

    Raises `Unflattenable` for a decision that only the Python engine can hold.
    """

    def __init__(
        self, kernel: Kernel, player: NativePlayer, view: ViewData, stack: ExitStack, *, faithful: bool = False
    ) -> None:
        self._kernel, self._view, self._playout = kernel, view, playout.Playout()
        position = view.position
        self._lines: dict[int | None, playout.Line] = {None: playout.Line()}
        for index, move in enumerate(listed_moves(kernel, view)):
            line = self._lines[index] = playout.Line()
            line.count, line.moves[0] = 1, move
            line.is_binding = moves.kind_of(move) == moves.OFFER
        self._playout.first_depth, self._playout.later_depth = player.depth, player.depth if faithful else 1
        self._playout.extends_lines = not faithful
        self._playout.makes_offers = faithful
        board, rules = flatten.flat_board(position.board_state.board), flatten.flat_rules(position.rules)
        for seat in range(position.rules.seats):
            self._playout.searches[seat] = pointer_to(stack.enter_context(kernel.workspace(player, seat, board, rules)))
        self.break_ties_by(player.seed)

    def break_ties_by(self, seed: int) -> None:
        """In place of the player's own seed."""
        for seat in range(self._view.position.rules.seats):
            self._playout.random_bits[seat] = self._kernel.random_bits(NativePlayer(seed), seat)

    def deal(self, seed: int) -> None:
        """Later play-outs start from the world of this seed."""
        self.load(dealt_world(self._view, seed))

    def load(self, world: State) -> None:
        """Later play-outs start from this game, which the view must be of."""
        self._playout.world = self._kernel.flat_game(world)

    def play_out(self, index: int | None, turns: int) -> Leaf:
        """Takes that option, or the player's own for None, and plays the rest of this turn and as many more."""
        last_turn = self._view.position.counters.turn + turns
        self._kernel.play_out(address_of(self._playout), address_of(self._lines[index]), last_turn)
        scores = items_of(self._playout.scores, self._view.position.rules.seats)
        return leaf_at(self._playout.state.turn_state, tuple(scores))
