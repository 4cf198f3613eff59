"""Values a trade: compares the positions with and without it, each after the purchases that its hand pays for."""

from typing import Annotated

from catanbot_runtime.abi import PURCHASES
from catanbot_runtime.model import cards
from catanbot_runtime.model.packing import covers
from catanbot_runtime.native.memory import Array, Bits, Ref, Struct, copy, has, indices, new, size, uninitialised
from catanbot_runtime.native.model import ByEdge, Position
from catanbot_runtime.native.rules import moves
from catanbot_runtime.native.rules.board_state import city_sites, road_sites, settlement_sites
from catanbot_runtime.native.search.evaluator import Entry, best_rival, entry_of, own_score
from catanbot_runtime.native.search.expectimax import Expectimax, Mean, include, value_of
from catanbot_runtime.native.search.tree import Node, Outcomes, build, buy_card, has_winning_points, trade

# A purchase is a kind of move. Those kinds are in the game's order, which breaks ties.
_FIRST, _LAST = moves.CITY, moves.ROAD
_COSTS = (0, cards.CITY_COST, cards.SETTLEMENT_COST, cards.DEV_CARD_COST, cards.ROAD_COST)
_BITS = (0, *(1 << PURCHASES.index(name) for name in ("city", "settlement", "dev", "road")))


class Trades(Struct):
    """The trades of one decision."""

    search: Ref[Expectimax]
    position: Ref[Position]
    ranked: int  # the set of purchases whose sites have been scored
    site_scores: Annotated[Array[ByEdge[float]], _LAST + 1]


def begin(trades: Trades, search: Expectimax, position: Position) -> None:
    trades.search, trades.position, trades.ranked = search, position, 0


def without_trade(trades: Trades) -> tuple[float, float]:
    """The seat's own score and its margin, like the next."""
    return _after_purchases(trades, entry_of(trades.search.evaluator, trades.position))


def with_trade(trades: Trades, give: int, get: int, partner: int) -> tuple[float, float]:
    traded = copy(trades.position)
    trade(trades.search.tree, traded, give, get, partner)
    return _after_purchases(trades, entry_of(trades.search.evaluator, traded))


def pays(position: Position, give: int, get: int) -> int:
    bits = 0
    for kind in range(_FIRST, _LAST + 1):
        newly = covers(position.hand - give + get, _COSTS[kind]) and not covers(position.hand, _COSTS[kind])
        if newly and (position.deck > 0 if kind == moves.BUY_CARD else size(_sites(position, kind)) > 0):
            bits |= _BITS[kind]
    return bits


def _sites(position: Position, kind: int) -> Bits:
    if kind == moves.ROAD:
        return road_sites(position.board_state, position.seat)
    if kind == moves.CITY:
        return city_sites(position.board_state, position.seat)
    return settlement_sites(position.board_state, position.seat)


def _after_purchases(trades: Trades, entry: Entry) -> tuple[float, float]:
    evaluator = trades.search.evaluator
    if entry.spent != evaluator.decision:
        entry.own_when_spent, entry.margin_when_spent = _after_best_purchase(trades, entry)
        entry.spent = evaluator.decision
    return entry.own_when_spent, entry.margin_when_spent


class _Purchase(Struct):
    count: int
    weights: Annotated[Array[int], len(cards.DEV_CARDS)]
    outcomes: Annotated[Array[Ref[Entry]], len(cards.DEV_CARDS)]


def _after_best_purchase(trades: Trades, entry: Entry) -> tuple[float, float]:
    evaluator, position = trades.search.evaluator, entry.position
    own = best = own_score(evaluator, entry)
    bought, tried = uninitialised(_Purchase), uninitialised(_Purchase)
    bought.count = 0
    if not (has_winning_points(position) or evaluator.exhausted or evaluator.index.full):
        for kind in range(_FIRST, _LAST + 1):
            if covers(position.hand, _COSTS[kind]):
                value = _try_purchase(trades, position, kind, tried)
                if tried.count and value > best:
                    best, bought, tried = value, tried, bought
    if not bought.count:
        return own, own - best_rival(evaluator, entry)
    owns, margins = new(Mean), new(Mean)
    for place in range(bought.count):
        own, margin = _after_purchases(trades, bought.outcomes[place])
        include(owns, bought.weights[place], own)
        include(margins, bought.weights[place], margin)
    return value_of(owns), value_of(margins)


def _try_purchase(trades: Trades, position: Position, kind: int, purchase: _Purchase) -> float:
    """Lists the outcomes, if there is room for the purchase, and gives the seat's expected score."""
    evaluator, mean = trades.search.evaluator, new(Mean)
    purchase.count = 0
    if kind != moves.BUY_CARD:
        site = _best_site(trades, position, kind)
        if site >= 0:
            built = copy(position)
            build(trades.search.tree, built, kind, site, _COSTS[kind])
            _add_outcome(purchase, 1, entry_of(evaluator, built))
    elif position.deck:
        node, outcomes = new(Node), uninitialised(Outcomes)
        node.position, outcomes.count = position, 0
        buy_card(node, outcomes)
        for place in range(outcomes.count):
            _add_outcome(purchase, outcomes.weights[place], entry_of(evaluator, outcomes.nodes[place].position))
    for place in range(purchase.count):
        include(mean, purchase.weights[place], own_score(evaluator, purchase.outcomes[place]))
    return value_of(mean)


def _add_outcome(purchase: _Purchase, weight: int, entry: Entry) -> None:
    purchase.weights[purchase.count], purchase.outcomes[purchase.count] = weight, entry
    purchase.count += 1


def _best_site(trades: Trades, position: Position, kind: int) -> int:
    """Of the sites that were open before the trade, the best that still is. Negative if there is none."""
    sites, scores = _sites(trades.position, kind), trades.site_scores[kind]
    if not has(trades.ranked, kind) and size(sites) > 1:
        _score_sites(trades, kind, sites)
    best = -1
    for site in indices(sites & _sites(position, kind)):
        if best < 0 or scores[site] > scores[best]:
            best = site
    return best


def _score_sites(trades: Trades, kind: int, sites: Bits) -> None:
    evaluator, price = trades.search.evaluator, _COSTS[kind] if covers(trades.position.hand, _COSTS[kind]) else 0
    trades.ranked |= 1 << kind
    for site in indices(sites):
        built = copy(trades.position)
        build(trades.search.tree, built, kind, site, price)
        trades.site_scores[kind][site] = own_score(evaluator, entry_of(evaluator, built))
