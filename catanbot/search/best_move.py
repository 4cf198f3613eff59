"""The search of one decision: screens its options to the end of the turn, and races the best of them further."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import count
from math import fsum, sqrt
from time import monotonic
from typing import NamedTuple

from msgspec.structs import replace

from catanbot.search.chances import chance_to_win
from catanbot.search.race import Candidate, Race
from catanbot_runtime.model.moves import Offer
from catanbot_runtime.model.turn_state import Decision
from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.native.flatten import Unflattenable
from catanbot_runtime.native.kernel import Kernel, NativePlayer
from catanbot_runtime.native.simulator import Leaf, Simulator
from catanbot_runtime.rng import word_for
from catanbot_runtime.rules.movegen import legal_options

_SCREENING_WORLDS = 4
_BATCH = 8  # worlds between two narrowings of a race, and the fewest that a candidate gets
_TOLERANCE = 0.3  # of one simulation. It shrinks with the budget, as noise does.
_MOST_TOLERANCE = 0.027  # from 0.033 on, every challenger would drop out before its first play-out


class _Stage(NamedTuple):
    """Measured on the champion's two-seat games. Longer play-outs added more noise than they found."""

    turns: int  # that a play-out lasts after this one, or a round of the table if that is more
    noise: float
    prior_worlds: int


_OPENING, _PLAY = _Stage(24, 0.25, 20), _Stage(4, 0.07, 10)


def best_move(
    kernel: Kernel, player: NativePlayer, scale: float, view: ViewData, usual: int, simulations: int, ends_at: float
) -> int:
    """An option's index. `usual` is the formula's own, which stands unless another does better."""
    policy, view, best = player._replace(seed=0), _without_added_offers(view, usual), usual
    with ExitStack() as stack, suppress(Unflattenable):
        simulator, word = Simulator(kernel, policy, view, stack), word_for(player.seed, view.seat, view.ply)
        for leader in _Search(simulator, view, scale, word).leaders(usual, simulations):
            best = leader
            if monotonic() >= ends_at:
                break
    return best


def short_turns(view: ViewData) -> int:
    """How many more turns a play-out lasts, so that a move of this decision has time to pay."""
    return max(_stage_of(view).turns, view.position.rules.seats)


def _stage_of(view: ViewData) -> _Stage:
    return _PLAY if view.turn else _OPENING


def _without_added_offers(view: ViewData, usual: int) -> ViewData:
    """The kernel cannot make an offer that a host has added to the options. Those come last."""
    assert view.decision is not None
    legal, options = legal_options(view.position, view.turn_state, view.packed_new_dev), view.decision.options
    while len(options) > usual + 1 and options[-1] not in legal:
        options = options[:-1]
    return replace(view, decision=Decision(view.decision.kind, options))


class _Search:
    def __init__(self, simulator: Simulator, view: ViewData, scale: float, word: int) -> None:
        self._simulator, self._view, self._scale, self._seeds = simulator, view, scale, count(word << 32)

    def leaders(self, usual: int, simulations: int) -> Iterator[int]:
        """The best option so far, before each world and at the end."""
        yield usual
        if simulations < 2 * _BATCH:
            return
        stage, turns = _stage_of(self._view), short_turns(self._view)
        tolerance = min(_TOLERANCE / sqrt(simulations), _MOST_TOLERANCE)
        race = Race(self._screened(usual), stage.noise, stage.prior_worlds, tolerance)
        race.narrow()
        del race.candidates[simulations // _BATCH :]
        while len(race.candidates) > 1 and simulations >= _BATCH * len(race.candidates):
            for _ in range(_BATCH):
                yield race.candidates[0].index
                self._play_world(race.candidates, turns)
            simulations -= _BATCH * len(race.candidates)
            race.narrow()
        yield race.candidates[0].index

    def _screened(self, usual: int) -> list[Candidate]:
        """Of options that score alike in the first world, such as offers that nobody takes, it keeps one."""
        self._simulator.deal(next(self._seeds))
        distinct: dict[Leaf, Candidate] = {}
        for index in usual, *self._challengers(usual):
            leaf = self._simulator.play_out(index, 0)
            distinct.setdefault(leaf, Candidate(index, 0.0, [self._chance(leaf)]))
        candidates = list(distinct.values())
        for _ in range(1, _SCREENING_WORLDS):
            self._play_world(candidates, 0)
        return [Candidate(each.index, fsum(each.chances) / _SCREENING_WORLDS) for each in candidates]

    def _challengers(self, usual: int) -> list[int]:
        """An offer forgoes no other move, so only another offer may take its place."""
        assert self._view.decision is not None
        options = self._view.decision.options
        kind = Offer if isinstance(options[usual], Offer) else object
        return [index for index, option in enumerate(options) if index != usual and isinstance(option, kind)]

    def _play_world(self, candidates: Sequence[Candidate], turns: int) -> None:
        self._simulator.deal(next(self._seeds))
        for each in candidates:
            each.chances.append(self._chance(self._simulator.play_out(each.index, turns)))

    def _chance(self, leaf: Leaf) -> float:
        return chance_to_win(leaf, self._view.seat, self._scale)
