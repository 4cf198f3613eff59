"""Delays a hosted player's moves, so that their timing does not reveal its hand.

A seat that cannot pay for an offer has one option, and would decline at once. So a move appears only on a multiple of
the beat, and a forced move is delayed by the time of one of the seat's recent unforced decisions of the same kind.
"""

import secrets
from collections import deque

from catanbot_runtime.game.view import View

_SAMPLES = 16


class Pacer:
    """Paces one seat. A beat of 0 delays nothing."""

    def __init__(self, beat: float) -> None:
        self._beat = beat
        self._times_by_kind: dict[tuple[str, bool], deque[float]] = {}
        self._recent_times: deque[float] = deque([0], _SAMPLES)  # the fallback for a kind with no samples yet

    def seconds_to_show(self, view: View, took: float) -> float:
        """How long after the decision began to show a move that took `took` seconds to compute."""
        if not self._beat:
            return took
        assert view.decision is not None
        samples = self._times_by_kind.setdefault((view.decision.kind, view.rolled), deque(maxlen=_SAMPLES))
        if len(view.decision.options) > 1:
            samples.append(took)
            self._recent_times.append(took)
        else:
            took = max(took, secrets.choice(samples or self._recent_times))
        return took - took % self._beat + self._beat  # dividing by a tiny beat would overflow
