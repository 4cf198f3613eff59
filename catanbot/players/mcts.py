"""A Monte Carlo tree search. It is the example of a player that searches, so it uses the public API alone.

A simulation deals a world, makes one candidate move, and plays on for a round of the table: the searcher by its tree,
and every rival by the formula. The formula then scores each seat from that seat's own view of the dealt world, so the
search sees what a formula alone cannot: what a move does for a rival's hand, and what the rival does next.

One round's dice outweigh most choices, and there is time for few simulations. So the formula picks the candidates,
they race on the same worlds, and the formula's own move stands unless another is ahead by more than the noise.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import fsum, inf, sqrt  # exactly rounded, so the same on every platform, as `log` and `exp` are not
from time import monotonic
from typing import Literal, NamedTuple, Self

import catanbot

_MOVES = "f8dd830191b5"  # starts the fingerprint, and changes only when the search's moves do

_WIDTH = 4  # candidates at a node
_VISITS_TO_WIDEN = 8  # below the root, a node has only its usual move until then

# In the formula's units, of which the shipped bots give about 100 for an early victory point.
_HOPELESS = 20.0  # a move that looks this much worse than the best is no candidate
_USUAL_NOISE = 20.0  # assumed of every race, since a few worlds can agree by chance
_EXPLORATION = 10.0
_WIN = 500.0

_FOLLOW_UPS = ("answer", "confirm", "robber", "road")  # decisions that complete the move before them


class TreeSearch:
    """Searches with at most `simulations` a decision, on the values of the registered bot named `formula`.

    A decision that takes longer than `deadline` seconds gets the house player's move. Without one, a choice depends
    on the settings, the seed and the view alone.
    """

    def __init__(
        self,
        seed: int = 0,
        simulations: int = 16,
        formula: str = "champion",
        deadline: float | None = None,
        engine: Literal["native", "python"] = "python",
    ) -> None:
        if type(simulations) is not int or simulations < 1:
            raise ValueError(f"simulations must be a whole number, 1 or more, not {simulations!r}")
        if deadline is not None and (type(deadline) not in (int, float) or not deadline >= 0):
            raise ValueError(f"deadline must be a number of seconds, 0 or more, not {deadline!r}")
        texts = {name: entry.text for name, entry in catanbot.bots().items() if entry.text is not None}
        if formula not in texts:
            raise ValueError(f"formula must be one of {', '.join(texts)}, not {formula!r}")
        self._seed, self._simulations, self._deadline = seed, simulations, deadline
        compiled = catanbot.compile_bot(texts[formula])
        self.fingerprint = f"{_MOVES} {compiled.hash[:16]}"
        self._evaluator = _Evaluator(compiled, seed, engine)
        self._house = catanbot.player("house", seed)

    @catanbot.in_game_order
    def choose(self, view: catanbot.View) -> int | catanbot.Offer | None:
        if view.decision is None:
            return None
        if len(view.decision.options) == 1:
            return 0
        ends_at = inf if self._deadline is None else monotonic() + self._deadline
        search = _Search(self._evaluator, view, catanbot.word_for(self._seed, view.seat, view.ply), ends_at)
        try:
            return search.best_move(self._simulations)
        except TimeoutError:
            return self._house.choose(view)


class _Evaluator:
    """The formula's moves and scores, as the search uses them."""

    def __init__(self, formula: catanbot.CompiledBot, seed: int, engine: Literal["native", "python"]) -> None:
        self._formula = formula
        self._careful, self._quick = (catanbot.Bot(formula, seed, depth, engine=engine) for depth in (2, 1))

    def careful_choice(self, view: catanbot.View) -> catanbot.Choice:
        choice = self._careful.decide(view)
        assert choice is not None
        return choice

    def quick_move(self, view: catanbot.View) -> int:
        return self._quick.choose(view) or 0

    def margin(self, world: catanbot.Game, seat: int) -> float:
        """The seat's score less the best rival's, each with the cards that it holds in this world."""
        scores = [
            self._formula.evaluate(world.view(each)).value + _WIN * (each == world.winner)
            for each in range(world.seats)
        ]
        return scores.pop(seat) - max(scores)

    def prior_value(self, world: catanbot.Game, index: int) -> float:
        """The margin once a move is complete: an offer answered, a knight's robber moved, free roads laid."""
        seat, after = world.to_act, world.copy()
        after.apply(seat, index)
        while (view := after.view(after.to_act)).decision is not None and view.decision.kind in _FOLLOW_UPS:
            after.apply(view.seat, self.quick_move(view))
        return self.margin(after, seat)


@dataclass(slots=True)
class _Edge:
    index: int
    values: list[float] = field(default_factory=list)  # of the simulations that took it, in order


