"""What is kept of each measured game. Every statistic is worked out from these."""

from operator import attrgetter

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
        """The player whose win it is. A player that forfeited cannot win, and its rivals lose nothing by that.

        If it won on the board, or only one player stayed, the game goes to the best-placed seat that stayed. Among
        equals that is the earliest in turn order, which favours no player, since the seats rotate.
        """
        if self.winner is not None and self.seats[self.winner].player not in self.forfeiters:
            return self.seats[self.winner].player
        stayed = self._stayed()
        is_decided = self.winner is not None or (self.forfeits and len({seat.player for seat in stayed}) == 1)
        return max(stayed, key=attrgetter("points")).player if stayed and is_decided else None

    @property
    def leader(self) -> int | None:
        """The victor, or else the player with most points at the limit on turns. None on a tie."""
        if (victor := self.victor) is not None:
            return victor
        stayed = self._stayed()
        most = max((seat.points for seat in stayed), default=0)
        leaders = {seat.player for seat in stayed if seat.points == most}
        return leaders.pop() if len(leaders) == 1 else None

    @property
    def forfeiters(self) -> set[int]:
        """The players that forfeited a seat."""
        return {self.seats[forfeit.seat].player for forfeit in self.forfeits}

    def _stayed(self) -> list[SeatOutcome]:
        forfeiters = self.forfeiters
        return [seat for seat in self.seats if seat.player not in forfeiters]


class Rotation(Struct, frozen=True, gc=False):
    """The unit of play and of statistics: one table on one board and dice stream, once from each starting seat."""

    index: int
    games: tuple[GameOutcome, ...]
