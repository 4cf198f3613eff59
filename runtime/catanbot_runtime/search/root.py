"""The search of one decision: ranks its options by iterative deepening, within the step budget, and picks one."""

import math
from collections.abc import Sequence
from typing import Literal, Protocol

from msgspec import Struct
from msgspec.structs import replace

from catanbot_runtime.abi import LARGEST_VALUE, NOBODY
from catanbot_runtime.game.view import View
from catanbot_runtime.model import moves
from catanbot_runtime.model.cards import RESOURCE_INDEX
from catanbot_runtime.model.moves import Offer, Option
from catanbot_runtime.model.packing import TOTAL, covers
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.turn_state import Decision
from catanbot_runtime.rng import word_for
from catanbot_runtime.search import opening
from catanbot_runtime.search.evaluator import EMPTY_CACHE, EvalCache, Evaluator, Formula, OutOfSteps, position_for
from catanbot_runtime.search.expectimax import Expectimax
from catanbot_runtime.search.trades import TradeEvaluator
from catanbot_runtime.search.tree import Node, root_belief, root_node
from catanbot_runtime.search.wins import winning_options

MOST_OFFERS = 2  # in a turn, whatever the table allows

# What a bot plays when out of steps: a shallower search's move, the best that it had scored, or the house player's.
Fallback = Literal["shallower", "partial", "house"]


class Choice(Struct, frozen=True, gc=False):
    """`depth` is that of the deepest finished search: 0 if none finished, or if none was needed."""

    index: int
    steps: int
    depth: int
    fallback: Fallback | None


class FallbackPolicy(Protocol):
    def choose(self, view: View) -> int | Offer | None: ...


