"""The search tree of a seat's own moves: the moves at a node, and the nodes that they lead to. It has no offers."""

from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from catanbot_runtime.model import cards, moves
from catanbot_runtime.model.cards import RESOURCE_INDEX
from catanbot_runtime.model.ledger import Ledger
from catanbot_runtime.model.moves import Options
from catanbot_runtime.model.packing import UNIT
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.view_data import ViewData, ledger_of
from catanbot_runtime.rules import movegen
from catanbot_runtime.search import successors
from catanbot_runtime.search.successors import Outcomes

Stage = Literal["turn", "build", "settle", "opening_road", "free_road", "robber", "stop"]
FORCED = ("robber", "free_road")  # follow-ups, which count as part of the move that forces them


class Belief(Struct, frozen=True, gc=False):
    """What a decision assumes about rivals' cards. No line takes from them twice, so it holds at every node."""

    ledger: Ledger
    random_bits: int  # deals the hands that a monopoly takes from


class Node(Struct, frozen=True, gc=False):
    position: Position
    stage: Stage
    playable: int = 0  # packed development cards
    pending: int = 0  # the free roads left, or the corner that an opening road must touch


class ChanceNode(Struct, frozen=True, gc=False):
    """The outcomes of a move that chance decides. Most are only scored, so `nodes` builds their nodes on demand."""

    outcomes: Outcomes
    stage: Stage
    playable: int = 0

    def nodes(self) -> list[tuple[int, Node]]:
        return [(weight, Node(position, self.stage, self.playable)) for weight, position in self.outcomes]


Successors = Node | ChanceNode


def root_belief(view: ViewData, random_bits: int) -> Belief:
    return Belief(ledger_of(view.position, view.packed_known), random_bits)


def root_node(view: ViewData) -> Node:
    turn_state, position = view.turn_state, view.position
    playable = 0 if position.counters.card_played else position.dev - view.packed_new_dev
    match turn_state.phase:
        case "road" if turn_state.last_settlement is not None:
            return Node(position, "opening_road", pending=turn_state.last_settlement)
        case "road":
            return Node(position, "free_road", pending=turn_state.free_roads)
        case "turn" | "build" | "settle" | "robber" as stage:
            return Node(position, stage, playable)
    return Node(position, "stop")


def moves_at(node: Node) -> Options:
    """Empty where play has passed to another seat, or the game is won."""
    position, stage = node.position, node.stage
    if stage == "build":
        return movegen.build_options(position)
    if stage == "stop" or position.has_winning_points():
        return ()
    if stage == "turn":
        return movegen.turn_options(position, node.playable)
    if stage == "robber":
        return movegen.robber_options(position)
    if stage == "settle":
        return movegen.settle_options(position)
    return movegen.road_options(position, node.pending if stage == "opening_road" else None)


def _roll(node: Node, move: moves.Roll, belief: Belief) -> Successors:
    return ChanceNode(successors.rolled(node.position), "stop")


def _city(node: Node, move: moves.City, belief: Belief) -> Successors:
    position = node.position
    board_state = successors.with_city(position.board_state, position.seat, move.corner)
    return Node(successors.built(position, board_state, cards.CITY_COST), node.stage, node.playable)


def _settlement(node: Node, move: moves.Settlement, belief: Belief) -> Successors:
    position = node.position
    if node.stage == "settle":
        return Node(
            successors.opening_settled(position, position.seat, move.corner), "opening_road", pending=move.corner
        )
    board_state = successors.with_settlement(position.board_state, position.seat, move.corner)
    return Node(successors.built(position, board_state, cards.SETTLEMENT_COST), node.stage, node.playable)


def _road(node: Node, move: moves.Road, belief: Belief) -> Successors:
    position = node.position
    board_state = successors.with_road(position.board_state, position.seat, move.edge)
    if node.stage == "free_road":
        more = node.pending > 1 and board_state.road_sites(position.seat)
        position = replace(position, board_state=board_state)
        return Node(position, "free_road", pending=node.pending - 1) if more else Node(position, "turn")
    if node.stage == "opening_road":
        position = successors.opening_passed_on(replace(position, board_state=board_state))
        again = position.counters.turn == 0 and position.counters.current == position.seat
        return Node(position, "settle" if again else "stop")
    return Node(successors.built(position, board_state, cards.ROAD_COST), node.stage, node.playable)


def _buy_card(node: Node, move: moves.BuyCard, belief: Belief) -> Successors:
    return ChanceNode(successors.card_bought(node.position), node.stage, node.playable)


def _end_turn(node: Node, move: moves.EndTurn, belief: Belief) -> Successors:
    return Node(successors.turn_ended(node.position), "stop")


def _knight(node: Node, move: moves.Knight, belief: Belief) -> Successors:
    return Node(successors.card_played(node.position, cards.KNIGHT), "robber")


def _road_building(node: Node, move: moves.RoadBuilding, belief: Belief) -> Successors:
    return Node(successors.card_played(node.position, cards.ROAD_BUILDING), "free_road", pending=cards.FREE_ROADS)


def _year_of_plenty(node: Node, move: moves.YearOfPlenty, belief: Belief) -> Successors:
    return Node(successors.paid(successors.card_played(node.position, cards.YEAR_OF_PLENTY), -move.get.packed), "turn")


def _monopoly(node: Node, move: moves.Monopoly, belief: Belief) -> Successors:
    position = successors.card_played(node.position, cards.MONOPOLY)
    return Node(
        successors.monopolised(position, RESOURCE_INDEX[move.resource], belief.ledger, belief.random_bits), "turn"
    )


def _bank_trade(node: Node, move: moves.BankTrade, belief: Belief) -> Successors:
    return Node(successors.paid(node.position, move.give.packed - move.get.packed), "turn", node.playable)


def _discard(node: Node, move: moves.Discard, belief: Belief) -> Successors:
    return Node(successors.paid(node.position, UNIT[RESOURCE_INDEX[move.resource]]), "stop")


def _robber(node: Node, move: moves.Robber, belief: Belief) -> Successors:
    if move.victim is None:
        return Node(replace(node.position, robber=move.hex), "turn", node.playable)
    return ChanceNode(successors.robbed(node.position, move.hex, move.victim, belief.ledger), "turn", node.playable)


SUCCESSORS: dict[type[moves.Move], Callable[[Node, Any, Belief], Successors]] = {
    moves.Roll: _roll,
    moves.City: _city,
    moves.Settlement: _settlement,
    moves.BuyCard: _buy_card,
    moves.Road: _road,
    moves.EndTurn: _end_turn,
    moves.Knight: _knight,
    moves.RoadBuilding: _road_building,
    moves.YearOfPlenty: _year_of_plenty,
    moves.Monopoly: _monopoly,
    moves.BankTrade: _bank_trade,
    moves.Discard: _discard,
    moves.Robber: _robber,
}
