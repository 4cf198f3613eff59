"""A review in words, for a player. A point is one percentage point of the chance to win."""

from collections.abc import Iterator
from itertools import pairwise

from catanbot.reviews.game import Review
from catanbot.reviews.verdicts import Verdict
from catanbot.stats.gain import Gain
from catanbot_runtime.wording import counted


def seat_name(review: Review, seat: int) -> str:
    name = review.seats[seat].name
    return f"seat {seat}" if name is None else f"seat {seat} ({name})"


def ending(review: Review) -> str:
    result, turn = review.result, review.moments[-1].turn
    when = f"on turn {turn}" if turn else "in the opening"
    if result.winner is None:
        return f"The game {'ended' if result.over else 'stands'} {when}, with no winner."
    how = f"by {result.reason}" if result.reason else f"with {counted(result.points[result.winner], 'victory point')}"
    return f"S{seat_name(review, result.winner)[1:]} won {when}, {how}."


def turning_point(review: Review) -> Iterator[str]:
    """The turn on which a seat gained most, if the game had any."""
    seats = range(len(review.seats))
    swings = [(before, after, seat) for before, after in pairwise(review.moments) if before.turn for seat in seats]
    if swings:
        before, after, seat = max(swings, key=lambda swing: swing[1].chances[swing[2]] - swing[0].chances[swing[2]])
        change = f"from {before.chances[seat]:.0%} to {after.chances[seat]:.0%}"
        yield f"The largest swing came on turn {before.turn}: {seat_name(review, seat)} went {change}."


def mistakes_of(review: Review, seat: int, top: int) -> Iterator[str]:
    mistakes, decisions = [each for each in review.mistakes if each.seat == seat], review.seats[seat].decisions
    found = counted(len(mistakes), "mistake") if mistakes else "no clear mistake"
    shown = f" The {top} worst:" if len(mistakes) > top > 1 else " The worst:" if len(mistakes) > top else ""
    yield f"S{seat_name(review, seat)[1:]} made {found} in {counted(decisions, 'decision')}.{shown}"
    for mistake in mistakes[:top]:
        when = f"Turn {mistake.turn}" if mistake.turn else "The opening"
        yield from ("", f"  {when}, ply {mistake.ply}: {loss_of(mistake)}", *moves_of(mistake))


def loss_of(verdict: Verdict) -> str:
    loss = verdict.loss
    if not verdict.is_mistake:
        return f"not a clear mistake; the other move is worth {points(loss)} points"
    chances = f"a {verdict.chance + loss.value:.0%} chance to win fell to {verdict.chance:.0%}"
    return f"{chances}, a loss of {100 * loss.value:.0f} ± {100 * (loss.high - loss.value):.0f} points"


def moves_of(verdict: Verdict) -> tuple[str, str]:
    alternative = ", then ".join(verdict.alternative_words)
    return f"    played: {verdict.move_words}", f"    {'better' if verdict.is_mistake else 'other '}: {alternative}"


def points(gain: Gain, sign: int = 1, digits: int = 0) -> str:
    return f"{sign * 100 * gain.value:+z.{digits}f} ± {100 * (gain.high - gain.value):.{digits}f}"
