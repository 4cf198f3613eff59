"""A line of moves as a player at the table would say it."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from catanbot.explain.move_text import words_among
from catanbot.reviews.decisions import Step
from catanbot_runtime.model import moves
from catanbot_runtime.model.cards import Cards


def words_for_steps(line: Sequence[Step]) -> tuple[str, ...]:
    """Discards are told together, and the end of a turn only if nothing else was done."""
    if len(line) > 1 and isinstance(line[-1].move, moves.EndTurn):
        line = line[:-1]
    words: list[str] = []
    for is_discard, steps in groupby(line, lambda step: isinstance(step.move, moves.Discard)):
        if is_discard:
            thrown = Counter[str](step.move.resource for step in steps if isinstance(step.move, moves.Discard))
            words.append(f"discard {Cards.of(thrown)}")
        else:
            words += map(_words_for_step, steps)
    return tuple(words)


def _words_for_step(step: Step) -> str:
    view, move = step.view, step.move
    if (offer := view.turn_state.offer) is not None:
        if view.current == view.seat:
            return f"{move} ({offer.give} for {offer.get})"
        return f"{move} seat {view.current}'s {offer.give} for {offer.get}"
    return words_among(move, step.options, view.position)
