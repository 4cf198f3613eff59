"""The full state of a game, with its secrets. Only `apply` changes it, and a player gets only a `Position` from it."""

from __future__ import annotations

from operator import sub

from msgspec import Struct
from msgspec.structs import replace

from catanbot_runtime.model.board import Board
from catanbot_runtime.model.board_state import BoardState
from catanbot_runtime.model.cards import NO_RESOURCE, VICTORY_POINT
from catanbot_runtime.model.packing import TOTAL, count_of
from catanbot_runtime.model.position import Position, TurnCounters
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.model.supply import SUPPLIES
from catanbot_runtime.model.turn_state import TurnState
from catanbot_runtime.rules.chance import ChanceSource


class State(Struct):
    """Cards are packed, and the lists have an entry for each seat."""

    rules: Ruleset
    chance: ChanceSource
    board_state: BoardState
    robber: int
    counters: TurnCounters
    turn_state: TurnState
    hands: list[int]
    devs: list[int]
    new_devs: list[int]  # those of `devs` bought this turn
    unknown: list[tuple[int, ...]]  # see `counting`
    bank: int
    deck: int
    ply: int = 0
    steals: int = 0
    sealed_acceptances: tuple[int, ...] = ()  # secret until every rival has answered

    @classmethod
    def opening(cls, rules: Ruleset, board: Board, chance: ChanceSource) -> State:
        supply, none = SUPPLIES[board.layout], (0,) * rules.seats
        return cls(
            replace(rules, board=None),  # positions are hashed constantly, and hold the board itself
            chance,
            BoardState.empty(board, rules.seats),
            robber=board.hex_resources.index(NO_RESOURCE),
            counters=TurnCounters(),
            turn_state=TurnState("settle", 0, discards_left=none),
            hands=list(none),
            devs=list(none),
            new_devs=list(none),
            unknown=[none] * rules.seats,
            bank=supply.bank,
            deck=supply.deck,
        )

    def copy(self) -> State:
        return replace(self, hands=self.hands[:], devs=self.devs[:], new_devs=self.new_devs[:], unknown=self.unknown[:])

    def known_to(self, viewer: int) -> tuple[int, ...]:
        return tuple(map(sub, self.hands, self.unknown[viewer]))

    def points(self, seat: int) -> int:
        """With its victory point cards."""
        return self.board_state.points[seat] + count_of(self.devs[seat], VICTORY_POINT)

    def position_of(self, seat: int) -> Position:
        cards = [hand & TOTAL for hand in self.hands]
        dev_cards = [dev & TOTAL for dev in self.devs]
        cards[seat] = dev_cards[seat] = 0
        return Position(
            self.rules,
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
