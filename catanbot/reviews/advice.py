"""A review in words, for a player. A point is one percentage point of the chance to win."""

from collections.abc import Iterator
from itertools import pairwise
from math import sqrt

from catanbot.reviews.game import Review
from catanbot.reviews.limits import PLAYOUTS_PER_SAMPLE
from catanbot.reviews.verdicts import Verdict
from catanbot.stats.gain import Gain
from catanbot_runtime.formats.record import EARLY_ENDINGS
from catanbot_runtime.wording import counted

_LEAST_SWING = 2.0  # with one play-out for each moment: nearly three standard errors


def seat_name(review: Review, seat: int) -> str:
    name = review.seats[seat].name
    return f"seat {seat}" if name is None else f"seat {seat} ({name})"


def ending(review: Review) -> str:
    result, turn = review.result, review.moments[-1].turn
    when = f"on turn {turn}" if turn else "in the opening"
    if result.winner is None:
        return f"The game {'ended' if result.over else 'stands'} {when}, with no winner."
    points = counted(result.points[result.winner], "victory point")
    how = f": {EARLY_ENDINGS[result.reason]}" if result.reason else f", with {points}"
    return f"S{seat_name(review, result.winner)[1:]} won {when}{how}."


def turning_point(review: Review) -> Iterator[str]:
    """The turn on which a seat gained most, if that is more than the noise of two chances."""
    swings = [
        (after.chances[seat] - before.chances[seat], before.turn, seat, before.chances[seat])
        for before, after in pairwise(review.moments)
        for seat in range(len(review.seats))
        if before.turn
    ]
    if swings and max(swings)[0] > _LEAST_SWING / sqrt(review.playouts // PLAYOUTS_PER_SAMPLE):
        gain, turn, seat, chance = max(swings)
        change = f"from {chance:.0%} to {chance + gain:.0%}"
        yield f"The largest swing came on turn {turn}: {seat_name(review, seat)} went {change}."


def mistakes_of(review: Review, seat: int, top: int) -> Iterator[str]:
    mistakes, decisions = [each for each in review.mistakes if each.seat == seat], review.seats[seat].decisions
    found = counted(len(mistakes), "mistake") if mistakes else "no clear mistake"
    shown = "" if len(mistakes) <= top else f" The {top} worst:" if top > 1 else " The worst:"
    yield f"S{seat_name(review, seat)[1:]} made {found} in {counted(decisions, 'decision')}.{shown}"
    for mistake in mistakes[:top]:
        when = f"Turn {mistake.turn}" if mistake.turn else "The opening"
        yield from ("", f"  {when}, ply {mistake.ply}: {loss_of(mistake)}", *moves_of(mistake))


def loss_of(verdict: Verdict) -> str:
    if not verdict.is_mistake:
        return f"not a clear mistake, at a loss of {points(verdict.loss)} points"
    change = f"from {verdict.chance + verdict.loss.value:.0%} to {verdict.chance:.0%}"
    return f"the chance to win fell {change}, a loss of {points(verdict.loss)} points"


def moves_of(verdict: Verdict) -> tuple[str, str]:
    played, alternative = (", then ".join(words) for words in (verdict.move_words, verdict.alternative_words))
    return f"    played: {played}", f"    {'better:' if verdict.is_mistake else 'maybe: '} {alternative}"


def points(loss: Gain, digits: int = 0) -> str:
    if loss.low == loss.high == 0:
        return "none found"
    return f"{100 * loss.value:z.{digits}f} ± {100 * (loss.high - loss.value):.{digits}f}"
