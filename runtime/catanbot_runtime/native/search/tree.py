"""The search tree of a seat's own moves: the moves at a node, and the nodes that they lead to."""

from typing import Annotated

from catanbot_runtime.model import cards
from catanbot_runtime.model.board import DICE_TOTALS, PIPS
from catanbot_runtime.model.board_state import NOBODY
from catanbot_runtime.model.geometry import MAX_SEATS
from catanbot_runtime.model.packing import TOTAL
from catanbot_runtime.model.turn_state import SPECIAL_BUILDING_SEATS
from catanbot_runtime.native.memory import Array, Ref, Struct, Word, copy, size, uninitialised
from catanbot_runtime.native.model import NONE, BySeat, Position
from catanbot_runtime.native.rules import chance, movegen, moves, state
from catanbot_runtime.native.rules.board_state import road_sites
from catanbot_runtime.native.rules.cards import KIND_COUNT, all_of, count_of, unit
from catanbot_runtime.native.rules.production import Hands, opening_cards, payouts
from catanbot_runtime.native.rules.sha256 import Hash
from catanbot_runtime.native.rules.state import Options, View, count_roll, next_opening_seat, next_turn
from catanbot_runtime.native.search import ledger
from catanbot_runtime.native.search.boards import PLAYED_CARD, Boards, changed

TURN, BUILD, SETTLE, OPENING_ROAD, FREE_ROAD, ROBBER, STOP = range(7)  # the stages


class Node(Struct):
    position: Position
    playable: int
    stage: Word
    pending: Word


class Outcomes(Struct):
    count: int
    weights: Annotated[Array[int], len(DICE_TOTALS)]
    nodes: Annotated[Array[Node], len(DICE_TOTALS)]


class Tree(Struct):
    """What the nodes of a decision share."""

    view: Ref[View]
    stream: Ref[Hash]
    keeps_ledger: bool
    dealt: bool  # whether `hands` has been sampled, for a monopoly
    hands: BySeat[int]
    boards: Boards


def random_bits(tree: Tree) -> int:
    return chance.word_for(tree.stream, tree.view.ply)


def is_forced(node: Node) -> bool:
    return node.stage in (ROBBER, FREE_ROAD)


def own_points(position: Position) -> int:
    return position.board_state.points[position.seat] + count_of(position.dev, cards.VICTORY_POINT)


def has_winning_points(position: Position) -> bool:
    return own_points(position) >= position.rules.target


def set_root_stage(node: Node, view: View) -> None:
    turn_state = view.turn_state
    node.playable, node.pending = movegen.playable_cards(view), 0
    match turn_state.phase:
        case state.ROAD if turn_state.last_settlement != NONE:
            _enter(node, OPENING_ROAD, turn_state.last_settlement)
        case state.ROAD:
            _enter(node, FREE_ROAD, turn_state.free_roads)
        case state.TURN:
            node.stage = TURN
        case state.BUILD:
            node.stage = BUILD
        case state.SETTLE:
            node.stage = SETTLE
        case state.ROBBER:
            node.stage = ROBBER
        case _:
            _enter(node, STOP)


def list_moves(node: Node, options: Options) -> None:
    position, stage = node.position, node.stage
    options.count = 0
    if stage == BUILD:
        movegen.build_options(position, options)
    elif stage == STOP or has_winning_points(position):
        return
    elif stage == TURN:
        movegen.turn_options(position, node.playable, options)
    elif stage == ROBBER:
        movegen.robber_options(position, options)
    elif stage == SETTLE:
        movegen.settle_options(position, options)
    else:
        movegen.road_options(position, node.pending if stage == OPENING_ROAD else NONE, options)


def list_successors(tree: Tree, node: Node, move: int, outcomes: Outcomes) -> None:
    outcomes.count = 0
    match moves.kind_of(move):
        case moves.ROLL:
            _roll(tree, node, outcomes)
        case moves.BUY_CARD:
            buy_card(node, outcomes)
        case moves.ROBBER if moves.second(move) != NOBODY:
            _rob(tree, node, moves.first(move), moves.second(move), outcomes)
        case _:
            _make_move(tree, _outcome(outcomes, node, 1), move)


def build(tree: Tree, position: Position, kind: int, site: int, cost: int) -> None:
    position.board_state = changed(tree.boards, position.board_state, position.seat, kind, site)
    _pay(position, cost)


def buy_card(node: Node, outcomes: Outcomes) -> None:
    board_state = node.position.board_state
    unseen = board_state.board.layout.deck - node.position.dev
    for seat in range(MAX_SEATS):
        unseen -= board_state.played[seat]
    for card in range(KIND_COUNT):
        if count_of(unseen, card):
            position = _outcome(outcomes, node, count_of(unseen, card)).position
            _pay(position, cards.DEV_CARD_COST)
            position.deck -= 1
            position.dev += unit(card)
            position.counters.bought[position.seat] += 1


def trade(tree: Tree, position: Position, give: int, get: int, partner: int) -> None:
    position.hand += get - give
    if partner != NOBODY:
        position.rival_cards[partner] += (give & TOTAL) - (get & TOTAL)
        if tree.keeps_ledger:
            position.ledger.known[partner] += give - get


def settle_in_opening(tree: Tree, position: Position, seat: int, corner: int) -> None:
    before = position.board_state
    position.board_state, position.counters.current = changed(tree.boards, before, seat, moves.SETTLEMENT, corner), seat
    if before.buildings[seat]:
        _collect(tree, position, seat, opening_cards(before.board, corner))


