"""Scores the positions of one decision, charges for each once, and stops at the budget."""

from collections.abc import Callable, Hashable, Mapping
from typing import Protocol

from catanbot_runtime.position import Position

READING_STEPS = 250  # for one seat in one position, beside the formula's own
STEP_LIMIT = 3_500_000
LONGER_STEP_LIMIT = 10 * STEP_LIMIT

Entry = Callable[..., tuple[float, int]]


class Formula(Protocol):
    """A compiled bot. Each entry takes `(position, seat, *part_values)` and gives `(value, steps)`."""

    @property
    def score(self) -> Entry: ...

    @property
    def parts(self) -> Mapping[str, Entry]: ...

    @property
    def rival_sight(self) -> Callable[[Position], Hashable]:
        """Equal for positions in which every rival scores the same. It saves time, never steps."""

    @property
    def reads_other_hands(self) -> bool:
        """Whether the score names the `hand` or `dev` of any seat but `me`."""


class OutOfSteps(Exception):
    """The last piece of work would have passed the limit. It is dropped, and not charged."""


class Scorer:
    __slots__ = (
        "_formula",
        "_own",
        "_rival_blocks",
        "_rival_scores",
        "_rivals",
        "_score",
        "_sight",
        "judged",
        "limit",
        "steps",
    )

    def __init__(self, formula: Formula, position: Position, limit: int) -> None:
        self.steps, self.limit = 0, limit
        self.judged: dict[Position, tuple[float, float]] = {}  # the own score and the best rival's
        self._formula, self._score, self._sight = formula, formula.score, formula.rival_sight
        self._rivals = [seat for seat in range(len(position.rival_cards)) if seat != position.seat]
        self._rival_blocks: dict[Hashable, tuple[float, int]] = {}
        self._own: dict[Position, float] = {}
        self._rival_scores: dict[Hashable, float] = {}

    @property
    def positions(self) -> int:
        """How many have been judged."""
        return len(self.judged) + len(self._own)

    def margin(self, position: Position) -> float:
        scores = self.judged.get(position)
        if scores is not None:
            return scores[0] - scores[1]
        own, own_steps = self._score(position, position.seat)
        sight = self._sight(position)
        rivals = self._rival_blocks.get(sight)
        if rivals is None:
            rivals = self._rival_blocks[sight] = self._score_rivals(position)
        steps = self.steps + READING_STEPS + own_steps + rivals[1]
        if steps > self.limit:
            raise OutOfSteps
        self.steps = steps
        self.judged[position] = own, rivals[0]
        return own - rivals[0]

    def own_score(self, position: Position) -> float:
        """For trades, which weigh purchases without looking at rivals."""
        own = self._own.get(position)
        if own is None:
            scores = self.judged.get(position)
            if scores is not None:
                return scores[0]
            own, steps = self._score(position, position.seat)
            self._charge(READING_STEPS + steps)
            self._own[position] = own
        return own

    def best_rival(self, position: Position) -> float:
        """For trades, which score a rival again only where what it could be scored on differs."""
        scores = self.judged.get(position)
        if scores is not None:
            return scores[1]
        # Robber and clock are the same throughout a trade, and purchases show in the bank.
        shared = position if self._formula.reads_other_hands else (position.tableau, position.bank)
        known = self._rival_scores
        best = known.get((shared, position.rival_cards))
        if best is None:
            values = []
            for rival in self._rivals:
                seen = shared, rival, position.rival_cards[rival]
                if seen not in known:
                    value, steps = self._score(position, rival)
                    self._charge(READING_STEPS + steps)
                    known[seen] = value
                values.append(known[seen])
            best = known[shared, position.rival_cards] = max(values)
        return best

    def part(self, name: str, position: Position, *values: float) -> float:
        value, steps = self._formula.parts[name](position, position.seat, *values)
        self._charge(steps)
        return value

    def _charge(self, steps: int) -> None:
        if self.steps + steps > self.limit:
            raise OutOfSteps
        self.steps += steps

    def _score_rivals(self, position: Position) -> tuple[float, int]:
        best, total = None, 0
        for rival in self._rivals:
            value, steps = self._score(position, rival)
            total += READING_STEPS + steps
            if best is None or value > best:
                best = value
        assert best is not None
        return best, total
