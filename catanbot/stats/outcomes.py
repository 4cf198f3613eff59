"""What is kept of each measured game. Every statistic is worked out from these."""

from msgspec import Struct

from catanbot.players.agents.forfeit import Forfeit


class SeatOutcome(Struct, frozen=True, gc=False):
    """How one seat's game went. `player` is an index into the tournament's players."""

    player: int
    points: int  # with victory point cards
    settlements: int  # built after the opening, as are the roads
    cities: int
    roads: int
    cards_bought: int
    bank_trades: int
    offers: int
    player_trades: int  # closed, on either side
    discarded: int  # cards lost to sevens
    decisions: int  # with more than one option
    steps: int  # 0 for a player that is not a formula
    out_of_steps: int  # decisions on which it ran out


class GameOutcome(Struct, frozen=True, gc=False):
    seats: tuple[SeatOutcome, ...]  # in turn order
    winner: int | None  # a seat; None if the game ended unfinished
    turns: int
    forfeits: tuple[Forfeit, ...] = ()

    @property
    def victor(self) -> int | None:
        """The player whose win it is: nobody's if the game is unfinished, or if any seat was forfeited."""
        return None if self.winner is None or self.forfeits else self.seats[self.winner].player

    @property
    def forfeiters(self) -> set[int]:
        """The players that forfeited a seat."""
        return {self.seats[forfeit.seat].player for forfeit in self.forfeits}


class Rotation(Struct, frozen=True, gc=False):
    """The unit of play and of statistics: one table on one board and dice stream, once from each starting seat."""

    index: int
    games: tuple[GameOutcome, ...]