class RootSearch:
    """After `choose`, `ranks` maps each option that was searched to its value, followed by its tie-breakers.

    `offer_ranks` does the same for offers. `part_calls` has the name and arguments of the part that valued an option.
    `openings` has the placements that were expected after each of the best opening sites, which outrank the rest.
    If any options win at once, `wins` lists them, and nothing is searched.

    `earlier` is the cache of a previous decision by the same formula. Reusing it may zero the count of offers in the
    searched positions, so pass None for a search that will be explained.
    """

    def __init__(
        self, formula: Formula, view: View, *, seed: int, limit: int, earlier: EvalCache | None = None
    ) -> None:
        assert view.decision is not None
        self.view, self.decision, self._parts = view, view.decision, formula.parts
        self.random_bits = word_for(seed, view.position.seat, view.ply)
        self.belief = root_belief(view, self.random_bits)
        self._start = self.position = position_for(formula, view)
        if earlier is not None and view.position.counters.offers and not formula.reads_offers:
            # A declined offer changes only this count. Without it, the earlier decision's positions match again.
            self._start = replace(self.position, counters=replace(view.position.counters, offers=0))
        self.evaluator = Evaluator(formula, self._start, limit, earlier or EMPTY_CACHE)
        self.expectimax = Expectimax(self.evaluator, self.belief)
        self.ranks: dict[int, tuple[float, ...]] = {}
        self.offer_ranks: dict[int, tuple[float, ...]] = {}
        self.part_calls: dict[int, tuple[str, tuple[float, ...]]] = {}
        self.openings: dict[int, list[Position]] = {}
        self.wins: Sequence[int] = ()
        self.depth = 0
        self._trade_evaluator: TradeEvaluator | None = None

    @property
    def trade_evaluator(self) -> TradeEvaluator:
        if self._trade_evaluator is None:
            self._trade_evaluator = TradeEvaluator(self.evaluator, self._start)
        return self._trade_evaluator

    def choose(self, depth: int, fallback_policy: FallbackPolicy) -> Choice:
        if wins := winning_options(self.view):
            self.wins = wins
            return Choice(wins[self.random_bits % len(wins)], steps=0, depth=0, fallback=None)
        options, moves_count = self.decision.options, _count_moves(self.decision.options)
        fallback: Fallback | None = None
        try:
            if self.decision.kind in ("answer", "confirm"):
                self._rank_partners()
            else:
                self._search_one_move(options[:moves_count])
                fallback = "shallower"
                if depth > 1 and self.decision.kind == "settle" and opening.settlements_to_come(self.position):
                    self._finish_openings()
                elif self._can_deepen():
                    for depth_left in range(1, depth):
                        self._deepen(depth_left)
                fallback = "partial"
                if moves_count < len(options) and self.view.position.counters.offers < MOST_OFFERS:
                    self._rank_offers(moves_count)
        except OutOfSteps:
            if self.ranks:
                return Choice(self._pick(self.ranks), self.evaluator.steps, self.depth, fallback or "partial")
            index = fallback_policy.choose(
                replace(self.view, decision=Decision(self.decision.kind, options[:moves_count]))
            )
            assert isinstance(index, int)
            return Choice(index, self.evaluator.steps, 0, "house")
        if self.offer_ranks and max(self.offer_ranks.values())[0] > 0:
            return Choice(_best(self.offer_ranks, self.random_bits), self.evaluator.steps, self.depth, None)
        return Choice(self._pick(self.ranks), self.evaluator.steps, self.depth, None)

    def _pick(self, ranks: dict[int, tuple[float, ...]]) -> int:
        if self.decision.kind in ("answer", "confirm") and max(ranks.values())[0] <= 0:
            return len(self.decision.options) - 1
        return _best({index: ranks[index] for index in self.openings} or ranks, self.random_bits)

    def _can_deepen(self) -> bool:
        counters = self.view.position.counters
        return self.decision.kind not in ("robber", "discard") and (counters.rolled or counters.turn == 0)

    def root(self) -> Node:
        return replace(root_node(self.view), position=self._start)

    def _search_one_move(self, options: Sequence[Option]) -> None:
        node, move_value, kind = self.root(), self.expectimax.move_value, self.decision.kind
        for index, move in enumerate(options):
            value = move_value(node, move, 0)
            if kind == "robber":
                value = self._part_value(kind, index, value)
            elif kind == "discard":
                # The part says what the card is worth keeping, so the card with the lowest value ranks first.
                value = -self._part_value(kind, index, self.evaluator.margin(node.position) - value)
            self.ranks[index] = (value,)
        self.depth = 1

    def _part_value(self, part: str, index: int, default: float) -> float:
        if part not in self._parts:
            return _clamped(default)
        return self._call_part(part, index, (_clamped(default), *_part_values(self.decision.options[index])))

    def _deepen(self, depth_left: int) -> None:
        """Searches one move deeper, and keeps the result only if it finishes. Shallower values break ties."""
        node, move_value, options = self.root(), self.expectimax.move_value, self.decision.options
        self.ranks = {
            index: (move_value(node, options[index], depth_left), *rank) for index, rank in self.ranks.items()
        }
        self.depth = depth_left + 1

    def _finish_openings(self) -> None:
        """The deeper look of an opening settlement. Like the others, it counts only if it finishes."""
        count = len(self.ranks)  # equal sites are ordered from a random one on, or low numbers would be favoured
        self.ranks = {index: (*rank, (index + self.random_bits) % count) for index, rank in self.ranks.items()}
        best_first = sorted(self.ranks, key=self.ranks.__getitem__, reverse=True)
        corners = [_corner_of(self.decision.options[index]) for index in best_first]
        openings, ranks = {}, {}
        for index, corner in zip(best_first[: opening.FOLLOWED_SITES], corners, strict=False):
            line = openings[index] = opening.placements(self.evaluator, self._start, corner, corners)
            ranks[index] = (self.evaluator.margin(line[-1]), *self.ranks[index])
        self.openings, self.depth = openings, 2
        self.ranks |= ranks

    def _rank_offers(self, first: int) -> None:
        options, unseen = self.decision.options, self.view.position.unseen_cards()
        for index in range(first, len(options)):
            offer = options[index]
            assert isinstance(offer, Offer)
            give, get = offer.give.packed, offer.get.packed
            value = self._trade_value("offer", index, give, get, None, obtainable=covers(unseen, get))
            self.offer_ranks[index] = (value,) if "offer" in self._parts else (value, -(give & TOTAL))

    def _rank_partners(self) -> None:
        for index, move in enumerate(self.decision.options):
            if terms := trade_terms(self.view, move):
                self.ranks[index] = (self._trade_value(self.decision.kind, index, *terms, obtainable=True),)
        self.depth = 1

    def _trade_value(
        self, part: str, index: int, give: int, get: int, partner: int | None, *, obtainable: bool
    ) -> float:
        if part not in self._parts:
            return _clamped(self.trade_evaluator.appraise(give, get, partner)[1]) if obtainable else 0.0
        gain, default = self.trade_evaluator.appraise(give, get, partner)
        values = _clamped(default) if obtainable else 0.0, give, get, self.trade_evaluator.pays(give, get), gain
        return self._call_part(part, index, values if partner is None else (*values, partner))

    def _call_part(self, name: str, index: int, values: tuple[float, ...]) -> float:
        value = self.evaluator.part(name, self.position, *values)
        self.part_calls[index] = name, values
        return value


def trade_terms(view: View, move: Option) -> tuple[int, int, int | None] | None:
    """The packed cards that the view's seat would give and get by a move, and its partner. None for no trade."""
    offer = move if isinstance(move, Offer) else view.turn_state.offer
    if offer is None or isinstance(move, moves.Decline | moves.Cancel):
        return None
    if isinstance(move, moves.Accept):
        return offer.get.packed, offer.give.packed, view.position.counters.current
    return offer.give.packed, offer.get.packed, move.partner if isinstance(move, moves.Confirm) else None


def _count_moves(options: Sequence[Option]) -> int:
    """How many options are not offers. Offers come last."""
    if type(options[-1]) is not Offer:
        return len(options)
    return list(map(type, options)).index(Offer)


def _corner_of(move: Option) -> int:
    assert isinstance(move, moves.Settlement)
    return move.corner


def _part_values(move: Option) -> tuple[int, ...]:
    if isinstance(move, moves.Discard):
        return (RESOURCE_INDEX[move.resource],)
    assert isinstance(move, moves.Robber)
    return move.hex, NOBODY if move.victim is None else move.victim


def _clamped(default: float) -> float:
    """Clamps a value as a part's result is clamped, so that `PART: default` has the same ties as no part."""
    return default if -LARGEST_VALUE <= default <= LARGEST_VALUE else math.copysign(LARGEST_VALUE, default)


def _best(ranks: dict[int, tuple[float, ...]], random_bits: int) -> int:
    top = max(ranks.values())
    tied = [index for index, rank in ranks.items() if rank == top]
    return tied[random_bits % len(tied)]
