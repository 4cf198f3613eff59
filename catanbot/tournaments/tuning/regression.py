"""Fits a bot's score to the outcomes of games, by temporal differences: LSTD(λ), with one Newton step a round.

The model says that the seats' winning chances are the softmax of their scores, each as that seat sees it at the start
of a turn. Its parameters are the weights, and for each table size a scale and a bonus for the seat on turn. A
position's target is the outcome blended with the model's chances in later positions, which hides most of the luck.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from catanbot.engines.choice import Engine
from catanbot.formulas.template import scores_by, with_numbers
from catanbot.players.spec import PlayerSpec, compile_with
from catanbot.tournaments.fixtures import Recorded
from catanbot.tournaments.game_codec import unpack_answers
from catanbot.tournaments.rotation import rotation_game
from catanbot.tournaments.tuning.weights import Weight, numbers_for, sizes_of
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.view import View
from catanbot_runtime.model.ruleset import Ruleset

Array = NDArray[np.float64]

_LAMBDA = 0.75  # from one sampled turn to the next, which is a round and a turn later
_NUDGE = 0.01  # of a weight's unit, to find its slope
_PRIOR = 4.0  # the precision with which a weight is expected to stay within its unit of where it began
_LONGEST_STEP = 1.0  # in those units
_DIGITS = 5  # parameters are rounded, so that the last bits of a platform's linear algebra seldom change a game


@dataclass(frozen=True, slots=True)
class Model:
    """`parameters` has the weights, and then the scale and the bonus of each table."""

    spec: PlayerSpec
    weights: Sequence[Weight]
    tables: Sequence[Ruleset]
    parameters: Sequence[float]

    @property
    def values(self) -> list[float]:
        return list(self.parameters[: len(self.weights)])

    @property
    def units(self) -> Array:
        """A weight's unit is its size at the start."""
        return np.array(sizes_of([weight.value for weight in self.weights]))

    def stepped(self, equations: Array, rounds: float) -> list[float]:
        """The next parameters. The `equations` are one round's, and stand for those of so many `rounds`."""
        count, now = len(self.weights), np.array(self.parameters)
        units, strayed, prior = np.ones(len(now)), np.zeros(len(now)), np.full(len(now), 1e-9)
        units[:count], prior[:count] = self.units, _PRIOR
        strayed[:count] = (now[:count] - [weight.value for weight in self.weights]) / self.units
        step = np.linalg.solve(rounds * equations[:, 1:] + np.diag(prior), equations[:, 0] - prior * strayed / rounds)
        step = np.nan_to_num(step / max(1.0, np.abs(step[:count]).max() / _LONGEST_STEP), posinf=0.0, neginf=0.0)
        return [float(f"{value:.{_DIGITS}g}") for value in now + step * units]


def equations_for(model: Model, jobs: Sequence[Callable[[], Recorded]], engine: Engine) -> Array:
    """Plays the rotations, in a worker. The first column is the right-hand side, and the rest are the matrix."""
    assert model.spec.text is not None
    bot, count = compile_with(model.spec.text, model.spec.short_names), len(model.weights)
    nudged = np.array(model.values) + np.vstack([np.zeros(count), np.diag(_NUDGE * model.units)])
    versions = [with_numbers(bot, numbers_for(model.weights, values)) for values in nudged.tolist()]
    equations = np.zeros((len(model.parameters), 1 + len(model.parameters)))
    for recorded in (job() for job in jobs):
        seats = len(recorded.answers)
        table = [rules.seats for rules in model.tables].index(seats)
        start, scale_at = rotation_game(model.tables[table], None, recorded.seed, 0), count + 2 * table
        for first, (outcome, answers) in enumerate(zip(recorded.rotation.games, recorded.answers, strict=True)):
            if outcome.winner is not None and (views := list(_sampled_views(start.copy(), answers, first + 1))):
                scores = np.array(scores_by(versions, views, engine)).T.reshape(-1, seats, 1 + count)
                on_turn = np.array([view.seat == view.to_act for view in views]).reshape(-1, seats)
                scale, bonus = model.parameters[scale_at : scale_at + 2]
                slopes = np.zeros((*on_turn.shape, len(model.parameters)))
                slopes[..., :count] = scale * (scores[..., 1:] - scores[..., :1]) / _NUDGE
                slopes[..., scale_at], slopes[..., scale_at + 1] = scores[..., 0], on_turn
                logits = scale * scores[..., 0] + bonus * on_turn
                # Without a scale there are no chances to blend in yet.
                equations += _game_equations(logits, slopes, outcome.winner, _LAMBDA if scale else 1.0)
    return equations


def _sampled_views(game: Game, answers: bytes, turn: int) -> Iterator[View]:
    """Every seat's view at the start of `turn`, and of turns at an interval that lets each seat be on turn."""
    for answer in unpack_answers(answers):
        if game._state.counters.turn == turn:
            yield from map(game.view, range(game.seats))
            turn += game.seats + 1
        game.apply(game.to_act, answer)


def _game_equations(logits: Array, slopes: Array, winner: int, decay: float) -> Array:
    """`logits` is by turn and seat, and `slopes` by parameter too."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    chances = (odds / odds.sum(axis=1, keepdims=True))[..., None]
    slopes = slopes - (chances * slopes).sum(axis=1, keepdims=True)
    predicted = np.concatenate([chances, chances * slopes], axis=2)  # each chance, and then its slopes
    targets = np.zeros_like(predicted)
    targets[-1, winner, 0] = 1
    for turn in reversed(range(len(targets) - 1)):
        targets[turn] = decay * targets[turn + 1] + (1 - decay) * predicted[turn + 1]
    errors = predicted - targets
    errors[..., 0] *= -1
    # Not by BLAS, whose threads would spin on the other workers' cores.
    return np.asarray(np.einsum("tsi,tsj->ij", slopes, errors))