def _collect(tree: Tree, position: Position, seat: int, collected: int) -> None:
    position.bank -= collected
    if seat == position.seat:
        position.hand += collected
    else:
        position.rival_cards[seat] += collected & TOTAL
        if tree.keeps_ledger:
            position.ledger.known[seat] += collected


def _outcome(outcomes: Outcomes, node: Node, weight: int) -> Node:
    """Adds a copy of the node, for the caller to change."""
    outcomes.weights[outcomes.count], outcomes.nodes[outcomes.count] = weight, node
    outcomes.count += 1
    return outcomes.nodes[outcomes.count - 1]


def _enter(node: Node, stage: int, pending: int = 0) -> None:
    """A stage in which no development card can be played."""
    node.stage, node.pending, node.playable = stage, pending, 0


def _pay(position: Position, cost: int) -> None:
    position.hand -= cost
    position.bank += cost


def _make_move(tree: Tree, node: Node, move: int) -> None:
    position, operand = node.position, moves.first(move)
    match moves.kind_of(move):
        case moves.CITY:
            build(tree, position, moves.CITY, operand, cards.CITY_COST)
        case moves.SETTLEMENT:
            _settle(tree, node, operand)
        case moves.ROAD:
            _build_road(tree, node, operand)
        case moves.END_TURN:
            _end_turn(node)
        case moves.KNIGHT:
            _play_card(tree, node, cards.KNIGHT, ROBBER)
        case moves.ROAD_BUILDING:
            _play_card(tree, node, cards.ROAD_BUILDING, FREE_ROAD)
            node.pending = cards.FREE_ROADS
        case moves.YEAR_OF_PLENTY:
            _play_card(tree, node, cards.YEAR_OF_PLENTY, TURN)
            _pay(position, -moves.taken(move))
        case moves.MONOPOLY:
            _play_card(tree, node, cards.MONOPOLY, TURN)
            _monopolise(tree, position, operand)
        case moves.BANK_TRADE:
            _pay(position, moves.given(move) - moves.taken(move))
        case moves.DISCARD:
            _pay(position, unit(operand))
        case moves.ROBBER:
            position.robber, node.stage = operand, TURN


def _settle(tree: Tree, node: Node, corner: int) -> None:
    if node.stage == SETTLE:
        settle_in_opening(tree, node.position, node.position.seat, corner)
        _enter(node, OPENING_ROAD, corner)
    else:
        build(tree, node.position, moves.SETTLEMENT, corner, cards.SETTLEMENT_COST)


def _build_road(tree: Tree, node: Node, edge: int) -> None:
    position, stage = node.position, node.stage
    build(tree, position, moves.ROAD, edge, 0 if stage in (FREE_ROAD, OPENING_ROAD) else cards.ROAD_COST)
    if stage == FREE_ROAD:
        if node.pending > 1 and road_sites(position.board_state, position.seat):
            node.pending -= 1
        else:
            _enter(node, TURN)
    elif stage == OPENING_ROAD:
        seat = next_opening_seat(size(position.board_state.occupied), position.rules.seats)
        if seat < 0:
            next_turn(position.counters, 0)
        else:
            position.counters.current = seat
        _enter(node, SETTLE if seat == position.seat else STOP)


def _end_turn(node: Node) -> None:
    position = node.position
    seats, current = position.rules.seats, position.counters.current
    if seats < SPECIAL_BUILDING_SEATS or (position.seat + 1) % seats == current:
        next_turn(position.counters, (current + 1) % seats)
    _enter(node, STOP)


def _play_card(tree: Tree, node: Node, card: int, next_stage: int) -> None:
    build(tree, node.position, PLAYED_CARD, card, 0)
    node.position.dev -= unit(card)
    node.position.counters.card_played = True
    _enter(node, next_stage)


def _monopolise(tree: Tree, position: Position, resource: int) -> None:
    if not tree.dealt:
        chance.sample_hands(tree.view.ledger, random_bits(tree), position.rules.seats, tree.hands)
        tree.dealt = True
    for seat in range(position.rules.seats):
        _take(tree, position, seat, all_of(tree.hands[seat], resource))
    if tree.keeps_ledger:
        ledger.tighten(position.ledger)


def _take(tree: Tree, position: Position, victim: int, taken: int) -> None:
    position.hand += taken
    position.rival_cards[victim] -= taken & TOTAL
    if tree.keeps_ledger:
        ledger.lose(position.ledger, victim, taken)


def _rob(tree: Tree, node: Node, hex_: int, victim: int, outcomes: Outcomes) -> None:
    moved = copy(node)
    moved.position.robber, moved.stage = hex_, TURN
    for resource in range(KIND_COUNT):
        weight = ledger.odds(tree.view.ledger, victim, resource)
        if weight:
            position = _outcome(outcomes, moved, weight).position
            _take(tree, position, victim, unit(resource))
            if tree.keeps_ledger:
                ledger.tighten(position.ledger)


def _roll(tree: Tree, node: Node, outcomes: Outcomes) -> None:
    claims = uninitialised(Hands).cards
    for total in range(2, len(PIPS)):
        after = _outcome(outcomes, node, PIPS[total])
        _enter(after, STOP)
        position = after.position
        count_roll(position.counters, total)
        payouts(position.board_state, position.robber, total, position.bank, claims)
        for seat in range(position.rules.seats):
            _collect(tree, position, seat, claims[seat])
