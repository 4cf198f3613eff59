"""The course of a game, with every card known: each seat's chance to win, and what each roll and card did to it."""

from math import fsum
from operator import sub

from msgspec import Struct
from msgspec.structs import replace

from catanbot.players.spec import PlayerSpec
from catanbot.reviews.policy import TO_THE_END, policy_of, worlds
from catanbot_runtime.game.game import Game
from catanbot_runtime.rules.chance import SeededChance
from catanbot_runtime.rules.state import State


class Moment(Struct, frozen=True):
    """Each seat's chance to win, before the move at `ply`."""

    ply: int
    turn: int
    chances: tuple[float, ...]


def without_its_dice(game: Game) -> State:
    """A replayed game's state holds the whole record, which a worker need not be sent."""
    return replace(game._state, chance=SeededChance(0))


def moment_of(spec: PlayerSpec, state: State, seed: int, playouts: int) -> Moment:
    """All moments share their dice, so that much of the noise cancels between one and the next."""
    by_seat = policy_of(spec).true_chances(state, None, worlds(seed, "moments", 0, playouts), TO_THE_END)
    return Moment(state.ply, state.counters.turn, tuple(fsum(chances) / playouts for chances in by_seat))


def luck_of(spec: PlayerSpec, before: State, option: int, after: State, seed: int, playouts: int) -> list[float]:
    """For each seat, its chance after what really came of the move, less its chance after what might have.

    The play-outs last one round, since the noise of whole games would swamp a sum over every roll.
    """
    policy, seeds, turns = policy_of(spec), worlds(seed, "luck", before.ply, playouts), before.rules.seats
    real, possible = policy.true_chances(after, None, seeds, turns), policy.true_chances(before, option, seeds, turns)
    return [fsum(map(sub, *pair)) / playouts for pair in zip(real, possible, strict=True)]
