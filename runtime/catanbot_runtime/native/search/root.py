"""The search of one decision: ranks its options by iterative deepening, within the step budget, and picks one."""

from typing import Annotated

from catanbot_runtime.abi import LARGEST_VALUE
from catanbot_runtime.model.board_state import NOBODY
from catanbot_runtime.model.packing import TOTAL, covers
from catanbot_runtime.native.memory import Array, Struct, same
from catanbot_runtime.native.model import Position
from catanbot_runtime.native.rules import moves
from catanbot_runtime.native.rules.sha256 import Hash
from catanbot_runtime.native.rules.state import ANSWER, CONFIRM, DISCARD, MOST_OPTIONS, ROBBER, SETTLE, Options, View
from catanbot_runtime.native.search import boards, opening, ranks, trades, wins
from catanbot_runtime.native.search.evaluator import drop_scores, margin, part
from catanbot_runtime.native.search.expectimax import Expectimax, move_value
from catanbot_runtime.native.search.index import CAPACITY
from catanbot_runtime.native.search.ranks import Ranks
from catanbot_runtime.native.search.trades import Trades
from catanbot_runtime.native.search.tree import Node, random_bits, set_root_stage
from catanbot_runtime.search.opening import FOLLOWED_SITES
from catanbot_runtime.search.root import MOST_OFFERS

# The last two leave the choice to Python: to the house player, or to the closures.
NO_FALLBACK, SHALLOWER, PARTIAL, HOUSE, NO_ROOM = range(5)
_MOST_ITEMS_KEPT = CAPACITY // 64  # from one decision for the next


class Choice(Struct):
    index: int
    steps: int
    depth: int
    fallback: int


class Search(Struct):
    """One seat's bot, with the memory that it searches in."""

    depth: int
    is_new: bool  # set for another formula, seat, board or rules
    choice: Choice
    root: Node
    position: Position  # as a part reads it
    ranks: Ranks
    offer_ranks: Ranks
    deeper: Annotated[Array[float], MOST_OPTIONS]
    trades: Trades
    expectimax: Expectimax


def choose(search: Search, view: View, stream: Hash) -> Choice:
    choice, evaluator = search.choice, search.expectimax.evaluator
    _begin(search, view, stream)
    choice.depth, choice.fallback = 0, NO_FALLBACK
    if wins.may_win(view):
        _rank_wins(search, view.options)
    if search.ranks.count:
        choice.index = ranks.pick(search.ranks, search.expectimax.tree)
    elif view.turn_state.phase in (ANSWER, CONFIRM):
        _choose_partner(search, view)
    else:
        _choose_move(search, view)
    choice.steps = evaluator.steps
    if evaluator.exhausted and not search.ranks.count:
        choice.fallback = HOUSE
    if evaluator.index.full or search.expectimax.tree.boards.index.full:
        choice.fallback = NO_ROOM
    return choice


def count_before_offers(options: Options) -> int:
    count = options.count
    while count and moves.kind_of(options.moves[count - 1]) == moves.OFFER:
        count -= 1
    return count


def _begin(search: Search, view: View, stream: Hash) -> None:
    """Keeps the last decision's boards and scores for as long as they can come up again."""
    tree, evaluator, start = search.expectimax.tree, search.expectimax.evaluator, search.root.position
    board_state = view.position.board_state
    if search.is_new or tree.boards.index.count > _MOST_ITEMS_KEPT or not same(tree.boards.root, board_state):
        boards.restart(tree.boards, board_state)
        drop_scores(evaluator)
    elif evaluator.index.count > _MOST_ITEMS_KEPT or start.counters.turn != view.position.counters.turn:
        drop_scores(evaluator)
    search.is_new, search.ranks.count, search.offer_ranks.count = False, 0, 0
    evaluator.steps, evaluator.exhausted = 0, False
    evaluator.decision += 1
    tree.view, tree.stream, tree.dealt = view, stream, False
    tree.keeps_ledger = evaluator.formula.reads_counted_cards
    search.position = view.position
    search.position.board_state = tree.boards.root
    if tree.keeps_ledger:
        search.position.ledger = view.ledger
    search.root.position = search.position
    if not evaluator.formula.reads_offers:
        start.counters.offers = 0
    set_root_stage(search.root, view)
    trades.begin(search.trades, search.expectimax, start)


def _rank_wins(search: Search, options: Options) -> None:
    for index in range(options.count):
        length = wins.win_in(search.expectimax.tree, search.root, options.moves[index])
        if length < wins.NEVER:
            ranks.add(search.ranks, index, -length)


