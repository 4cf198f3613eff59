"""Scores the positions of one decision, and counts their steps against the budget.

A decision pays for a position once. So the keys of `_judged`, `_own`, `_rival_scores` and `_current_scores` decide
step counts, and are part of the judgement. `_rival_blocks` and the earlier decision's cache only save time: a hit there
pays in full.
"""

from collections.abc import Callable, Hashable, Mapping
from functools import cache
from math import inf
from typing import Protocol

from msgspec import Struct

from catanbot_runtime.abi import READING_STEPS, STEP_LIMIT
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.view_data import ViewData, counted_position

LONGER_STEP_LIMIT = 10 * STEP_LIMIT

Entry = Callable[..., tuple[float, int]]


class Formula(Protocol):
    """A compiled bot. Each entry takes `(position, seat, *part_values)` and gives `(value, steps)`."""

    @property
    def score(self) -> Entry: ...

    @property
    def parts(self) -> Mapping[str, Entry]: ...

    @property
    def rival_cache_key(self) -> Callable[[Position], Hashable]:
        """Gives equal keys only for positions in which every rival has the same score."""

    @property
    def reads_other_hands(self) -> bool:
        """Whether the score may read the `hand`, `known`, `likely` or `dev` of any seat but `me`."""

    @property
    def reads_counted_cards(self) -> bool:
        """Whether the score or a part reads `known` or `likely` cards, and so needs a position's ledger."""

    @property
    def reads_offers(self) -> bool:
        """Whether the score may depend on `game.offers`."""


def position_for(formula: Formula, view: ViewData) -> Position:
    """The view's position, with a ledger only if the formula needs one."""
    return counted_position(view) if formula.reads_counted_cards else view.position


class OutOfSteps(Exception):
    """The next score would pass the step limit. It is dropped, and not charged."""


@cache
def _rivals_of(seat: int, seats: int) -> tuple[int, ...]:
    return (*range(seat), *range(seat + 1, seats))


class EvalCache(Struct, frozen=True):
    """The scores of one decision, which the same seat's next decision may reuse."""

    judged: dict[Position, tuple[float, float, int]]  # the own score, the best rival's, and the steps of all seats
    own: dict[Position, tuple[float, int]]  # the own score and its steps, where a trade needed no more

    def __len__(self) -> int:
        return len(self.judged) + len(self.own)


EMPTY_CACHE = EvalCache({}, {})


class Evaluator:
    def __init__(self, formula: Formula, position: Position, limit: int, earlier: EvalCache) -> None:
        self.steps, self.limit = 0, limit
        self.cache = EvalCache({}, {})
        self._judged, self._own = self.cache.judged, self.cache.own
        self._judged_earlier, self._own_earlier = earlier.judged, earlier.own
        self._formula, self._score, self._rival_key = formula, formula.score, formula.rival_cache_key
        self._reads_other_hands = formula.reads_other_hands
        self._rivals = _rivals_of(position.seat, position.rules.seats)
        self._rival_blocks: dict[Hashable, tuple[float, int]] = {}
        self._rival_scores: dict[Hashable, float] = {}
        self._current_scores: dict[Position, float] = {}

    def margin(self, position: Position) -> float:
        """The seat's own score less its best rival's."""
        judged = self._judged
        if position in judged:
            own, best_rival, _ = judged[position]
            return own - best_rival
        if position in self._judged_earlier:
            own, best_rival, steps = found = self._judged_earlier[position]
        else:
            score, rival_key = self._score, self._rival_key
            own, steps = score(position, position.seat)
            key = rival_key(position)
            rivals = self._rival_blocks.get(key)
            if rivals is None:
                rivals = self._rival_blocks[key] = self._score_rivals(position)
            best_rival, rival_steps = rivals
            steps += READING_STEPS + rival_steps
            found = own, best_rival, steps
        steps += self.steps
        if steps > self.limit:
            raise OutOfSteps
        self.steps = steps
        judged[position] = found
        return own - best_rival

    def own_score(self, position: Position) -> float:
        """The seat's own score alone. A trade uses it to choose purchases."""
        if position in self._own:
            return self._own[position][0]
        if position in self._judged:
            return self._judged[position][0]
        score = self._score
        own, steps = found = self._own_earlier.get(position) or score(position, position.seat)
        steps += self.steps + READING_STEPS
        if steps > self.limit:
            raise OutOfSteps
        self.steps = steps
        self._own[position] = found
        return own

    def best_rival(self, position: Position) -> float:
        """The best rival's score, for a trade. A rival is charged again only if what its score reads may differ."""
        if position in self._judged:
            return self._judged[position][1]
        # Robber and clock are the same throughout a trade, and purchases show in the bank.
        shared = position if self._reads_other_hands else (position.board_state, position.bank, position.ledger)
        known = self._rival_scores
        best = known.get((shared, position.rival_cards))
        if best is None:
            score, values = self._score, []
            for rival in self._rivals:
                seen = shared, rival, position.rival_cards[rival]
                value = known.get(seen)
                if value is None:
                    value, steps = score(position, rival)
                    self._charge(READING_STEPS + steps)
                    known[seen] = value
                values.append(value)
            best = known[shared, position.rival_cards] = max(values)
        return best

    def current_score(self, position: Position) -> float:
        """The score of the seat whose turn it is, which chooses by it in an imagined opening."""
        if position not in self._current_scores:
            value, steps = self._score(position, position.counters.current)
            self._charge(READING_STEPS + steps)
            self._current_scores[position] = value
        return self._current_scores[position]

    def part(self, name: str, position: Position, *values: float) -> float:
        value, steps = self._formula.parts[name](position, position.seat, *values)
        self._charge(steps)
        return value

    def _charge(self, steps: int) -> None:
        steps += self.steps
        if steps > self.limit:
            raise OutOfSteps
        self.steps = steps

    def _score_rivals(self, position: Position) -> tuple[float, int]:
        score, best, total = self._score, -inf, 0
        for rival in self._rivals:
            value, steps = score(position, rival)
            total += READING_STEPS + steps
            if value > best:
                best = value
        return best, total
