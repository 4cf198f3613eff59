"""Scores the positions of a decision, and counts their steps against the budget.

A score outlives its decision, and a later one pays its steps again. So each entry notes who last paid for it.
"""

from typing import Annotated

from catanbot_runtime.abi import READING_STEPS
from catanbot_runtime.model.board_state import NOBODY
from catanbot_runtime.native.memory import Array, Struct, call, clear, copy, hash_of, masked, new, same
from catanbot_runtime.native.model import BySeat, Formula, Frame, Position
from catanbot_runtime.native.search import index
from catanbot_runtime.native.search.index import CAPACITY, Index

BATCH_SIZE = 128
_RIVAL_BLOCKS = 64


class Entry(Struct):
    position: Position
    own: float
    own_steps: int  # 0 until it is scored, like `rival_steps`
    best_rival: float
    rival_steps: int
    # The last decision that paid for every seat's score, and for the one score that a trade needs.
    judged: int
    paid: int
    # What `trades` found after the purchases that this position's hand pays for, and in which decision.
    spent: int
    own_when_spent: float
    margin_when_spent: float


class _Rivals(Struct):
    key: Position
    generation: int
    best: float
    all_steps: int
    steps: BySeat[int]


class Evaluator(Struct):
    formula: Formula
    frame: Frame
    limit: int
    steps: int
    exhausted: bool
    decision: int  # counts them
    generation: int  # counts the times that the scores were dropped
    rivals: Annotated[Array[_Rivals], _RIVAL_BLOCKS]
    index: Index
    entries: Annotated[Array[Entry], CAPACITY + 1]


class Batch(Struct):
    count: int
    positions: Annotated[Array[Position], BATCH_SIZE]
    scores: Annotated[Array[float], BATCH_SIZE]


def score_batch(evaluator: Evaluator, batch: Batch) -> None:
    """Each position's own score, outside any decision."""
    for place in range(batch.count):
        position = batch.positions[place]
        batch.scores[place] = call(evaluator.formula.score, position, position.seat, evaluator.frame)


def drop_scores(evaluator: Evaluator) -> None:
    index.empty(evaluator.index)
    evaluator.generation += 1


def entry_of(evaluator: Evaluator, position: Position) -> Entry:
    hash_ = hash_of(position)
    item = index.latest(evaluator.index, hash_)
    while item:
        if same(evaluator.entries[item].position, position):
            return evaluator.entries[item]
        item = evaluator.index.previous[item]
    entry = evaluator.entries[index.add(evaluator.index, hash_)]
    entry.position = position
    entry.own_steps = entry.rival_steps = entry.judged = entry.paid = entry.spent = 0
    return entry


def margin(evaluator: Evaluator, position: Position) -> float:
    if evaluator.exhausted:
        return 0.0
    entry = entry_of(evaluator, position)
    if entry.judged != evaluator.decision:
        _score_own(evaluator, entry)
        if not entry.rival_steps:
            rivals = _score_rivals(evaluator, position)
            entry.best_rival, entry.rival_steps = rivals.best, rivals.all_steps
        _charge(evaluator, entry.own_steps + entry.rival_steps)
        entry.judged = entry.paid = evaluator.decision
    return entry.own - entry.best_rival


def own_score(evaluator: Evaluator, entry: Entry) -> float:
    if entry.paid != evaluator.decision and not evaluator.exhausted:
        _score_own(evaluator, entry)
        _charge(evaluator, entry.own_steps)
        entry.paid = evaluator.decision
    return entry.own


def best_rival(evaluator: Evaluator, entry: Entry) -> float:
    """For a trade. A rival is charged again only if what its score reads may differ."""
    if entry.judged == evaluator.decision or evaluator.exhausted:
        return entry.best_rival
    position = entry.position
    key = copy(position)
    if not evaluator.formula.reads_other_hands:
        key = new(Position)
        key.board_state, key.bank, key.ledger = position.board_state, position.bank, position.ledger
        key.rival_cards = position.rival_cards
    key.seat = NOBODY
    shared = entry_of(evaluator, key)
    if shared.paid != evaluator.decision:
        rivals = _score_rivals(evaluator, position)
        shared.best_rival, shared.paid = rivals.best, evaluator.decision
        for rival in range(position.rules.seats):
            if rival != position.seat:
                _charge_rival(evaluator, shared.position, rival, rivals.steps[rival])
    return shared.best_rival


def current_score(evaluator: Evaluator, position: Position) -> float:
    key = copy(position)
    key.seat = NOBODY
    entry = entry_of(evaluator, key)
    if entry.paid != evaluator.decision and not evaluator.exhausted:
        entry.own = call(evaluator.formula.score, position, position.counters.current, evaluator.frame)
        _charge(evaluator, READING_STEPS + evaluator.frame.steps)
        entry.paid = evaluator.decision
    return entry.own


def part(evaluator: Evaluator, address: int, position: Position) -> float:
    """Its values are in the frame."""
    value = call(address, position, position.seat, evaluator.frame)
    _charge(evaluator, evaluator.frame.steps)
    return value


def _charge(evaluator: Evaluator, steps: int) -> None:
    evaluator.exhausted |= evaluator.steps + steps > evaluator.limit
    if not evaluator.exhausted:
        evaluator.steps += steps


def _charge_rival(evaluator: Evaluator, shared: Position, rival: int, steps: int) -> None:
    if not evaluator.formula.reads_other_hands:
        key = copy(shared)
        clear(key.rival_cards)
        key.seat, key.rival_cards[rival] = rival, shared.rival_cards[rival]
        seen = entry_of(evaluator, key)
        if seen.paid == evaluator.decision:
            return
        seen.paid = evaluator.decision
    _charge(evaluator, steps)


def _score_own(evaluator: Evaluator, entry: Entry) -> None:
    if not entry.own_steps:
        entry.own = call(evaluator.formula.score, entry.position, entry.position.seat, evaluator.frame)
        entry.own_steps = READING_STEPS + evaluator.frame.steps


def _score_rivals(evaluator: Evaluator, position: Position) -> _Rivals:
    key = masked(position, evaluator.formula.rival_reads)
    hash_ = hash_of(key) + (hash_of(key.ledger) if evaluator.formula.reads_counted_cards else 0)
    rivals = evaluator.rivals[hash_ & _RIVAL_BLOCKS - 1]
    if rivals.generation != evaluator.generation or not same(rivals.key, key):
        rivals.key, rivals.generation, rivals.all_steps = key, evaluator.generation, 0
        for rival in range(position.rules.seats):
            if rival != position.seat:
                value = call(evaluator.formula.score, position, rival, evaluator.frame)
                rivals.best = max(rivals.best, value) if rivals.all_steps else value
                rivals.steps[rival] = READING_STEPS + evaluator.frame.steps
                rivals.all_steps += rivals.steps[rival]
    return rivals
