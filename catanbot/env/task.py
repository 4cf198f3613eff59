"""What an environment plays: the rules, the opponents and the reward, checked once."""

from collections.abc import Callable, Sequence
from math import isfinite
from numbers import Real
from typing import NamedTuple, cast

from catanbot.formulas.compiling import CompiledBot, compile_bot
from catanbot.players.protocol import Player
from catanbot.players.spec import PlayerSpec
from catanbot.tournaments.entrants import PlayerArgument, listed, written_or_spec
from catanbot_runtime.arguments import checked_seat
from catanbot_runtime.game.rule_options import RuleOptions, ruleset_for
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.native.flatten import flat_rules
from catanbot_runtime.native.kernel import NativeFormula

Opponent = PlayerArgument | Player
Opponents = Opponent | Sequence[Opponent]
PlayerMaker = Callable[[int], Player]  # from a seed


class Task(NamedTuple):
    rules: Ruleset
    opponents: tuple[PlayerMaker, ...]  # in turn order after the learner; none in self-play
    seat: int | None  # the learner's, or None to draw one for each game
    reward: NativeFormula | None  # None for the win
    illegal_reward: float | None


def task_of(
    seats: int | None,
    options: RuleOptions,
    opponents: Opponents | None,
    seat: int | None,
    reward: str | CompiledBot,
    illegal_reward: float | None,
) -> Task:
    makers = [] if opponents is None else list(map(_maker, listed(cast(PlayerArgument, opponents))))
    is_list = isinstance(opponents, Sequence) and not isinstance(opponents, str)
    rules = ruleset_for(len(makers) + 1 if is_list and makers and seats is None else seats, options)
    flat_rules(rules)  # refuses what the kernel cannot hold
    if not is_list:
        makers *= rules.seats - 1
    if opponents is not None and len(makers) != rules.seats - 1:
        raise ValueError(f"{rules.seats} seats need a list of {rules.seats - 1} opponents, or one that is in no list")
    if seat is not None and opponents is None:
        raise ValueError("in self-play the learner has every seat; give opponents, or leave the seat out")
    if illegal_reward is not None and not (isinstance(illegal_reward, Real) and isfinite(illegal_reward)):
        raise ValueError(f"illegal_reward must be a number, such as -1, or None; not {illegal_reward!r}")
    seat = None if seat is None else checked_seat(seat, rules.seats)
    return Task(rules, tuple(makers), seat, _reward_formula(reward), illegal_reward)


def _maker(opponent: Opponent) -> PlayerMaker:
    """A player that is already built plays every game, with the seed that it has."""
    if callable(getattr(opponent, "choose", None)) and not isinstance(opponent, type):
        return lambda seed: cast(Player, opponent)
    written = written_or_spec(cast(PlayerArgument, opponent))
    spec = PlayerSpec.parse(written) if isinstance(written, str) else written
    return lambda seed: spec.build(seed, engine="native")


def _reward_formula(reward: str | CompiledBot) -> NativeFormula | None:
    if reward == "win":
        return None
    if not isinstance(reward, str | CompiledBot):
        raise TypeError(f"reward is 'win', a formula's text or a compiled bot, not {reward!r}")
    if not (formula := (compile_bot(reward) if isinstance(reward, str) else reward)._native):
        raise ValueError("the reward's formula is too large for the native engine to compile")
    return formula
