"""The formula that plays every seat in a review's play-outs."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import lru_cache
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from catanbot.engines.choice import required_kernel
from catanbot.players.bot import Bot
from catanbot.players.spec import PlayerSpec
from catanbot.reviews.decisions import Step, ends_a_line, view_without_offers
from catanbot.search.best_move import best_move
from catanbot.search.chances import chance_to_win, scale_of
from catanbot_runtime.game.game import Game
from catanbot_runtime.native.kernel import Kernel, NativePlayer
from catanbot_runtime.native.simulator import Simulator
from catanbot_runtime.rng import derive_seed
from catanbot_runtime.rules.chance import SeededChance
from catanbot_runtime.rules.state import State

TO_THE_END = 300  # turns. Only a formula that stalls needs more, and then its scores decide.
_SIMULATIONS = 1024


class Policy(NamedTuple):
    kernel: Kernel
    player: NativePlayer
    scale: float

    def challenger(self, played: Step, seed: int) -> Step:
        """The option that `mcts` would put in the place of the one played, which may be that one. Of two, the other."""
        if len(played.options) == 2:
            return Step(played.view, 1 - played.option)
        player = self.player._replace(seed=seed)
        return Step(
            played.view, best_move(self.kernel, player, self.scale, played.view, played.option, _SIMULATIONS, inf)
        )

    def chances_as_seen(self, step: Step, seeds: Iterable[int], turns: int) -> list[float]:
        """The chance of the seat that takes the step, in a world dealt from its view with each seed."""
        chances = []
        with ExitStack() as stack:
            simulator = Simulator(self.kernel, self.player, step.view, stack, faithful=True)
            for seed in seeds:
                simulator.deal(seed)
                simulator.break_ties_by(seed)
                chances.append(chance_to_win(simulator.play_out(step.option, turns), step.view.seat, self.scale))
        return chances

    def true_chances(self, state: State, option: int | None, seeds: Iterable[int], turns: int) -> list[list[float]]:
        """For each seat, its chance with the real cards and each seed's dice, after that option or the formula's."""
        game, seats = Game._from_state(state), range(state.rules.seats)
        if game.over:
            return [[float(game.winner == seat) for _ in seeds] for seat in seats]
        leaves = []
        with ExitStack() as stack:
            # After the opening, a greater depth would have the seat to act play its turn better than the others.
            player = self.player._replace(depth=1) if state.counters.turn else self.player
            simulator = Simulator(self.kernel, player, game.view(game.to_act), stack)
            for seed in seeds:
                simulator.load(replace(state, chance=SeededChance(seed)))
                simulator.break_ties_by(seed)
                leaves.append(simulator.play_out(option, turns))
        return [[chance_to_win(leaf, seat, self.scale) for leaf in leaves] for seat in seats]

    def line_from(self, first: Step) -> list[Step]:
        """The step, and those that the formula follows it with before its seat learns anything new."""
        game, line = first.view.deal(0), [first]
        while True:
            game.apply(game.to_act, line[-1].option)
            if ends_a_line(line[-1], game):
                return line
            view = view_without_offers(game)
            choice = self.kernel.decide(self.player, view)
            line.append(Step(view, choice.index if choice else 0))


@lru_cache(maxsize=4)
def policy_of(spec: PlayerSpec) -> Policy:
    """Raises `ValueError` for a player that the kernel cannot play alone."""
    if spec.text is None:
        raise ValueError(f"{spec.name} is not a formula, and only a formula can play the play-outs; try champion")
    if spec.guard:
        raise ValueError("guard is not a setting of a review, whose play-outs use the formula alone")
    kernel = required_kernel("a review")
    bot = spec.build(0, engine="native")
    assert isinstance(bot, Bot)
    if not (player := bot._native_player()):
        raise ValueError(f"{spec.name} is too large for the native engine to compile, so it cannot play the play-outs")
    return Policy(kernel, player, scale_of(kernel, player))


def worlds(seed: int, purpose: str, ply: int, count: int) -> range:
    first = derive_seed(seed, purpose, ply)
    return range(first, first + count)
