"""The whole truth of a game, secrets included. Only `rules` changes it, and players only get `position_of` it."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from catanbot_runtime.model.board import Board
from catanbot_runtime.model.board_state import BoardState
from catanbot_runtime.model.cards import NO_RESOURCE
from catanbot_runtime.model.packing import TOTAL
from catanbot_runtime.model.position import Position, TurnCounters
from catanbot_runtime.model.supply import SUPPLIES
from catanbot_runtime.model.turn_state import TurnState
from catanbot_runtime.rules.chance import ChanceSource


class State(Struct):
    """Cards are packed, and the lists have an entry for each seat."""

    chance: ChanceSource
    board_state: BoardState
    robber: int
    counters: TurnCounters
    turn_state: TurnState
    hands: list[int]
    devs: list[int]
    new_devs: list[int]  # those of `devs` bought this turn
    bank: int
    deck: int
    ply: int = 0
    steals: int = 0
    sealed_acceptances: tuple[int, ...] = ()  # secret until every rival has answered

    @classmethod
    def opening(
        cls, board: Board, chance: ChanceSource, *, seats: int, target: int, max_offers: int, max_turns: int
    ) -> State:
        supply, none = SUPPLIES[board.layout], (0,) * seats
        return cls(
            chance,
            BoardState.empty(board, seats),
            robber=board.hex_resources.index(NO_RESOURCE),
            counters=TurnCounters(target),
            turn_state=TurnState("settle", 0, max_offers, max_turns, bought=none, discards_left=none),
            hands=list(none),
            devs=list(none),
            new_devs=list(none),
            bank=supply.bank,
            deck=supply.deck,
        )

    def copy(self) -> State:
        return replace(self, hands=self.hands.copy(), devs=self.devs.copy(), new_devs=self.new_devs.copy())

    def position_of(self, seat: int) -> Position:
        cards = [hand & TOTAL for hand in self.hands]
        dev_cards = [dev & TOTAL for dev in self.devs]
        cards[seat] = dev_cards[seat] = 0
        return Position(
            seat,
            self.board_state,
            self.robber,
            self.counters,
            self.hands[seat],
            self.devs[seat],
            tuple(cards),
            tuple(dev_cards),
            self.bank,
            self.deck & TOTAL,
        )