class _Lead(NamedTuple):
    """How far a challenger is ahead of the formula's move. It is paired by world, so that the dice cancel."""

    mean: float
    noise: float  # the standard error of the mean

    @classmethod
    def of(cls, challenger: _Edge, incumbent: _Edge) -> Self:
        gaps = [own - other for own, other in zip(challenger.values, incumbent.values, strict=True)]
        mean = _mean(gaps)
        squares = fsum((gap - mean) * (gap - mean) for gap in gaps) + _USUAL_NOISE * _USUAL_NOISE
        return cls(mean, sqrt(squares) / len(gaps))

    @property
    def is_promising(self) -> bool:
        """A challenger whose lead is exactly 0 only plays the same moves in another order, so it is dropped."""
        return self.mean != 0 and self.mean + self.noise / 2 > 0

    @property
    def lower_bound(self) -> float:
        return self.mean - self.noise


class _Node:
    """One of the searcher's own decisions. The first edge is the usual move."""

    def __init__(self, index: int) -> None:
        self.edges, self.visits = [_Edge(index)], 0

    def select(self) -> _Edge:
        """The best mean, with a bonus for the less tried that shrinks with the formula's liking, as in PUCT."""
        usual = _mean([value for edge in self.edges for value in edge.values] or [0.0])

        def promise(ranked: tuple[int, _Edge]) -> float:
            rank, edge = ranked
            bonus = _EXPLORATION * sqrt(self.visits) / ((1 + len(edge.values)) * (1 + rank))
            return _mean([usual, *edge.values]) + bonus

        return max(enumerate(self.edges), key=promise)[1]


class _Search:
    """One decision. The tree is keyed by view, so worlds that the searcher cannot tell apart share a node."""

    def __init__(self, evaluator: _Evaluator, root: catanbot.View, word: int, ends_at: float) -> None:
        self._evaluator, self._root, self._word, self._ends_at = evaluator, root, word, ends_at
        self._tree: dict[catanbot.View, _Node] = {}

    def best_move(self, simulations: int) -> int:
        self._check_clock()
        choice = self._evaluator.careful_choice(self._root)
        if not choice.steps:  # the formula was not needed: this move wins at once
            return choice.index
        incumbent = _Edge(choice.index)
        racing = [incumbent, *self._alternatives(self._root, incumbent)][:simulations]
        while 1 < len(racing) <= simulations:
            seed = self._world_seed(1 + len(incumbent.values))
            for edge in racing:
                edge.values.append(self._simulate(self._root.deal(seed), edge.index))
            simulations -= len(racing)
            racing[1:] = [edge for edge in racing[1:] if _Lead.of(edge, incumbent).is_promising]
        proven = {edge.index: _Lead.of(edge, incumbent).lower_bound for edge in racing[1:]}
        return max([incumbent.index, *proven], key=lambda index: proven.get(index, 0.0))

    def _simulate(self, world: catanbot.Game, index: int) -> float:
        seat, horizon = self._root.seat, self._root.turn + world.seats
        world.apply(seat, index)
        path = []
        while not world.over and (view := world.view(world.to_act)).turn < horizon:
            self._check_clock()
            if view.seat == seat:
                path.append(self._descend(view))
                world.apply(seat, path[-1].index)
            else:
                world.apply(view.seat, self._evaluator.quick_move(view))
        value = self._evaluator.margin(world, seat)
        for edge in path:
            edge.values.append(value)
        return value

    def _descend(self, view: catanbot.View) -> _Edge:
        node = self._tree.get(view)
        if node is None:
            node = self._tree[view] = _Node(self._usual_move(view))
        if node.visits == _VISITS_TO_WIDEN:
            node.edges += self._alternatives(view, node.edges[0])
        node.visits += 1
        return node.select() if len(node.edges) > 1 else node.edges[0]

    def _usual_move(self, view: catanbot.View) -> int:
        """Later offers are declined, or refusing a bad trade would seem useless: the next one would be taken."""
        assert view.decision is not None
        return len(view.decision.options) - 1 if view.decision.kind == "answer" else self._evaluator.quick_move(view)

    def _alternatives(self, view: catanbot.View, first: _Edge) -> list[_Edge]:
        """The other moves that look best. Of moves with equal values, such as declined offers, it keeps one."""
        assert view.decision is not None
        world = view.deal(self._world_seed(0))  # one that no simulation plays, whose luck would be counted twice
        by_margin = {self._evaluator.prior_value(world, first.index): first.index}
        for index, option in enumerate(view.decision.options):
            self._check_clock()
            # Offers of two cards for one are half of all options, and are left to the formula.
            if not isinstance(option, catanbot.Offer) or option.give.total == 1:
                by_margin.setdefault(self._evaluator.prior_value(world, index), index)
        margins = sorted((margin for margin in by_margin if margin > max(by_margin) - _HOPELESS), reverse=True)
        return [_Edge(by_margin[margin]) for margin in margins if by_margin[margin] != first.index][: _WIDTH - 1]

    def _world_seed(self, number: int) -> int:
        return number << 32 | self._word

    def _check_clock(self) -> None:
        if monotonic() >= self._ends_at:
            raise TimeoutError


def _mean(values: Sequence[float]) -> float:
    return fsum(values) / len(values)
