"""Plays a game. It returns to Python for each decision that it cannot make, and often enough for Ctrl-C to work."""

from typing import Annotated

from catanbot_runtime.abi import STEP_LIMIT
from catanbot_runtime.native.memory import Array, Ref, Struct, Word
from catanbot_runtime.native.model import BySeat
from catanbot_runtime.native.rules import moves
from catanbot_runtime.native.rules.apply import apply
from catanbot_runtime.native.rules.chance import word_for
from catanbot_runtime.native.rules.movegen import list_options
from catanbot_runtime.native.rules.sha256 import Hash
from catanbot_runtime.native.rules.state import OVER, State, View, show_ledger, show_position
from catanbot_runtime.native.search import root
from catanbot_runtime.native.search.root import Search

FINISHED, PAUSED, UNDECIDED = range(3)
IN_PYTHON, RANDOM, BOT = range(3)  # the kinds of player
_PLIES_BETWEEN_PAUSES = 4096
_STEPS_BETWEEN_PAUSES = 10 * STEP_LIMIT


class Player(Struct):
    kind: int
    random_bits: Hash  # has absorbed its seed and its seat
    search: Ref[Search]


class Tally(Struct):
    made: Annotated[Array[int], len(moves.KINDS)]  # its moves, by kind
    partnered: int  # the trades that rivals closed with it
    decisions: int
    steps: int
    out_of_steps: int


class Game(Struct):
    state: State
    players: BySeat[Player]
    tallies: BySeat[Tally]
    view: View
    answered: int  # since Python last took the answers
    answers: Annotated[Array[Word], _PLIES_BETWEEN_PAUSES]


def play(game: Game, answer: int) -> int:
    """Stops at `UNDECIDED` before a decision that is Python's to make. The next call brings its `answer`, or -1."""
    state, view, steps = game.state, game.view, 0
    if 0 <= answer < view.options.count:
        apply(state, view.options.moves[answer])
    while state.turn_state.phase != OVER:
        if game.answered == _PLIES_BETWEEN_PAUSES or steps > _STEPS_BETWEEN_PAUSES:
            return PAUSED
        seat, index = state.turn_state.to_act, 0
        player, tally = game.players[seat], game.tallies[seat]
        show_position(state, seat, view)
        count = list_options(view)
        if player.kind == IN_PYTHON:
            return UNDECIDED
        if count > 1:
            if player.kind == BOT:
                show_ledger(state, seat, view.ledger)
                choice = root.choose(player.search, view, player.random_bits)
                if choice.fallback >= root.HOUSE:
                    return UNDECIDED
                index = choice.index
                steps += choice.steps
                tally.steps += choice.steps
                tally.out_of_steps += choice.fallback != root.NO_FALLBACK
            else:
                index = word_for(player.random_bits, state.ply) % count
            tally.decisions += 1
        _play_option(game, index)
    return FINISHED


def _play_option(game: Game, index: int) -> None:
    move = game.view.options.moves[index]
    game.tallies[game.state.turn_state.to_act].made[moves.kind_of(move)] += 1
    if moves.kind_of(move) == moves.CONFIRM:
        game.tallies[moves.first(move)].partnered += 1
    play_untallied(game, index)


def play_untallied(game: Game, index: int) -> None:
    game.answers[game.answered] = index
    game.answered += 1
    apply(game.state, game.view.options.moves[index])
