"""When a hosted player's answer is shown, so that the time it took does not tell what is in its hand.

A seat that cannot pay for an offer has one option, and would decline at once. So answers are shown only on a beat,
and a forced one is held back as long as one of the seat's own recent free choices of that kind took.
"""

import secrets
from collections import deque

from catanbot_runtime.game.view import View

_REMEMBERED = 16


class Pacer:
    """For one seat. A beat of 0 holds nothing back."""

    def __init__(self, beat: float) -> None:
        self._beat = beat
        self._thinks: dict[tuple[str, bool], deque[float]] = {}
        self._latest: deque[float] = deque([0], _REMEMBERED)  # for a kind that has not yet come up

    def seconds_to_show(self, view: View, took: float) -> float:
        """How long after the decision was posed to show an answer that took `took` seconds."""
        if not self._beat:
            return took
        assert view.decision is not None
        alike = self._thinks.setdefault((view.decision.kind, view.rolled), deque(maxlen=_REMEMBERED))
        if len(view.decision.options) > 1:
            alike.append(took)
            self._latest.append(took)
        else:
            took = max(took, secrets.choice(alike or self._latest))
        return took - took % self._beat + self._beat  # dividing by a tiny beat would overflow
