"""The search of one decision: screens its options to the end of the turn, and races the best of them further."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import count, islice
from math import fsum, sqrt
from time import monotonic
from typing import NamedTuple, Protocol, TypeVar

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

V = TypeVar("V", bound=ViewData)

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


class Playouts(Protocol):
    """Plays the options of one decision out, and judges where they stop."""

    worlds_at_once: int  # that it is asked for, at most

    def run(self, seeds: Sequence[int], indexes: Sequence[int], turns: int) -> list[list[Leaf]]:
        """For the world of each seed, a leaf for each option, after this turn and as many more."""

    def chance(self, leaf: Leaf) -> float:
        """That the deciding seat wins."""


class _FormulaPlayouts:
    worlds_at_once = 1

    def __init__(self, simulator: Simulator, seat: int, scale: float) -> None:
        self._simulator, self._seat, self._scale = simulator, seat, scale

    def run(self, seeds: Sequence[int], indexes: Sequence[int], turns: int) -> list[list[Leaf]]:
        (seed,) = seeds
        self._simulator.deal(seed)
        return [[self._simulator.play_out(index, turns) for index in indexes]]

    def chance(self, leaf: Leaf) -> float:
        return chance_to_win(leaf, self._seat, self._scale)


def best_move(
    kernel: Kernel, player: NativePlayer, scale: float, view: ViewData, usual: int, simulations: int, ends_at: float
) -> int:
    """An option's index. `usual` is the formula's own, which stands unless another does better."""
    policy, view = player._replace(seed=0), without_added_offers(view, usual)
    with ExitStack() as stack, suppress(Unflattenable):
        playouts = _FormulaPlayouts(Simulator(kernel, policy, view, stack), view.seat, scale)
        search = Search(playouts, view, player.seed)
        return search.best([usual, *_challengers(view, usual)], simulations, ends_at)
    return usual


def short_turns(view: ViewData) -> int:
    """How many more turns a play-out lasts, so that a move of this decision has time to pay."""
    return max(_stage_of(view).turns, view.position.rules.seats)


def _stage_of(view: ViewData) -> _Stage:
    return _PLAY if view.turn else _OPENING


def without_added_offers(view: V, usual: int) -> V:
    """The kernel cannot make an offer that a host has added to the options. Those come last."""
    assert view.decision is not None
    legal, options = legal_options(view.position, view.turn_state, view.packed_new_dev), view.decision.options
    while len(options) > usual + 1 and options[-1] not in legal:
        options = options[:-1]
    return replace(view, decision=Decision(view.decision.kind, options))


def _challengers(view: ViewData, usual: int) -> list[int]:
    """An offer forgoes no other move, so only another offer may take its place."""
    assert view.decision is not None
    options = view.decision.options
    kind = Offer if isinstance(options[usual], Offer) else object
    return [index for index, option in enumerate(options) if index != usual and isinstance(option, kind)]


class Search:
    def __init__(self, playouts: Playouts, view: ViewData, seed: int) -> None:
        self._playouts, self._view = playouts, view
        self._seeds = count(word_for(seed, view.seat, view.ply) << 32)

    def best(self, indexes: Sequence[int], simulations: int, ends_at: float, *, has_favourite: bool = True) -> int:
        """Of these options, the first is the favourite. Without a favourite, it screens them whatever its budget."""
        if has_favourite and (simulations < 2 * _BATCH or monotonic() >= ends_at):
            return indexes[0]
        stage, turns = _stage_of(self._view), short_turns(self._view)
        tolerance = min(_TOLERANCE / sqrt(simulations), _MOST_TOLERANCE)
        race = Race(self._screened(indexes), stage.noise, stage.prior_worlds, tolerance)
        race.narrow()
        del race.candidates[max(simulations // _BATCH, 1) :]
        while len(race.candidates) > 1 and simulations >= _BATCH * len(race.candidates):
            for seeds in self._worlds(_BATCH):
                if monotonic() >= ends_at:
                    return race.candidates[0].index
                self._play(race.candidates, seeds, turns)
            simulations -= _BATCH * len(race.candidates)
            race.narrow()
        return race.candidates[0].index

    def _screened(self, indexes: Sequence[int]) -> list[Candidate]:
        """Of options that score alike in the first world, such as offers that nobody takes, it keeps one."""
        distinct: dict[Leaf, Candidate] = {}
        for index, leaf in zip(indexes, *self._playouts.run([next(self._seeds)], indexes, 0), strict=True):
            distinct.setdefault(leaf, Candidate(index, 0.0, [self._playouts.chance(leaf)]))
        candidates = list(distinct.values())
        for seeds in self._worlds(_SCREENING_WORLDS - 1):
            self._play(candidates, seeds, 0)
        return [Candidate(each.index, fsum(each.chances) / _SCREENING_WORLDS) for each in candidates]

    def _worlds(self, worlds: int) -> Iterator[list[int]]:
        """Their seeds, in the groups that the play-outs take."""
        seeds, size = list(islice(self._seeds, worlds)), self._playouts.worlds_at_once
        return (seeds[first : first + size] for first in range(0, worlds, size))

    def _play(self, candidates: Sequence[Candidate], seeds: Sequence[int], turns: int) -> None:
        for leaves in self._playouts.run(seeds, [each.index for each in candidates], turns):
            for each, leaf in zip(candidates, leaves, strict=True):
                each.chances.append(self._playouts.chance(leaf))
