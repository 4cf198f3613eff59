"""The search with a learned evaluator, which does all the formula's jobs: it plays the play-outs, and judges them."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from catanbot.encoding import Observation, action_of, addresses_in, blank_observation, encode, first_rows
from catanbot.search.best_move import Search, without_added_offers
from catanbot_runtime.formats.actions import ACTIONS
from catanbot_runtime.game.view import View
from catanbot_runtime.native.kernel import Kernel
from catanbot_runtime.native.learning import lockstep
from catanbot_runtime.native.memory import address_of, array_of, set_address
from catanbot_runtime.native.simulator import Leaf, dealt_world, leaf_at, listed_moves
from catanbot_runtime.rng import derive_seed
from catanbot_runtime.search.wins import winning_options

Evaluator = Callable[[Observation], ArrayLike | tuple[ArrayLike, ArrayLike]]

_LIKELIEST = 8  # options that are searched, where there are priors


class _Verdict(NamedTuple):
    values: NDArray[np.float64]
    priors: NDArray[np.float64] | None


def learned_move(kernel: Kernel, evaluator: Evaluator, view: View, seed: int, simulations: int, ends_at: float) -> int:
    """An option's index."""
    if wins := winning_options(view):
        return wins[0]
    view = without_added_offers(view, 0)
    assert view.decision is not None
    options, root = view.decision.options, encode(view)
    batch = Observation(observation=root["observation"][None], action_mask=root["action_mask"][None])
    priors, indexes = _evaluated(evaluator, batch).priors, list(range(len(options)))
    if priors is not None:
        indexes = sorted(indexes, key=lambda index: -priors[0, action_of(options[index], view)])[:_LIKELIEST]
    search = Search(_LearnedPlayouts(kernel, evaluator, view, has_priors=priors is not None), view, seed)
    return search.best(indexes, simulations, ends_at, has_favourite=priors is not None)


class _LearnedPlayouts:
    worlds_at_once = 8

    def __init__(self, kernel: Kernel, evaluator: Evaluator, view: View, *, has_priors: bool) -> None:
        self._kernel, self._evaluator, self._view, self._moves = kernel, evaluator, view, listed_moves(kernel, view)
        self._lockstep, self._batch = lockstep.Lockstep(), blank_observation(lockstep.ROWS)
        self._lockstep.seat, self._lockstep.has_priors = view.seat, has_priors

    def run(self, seeds: Sequence[int], indexes: Sequence[int], turns: int) -> list[list[Leaf]]:
        worlds = [self._kernel.flat_game(dealt_world(self._view, seed)) for seed in seeds]
        playouts, begin = array_of(lockstep.Playout, len(worlds) * len(indexes)), self._kernel.function(lockstep.begin)
        for playout, (world, index) in zip(playouts, product(worlds, indexes), strict=True):
            begin(address_of(playout), address_of(world), self._moves[index])
        set_address(self._lockstep, "playouts", address_of(playouts))
        self._lockstep.count, self._lockstep.last_turn = len(playouts), self._view.turn + turns
        self._lockstep.trial_chance = self._kernel.flat_chance(derive_seed(seeds[0], "trial"))
        self._play()
        leaves = [leaf_at(each.state.turn_state, (each.value,)) for each in playouts]
        return [leaves[first : first + len(indexes)] for first in range(0, len(leaves), len(indexes))]

    def chance(self, leaf: Leaf) -> float:
        return float(leaf.winner == self._view.seat) if leaf.is_over else leaf.scores[0]

    def _play(self) -> None:
        ask, answer = map(self._kernel.function, (lockstep.ask, lockstep.answer))
        while rows := ask(address_of(self._lockstep), *addresses_in(self._batch)):
            values, priors = _evaluated(self._evaluator, first_rows(self._batch, rows))
            if (priors is not None) != self._lockstep.has_priors:
                raise ValueError("an evaluator gives priors for every batch, or for none")
            answer(address_of(self._lockstep), values.ctypes.data, 0 if priors is None else priors.ctypes.data)


def _evaluated(evaluator: Evaluator, batch: Observation) -> _Verdict:
    """The kernel reads these arrays unchecked, so their shapes must be right."""
    rows, given = len(batch["observation"]), evaluator(batch)
    parts = given if isinstance(given, tuple) else [given]
    if not 0 < len(parts) <= 2:
        raise ValueError(f"the evaluator gave a tuple of {len(parts)}, where values and priors are needed")
    values, *priors = (np.asarray(part, np.float64, order="C") for part in parts)
    if values.shape not in ((rows,), (rows, 1)):
        raise ValueError(f"the evaluator gave values of shape {values.shape}, where ({rows},) is needed")
    if not (is_chance := (values >= 0) & (values <= 1)).all():
        raise ValueError(f"the evaluator gave the value {values[~is_chance][0]}; a value is a chance to win, 0 to 1")
    if priors and priors[0].shape != (rows, len(ACTIONS)):
        raise ValueError(f"the evaluator gave priors of shape {priors[0].shape}, where {rows, len(ACTIONS)} is needed")
    if priors and np.isnan(priors[0][batch["action_mask"] == 1]).any():
        raise ValueError("the evaluator gave a prior of NaN for a legal action")
    return _Verdict(values, priors[0] if priors else None)
