"""Steps many games at once. Learners have some seats, and the game loop plays the others."""

from typing import Annotated

from catanbot_runtime.model.geometry import MAX_SEATS
from catanbot_runtime.native import game_loop
from catanbot_runtime.native.game_loop import FINISHED, UNDECIDED, Game
from catanbot_runtime.native.learning.encoding import (
    MOST_ROWS,
    Integers,
    Masks,
    Observations,
    action_id,
    encode,
    encode_options,
    observe,
)
from catanbot_runtime.native.memory import Array, Ref, Struct, clear, has, indices, prefetch
from catanbot_runtime.native.model import MOST_MEMO_BYTES, NONE, BySeat
from catanbot_runtime.native.playout import own_score
from catanbot_runtime.native.rules.state import View, show_ledger
from catanbot_runtime.native.search.root import Search

NO_CHOICE = NO_GAME = -1
_MOST_MEMO_WORDS = MOST_MEMO_BYTES // 8


class Slot(Struct):
    learners: int  # a set of seats
    choice: int  # the index of the option that the learner to act has chosen
    status: int  # of the game loop
    scores: BySeat[float]  # by the formula of the reward, at the last step
    owed: BySeat[float]  # the rewards since each seat's last step
    game: Game


class Step(Struct):
    """Where a game stands for its learners."""

    rewards: Annotated[Array[float], MAX_SEATS]
    reward: float  # of the `mover`, since its last step
    seat: int  # whose observation it is
    mover: int  # the learner that took the step
    terminated: bool
    truncated: bool
    is_waiting: bool  # for Python, which has to play a rival's move or take the answers


class SharedBot(Struct):
    """One workspace serves a formula in all the games, since one for each would take a megabyte a game."""

    search: Ref[Search]
    memos: Ref[Annotated[Array[int], _MOST_MEMO_WORDS]]
    memo_words: int
    game: int  # that its caches are for


class Batch(Struct):
    count: int
    slots: Ref[Annotated[Array[Slot], MOST_ROWS]]
    steps: Ref[Annotated[Array[Step], MOST_ROWS]]
    ended: int  # how many games the last step ended
    rivals: int  # how many are formulas
    bots: BySeat[SharedBot]
    has_reward_formula: bool
    reward: SharedBot


def choose(batch: Batch, actions: Integers) -> int:
    """Finds each action among its game's options, and returns how many are not there. An ended game takes any."""
    illegal = 0
    for index in range(batch.count):
        slot, step = batch.slots[index], batch.steps[index]
        slot.choice = NO_CHOICE
        if not (step.terminated or step.truncated):
            slot.choice = _option_with(slot.game.view, actions[index])
            illegal += slot.choice == NO_CHOICE
    return illegal


def advance_all(batch: Batch, observations: Observations, masks: Masks) -> int:
    """Plays the choices, and returns how many games are waiting for Python."""
    waiting = batch.ended = 0
    for index in range(batch.count):
        slot = batch.slots[index]
        if index + 2 < batch.count:  # the games do not all fit in the cache, and waiting for them took most of the time
            prefetch(batch.slots[index + 2].game.state)
            prefetch(batch.slots[index + 2].game.view.position)
            prefetch(batch.slots[index + 2].game.view.ledger)
            prefetch(batch.slots[index + 1].game.state.board_state.board)
            prefetch(observations[index + 1])
            prefetch(masks[index + 1])
        batch.steps[index].mover = slot.game.state.turn_state.to_act
        if slot.choice != NO_CHOICE:
            game_loop.play_untallied(slot.game, slot.choice)
        waiting += advance(batch, index, NO_CHOICE, observations, masks)
    return waiting


def advance(batch: Batch, index: int, answer: int, observations: Observations, masks: Masks) -> int:
    """Plays on to a learner's decision or the end, and encodes that. Returns 1 if it has to wait for Python first."""
    slot, step = batch.slots[index], batch.steps[index]
    state, view = slot.game.state, slot.game.view
    if answer != NO_CHOICE or not has(slot.learners, state.turn_state.to_act):
        for rival in range(batch.rivals):
            _switch_to(batch.bots[rival], index)
    slot.status = game_loop.play(slot.game, answer)
    is_over, seat = slot.status == FINISHED, state.turn_state.to_act
    step.is_waiting = not (is_over or (slot.status == UNDECIDED and has(slot.learners, seat)))
    if step.is_waiting:
        return 1
    if is_over:
        seat = step.mover
        observe(state, seat, view, observations[index], masks[index])
    else:
        show_ledger(state, seat, view.ledger)
        encode(view, observations[index])
        encode_options(view, masks[index])
    step.seat, step.terminated = seat, state.turn_state.winner != NONE
    step.truncated = is_over and not step.terminated
    _reward(batch, index)
    for learner in indices(slot.learners):
        slot.owed[learner] += step.rewards[learner]
    step.reward, slot.owed[step.mover] = slot.owed[step.mover], 0.0
    batch.ended += is_over
    return 0


def _option_with(view: View, action: int) -> int:
    for index in range(view.options.count):
        if action_id(view.options.moves[index], view.position) == action:
            return index
    return NO_CHOICE


def _reward(batch: Batch, index: int) -> None:
    slot, step = batch.slots[index], batch.steps[index]
    clear(step.rewards)
    if batch.has_reward_formula:
        _switch_to(batch.reward, index)
        for seat in indices(slot.learners):
            score = own_score(batch.reward.search, slot.game.state, seat)
            step.rewards[seat], slot.scores[seat] = score - slot.scores[seat], score
    elif step.terminated:
        for seat in indices(slot.learners):
            step.rewards[seat] = 1.0 if seat == slot.game.state.turn_state.winner else -1.0


def _switch_to(bot: SharedBot, game: int) -> None:
    if bot.game != game:
        bot.game, bot.search.is_new = game, True
        clear(bot.search.expectimax.evaluator.frame.routes)
        for word in range(bot.memo_words):
            bot.memos[word] = 0
