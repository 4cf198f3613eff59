"""Judges one decision, from its seat's view alone.

Short play-outs choose one move to set against the move played. Whole games in fresh worlds then measure the gap, so
that neither the choosing nor the formula's opinions bias it.
"""

from math import fsum, sqrt
from operator import sub
from typing import NamedTuple

from msgspec import Struct

from catanbot.players.spec import PlayerSpec
from catanbot.reviews.decisions import Line, Step, Topic, topic_of
from catanbot.reviews.policy import TO_THE_END, Policy, policy_of, worlds
from catanbot.reviews.words import words_for_steps
from catanbot.search.best_move import short_turns
from catanbot.stats.estimate import Estimate, mean_of
from catanbot.stats.gain import Gain
from catanbot_runtime.model.moves import Option

_SHORT_WORLDS = 48
_LEAST_SHORT_GAP = 0.015  # that is worth whole games
_FIRST_BATCH = 64
_LEAST_LOSS = 0.02  # that is called a mistake
_PROOF = 3.0  # standard errors. A game has dozens of contests, and each is looked at several times.
_RELATIVE_ERROR = 0.15  # that is fine enough to rank a mistake by


class Verdict(Struct, frozen=True):
    """A decision that was played out to the end of the game. Chances are as its seat could see them, from 0 to 1."""

    ply: int
    turn: int
    seat: int
    topic: Topic
    move: Option
    move_words: tuple[str, ...]  # for it, and for the moves that the seat followed it with
    alternative: Option
    alternative_words: tuple[str, ...]  # for it, and for the moves that the formula follows it with
    chance: float  # after `move`
    loss: Gain  # what `alternative` would add to that
    is_mistake: bool
    playouts: int  # of each move


class Contest(NamedTuple):
    played: Line
    defence: Step  # the best way found to go on from the move played
    challenger: Step
    short_gap: float

    @property
    def topic(self) -> Topic:
        return topic_of(self.played[0], self.challenger.move)


def judge(spec: PlayerSpec, played: Line, seed: int, playouts: int) -> Verdict | None:
    """Of the line's first move. None if no other looks better."""
    contest = contest_for(spec, played, seed)
    return contest and settle(spec, contest, seed, playouts)


def contest_for(spec: PlayerSpec, played: Line, seed: int) -> Contest | None:
    policy, (first, *later) = policy_of(spec), played
    challenger = policy.challenger(first, seed)
    if challenger == first:
        return None
    # A move is not to blame for a plan that the formula would not finish, nor for a mistake that the seat made next.
    defences = [first, played[-1], *(policy.challenger(step, seed) for step in later if len(step.options) > 1)]
    seeds, turns = worlds(seed, "short", first.view.ply, _SHORT_WORLDS), short_turns(first.view)
    means = {step: fsum(policy.chances_as_seen(step, seeds, turns)) / len(seeds) for step in {*defences, challenger}}
    defence = max(defences, key=means.__getitem__)
    gap = means[challenger] - means[defence]
    return Contest(played, defence, challenger, gap) if gap >= _LEAST_SHORT_GAP else None


def unbiased_loss(spec: PlayerSpec, contest: Contest, seed: int, playouts: int) -> float:
    """Too rough for one decision, but right on average. `settle` is not, since it stops on what it sees."""
    _, gaps = _whole_games(policy_of(spec), contest, worlds(seed, "rough", contest.played[0].view.ply, playouts))
    return fsum(gaps) / playouts


def settle(spec: PlayerSpec, contest: Contest, seed: int, playouts: int) -> Verdict:
    """Plays both moves in more and more worlds, until the answer is clear or `playouts` are spent on each."""
    policy, view = policy_of(spec), contest.played[0].view
    seeds, chances, gaps = worlds(seed, "whole", view.ply, playouts), list[float](), list[float]()
    while True:
        more_chances, more_gaps = _whole_games(policy, contest, seeds[len(gaps) :][: max(_FIRST_BATCH, len(gaps) // 2)])
        chances += more_chances
        gaps += more_gaps
        loss = mean_of(gaps, added_squares=2)  # as if each move had once won where the other lost
        if len(gaps) == playouts or _is_settled(loss, len(gaps) / playouts):
            break
    return Verdict(
        ply=view.ply,
        turn=view.turn,
        seat=view.seat,
        topic=contest.topic,
        move=contest.played[0].move,
        move_words=words_for_steps(contest.played),
        alternative=contest.challenger.move,
        alternative_words=words_for_steps(policy.line_from(contest.challenger)),
        chance=fsum(chances) / len(chances),
        loss=loss.interval(),
        is_mistake=_is_mistake(loss),
        playouts=len(gaps),
    )


def _whole_games(policy: Policy, contest: Contest, seeds: range) -> tuple[list[float], list[float]]:
    """In each world, the chance with the move played, and the challenger's lead over that."""
    defended = policy.chances_as_seen(contest.defence, seeds, TO_THE_END)
    return defended, list(map(sub, policy.chances_as_seen(contest.challenger, seeds, TO_THE_END), defended))


def _is_mistake(loss: Estimate) -> bool:
    return loss.value >= max(_LEAST_LOSS, _PROOF * loss.error)


def _is_settled(loss: Estimate, spent: float) -> bool:
    """It is a mistake of a known size, or the rest of the play-outs are unlikely to show that it is one."""
    if _is_mistake(loss):
        return loss.error <= _RELATIVE_ERROR * loss.value
    return not _is_mistake(Estimate(loss.value + loss.error / 2, loss.error * sqrt(spent)))