def _choose_move(search: Search, view: View) -> None:
    choice, evaluator, options = search.choice, search.expectimax.evaluator, view.options
    phase, counters, first_offer = view.turn_state.phase, view.position.counters, count_before_offers(options)
    fallback = PARTIAL
    _search_one_move(search, options, first_offer)
    if phase == SETTLE and search.depth > 1 and opening.has_settlements_to_come(view.position):
        if not evaluator.exhausted:
            fallback = SHALLOWER
            _finish_openings(search, options)
    elif phase not in (ROBBER, DISCARD) and (counters.rolled or counters.turn == 0):
        while choice.depth < search.depth and not evaluator.exhausted:
            fallback = SHALLOWER
            _deepen(search, options)
    if first_offer < options.count and counters.offers < MOST_OFFERS and not evaluator.exhausted:
        fallback = PARTIAL
        _rank_offers(search, view, first_offer)
    ranked = search.ranks
    if evaluator.exhausted:
        choice.fallback = fallback
    elif search.offer_ranks.count and ranks.top(search.offer_ranks).values[0] > 0:
        ranked = search.offer_ranks
    choice.index = ranks.pick(ranked, search.expectimax.tree)


def _search_one_move(search: Search, options: Options, count: int) -> None:
    evaluator = search.expectimax.evaluator
    for index in range(count):
        move = options.moves[index]
        value = move_value(search.expectimax, search.root, move, 0)
        if moves.kind_of(move) == moves.ROBBER:
            evaluator.frame.hex, evaluator.frame.victim = moves.first(move), moves.second(move)
            value = _part_value(search, evaluator.formula.robber, value)
        elif moves.kind_of(move) == moves.DISCARD:
            evaluator.frame.card = moves.first(move)
            value = -_part_value(search, evaluator.formula.discard, margin(evaluator, search.root.position) - value)
        if evaluator.exhausted:
            return
        ranks.add(search.ranks, index, value)
    search.choice.depth = 1


def _deepen(search: Search, options: Options) -> None:
    """Searches one move deeper, and keeps the result only if it finishes."""
    for index in range(search.ranks.count):
        search.deeper[index] = move_value(search.expectimax, search.root, options.moves[index], search.choice.depth)
    _keep_deeper(search, search.ranks.count)


def _finish_openings(search: Search, options: Options) -> None:
    ranked, bits = search.ranks, random_bits(search.expectimax.tree)
    for place in range(ranked.count):
        ranked.items[place].values[1] = (place + bits) % ranked.count
    ranks.sort(ranked)
    followed = min(ranked.count, FOLLOWED_SITES)
    for place in range(followed):
        corner = moves.first(options.moves[ranked.items[place].option])
        search.deeper[place] = opening.final_margin(search.expectimax, search.root.position, corner, ranked, options)
    _keep_deeper(search, followed)


def _keep_deeper(search: Search, count: int) -> None:
    if not search.expectimax.evaluator.exhausted:
        for place in range(count):
            ranks.put_first(search.ranks.items[place], search.deeper[place])
        search.ranks.count = count
        search.choice.depth += 1


def _rank_offers(search: Search, view: View, first: int) -> None:
    position, address = view.position, search.expectimax.evaluator.formula.offer
    unseen = position.board_state.board.layout.bank - position.bank - position.hand
    for index in range(first, view.options.count):
        give, get = moves.given(view.options.moves[index]), moves.taken(view.options.moves[index])
        value = _trade_value(search, address, give, get, NOBODY, covers(unseen, get))
        ranks.add(search.offer_ranks, index, value, 0 if address else -(give & TOTAL))


def _choose_partner(search: Search, view: View) -> None:
    choice, evaluator = search.choice, search.expectimax.evaluator
    give, get = view.turn_state.offer_give, view.turn_state.offer_get
    for index in range(view.options.count):
        move = view.options.moves[index]
        if moves.kind_of(move) == moves.ACCEPT:
            value = _trade_value(search, evaluator.formula.answer, get, give, view.position.counters.current, True)
        elif moves.kind_of(move) == moves.CONFIRM:
            value = _trade_value(search, evaluator.formula.confirm, give, get, moves.first(move), True)
        else:
            continue
        if not evaluator.exhausted:
            ranks.add(search.ranks, index, value)
    choice.depth, choice.fallback = (0, PARTIAL) if evaluator.exhausted else (1, NO_FALLBACK)
    gains = ranks.top(search.ranks).values[0] > 0
    choice.index = ranks.pick(search.ranks, search.expectimax.tree) if gains else view.options.count - 1


def _trade_value(search: Search, address: int, give: int, get: int, partner: int, obtainable: bool) -> float:
    if not (address or obtainable):
        return 0.0
    own_before, margin_before = trades.without_trade(search.trades)
    own, margin_after = trades.with_trade(search.trades, give, get, partner)
    if address:
        frame = search.expectimax.evaluator.frame
        frame.give, frame.get, frame.partner = give, get, partner
        frame.gain, frame.pays = own - own_before, trades.pays(search.position, give, get)
    return _part_value(search, address, margin_after - margin_before if obtainable else 0.0)


def _part_value(search: Search, address: int, default: float) -> float:
    evaluator = search.expectimax.evaluator
    evaluator.frame.default = max(-LARGEST_VALUE, min(default, LARGEST_VALUE))
    return part(evaluator, address, search.position) if address and not evaluator.exhausted else evaluator.frame.default
