"""The statistics of a set of games. Every interval is a 95% one, with the rotation as its unit."""

from msgspec import Struct

from catanbot.players.agents.forfeit import Cause


class Rate(Struct, frozen=True, gc=False):
    """`wins` out of `games`. Shares run from 0 to 1."""

    wins: int
    games: int
    value: float
    low: float
    high: float


class Rating(Struct, frozen=True, gc=False):
    """Plackett-Luce strength on the Elo scale: a seat rated 400 above another wins ten times as often."""

    value: float
    low: float | None  # None where the games set no bound, as for a player that never won
    high: float | None
    group: int  # ratings compare only within a group of players that games connect; 0 is the largest
    sets_zero: bool  # whether it is one of the players whose mean rating is the group's 0


class Style(Struct, frozen=True, gc=False):
    """Means for one seat in one finished game, if it did not forfeit that seat."""

    points: float
    settlements: float
    cities: float
    roads: float
    cards_bought: float
    bank_trades: float
    offers: float
    player_trades: float
    discarded: float


class Forfeits(Struct, frozen=True, gc=False):
    """How often an outside program forfeited a seat for one cause."""

    cause: Cause
    count: int
    example: str


class Standing(Struct, frozen=True):
    """One player's results. A figure is None if it had no game that counts toward it."""

    player: int
    label: str
    games: int  # that it sat in, finished or not
    unfinished: int
    win_rate: Rate | None  # of games, however many seats it held
    par: float | None  # its share of the seats: its win rate among equals, if every game finishes
    rating: Rating | None  # also None if it met no other player
    style: Style | None
    decisions: int  # these three are totals over all the seats that it did not forfeit
    steps: int
    out_of_steps: int
    forfeits: tuple[Forfeits, ...] = ()
    depth: int | None = None  # None for a player that is not a bot


class HeadToHead(Struct, frozen=True, gc=False):
    """The games that both sat in and one of the two won, or led at the limit on turns. `player` is the lower index."""

    player: int
    rival: int
    win_rate: Rate  # of `player`
    par: float  # its share of the seats that the two held


class Summary(Struct, frozen=True):
    seats: int  # 0 if there were no games
    rotations: int
    games: int
    unfinished: int
    mean_turns: float | None  # of finished games
    players: tuple[Standing, ...]  # in the order of the labels
    head_to_head: tuple[HeadToHead, ...]
    seat_win_rates: tuple[Rate, ...]  # in turn order; empty if no game finished

    def ranked(self) -> list[Standing]:
        """The players, group by group and from the highest rating down. Unrated players come last."""
        rated = sorted((s.rating.group, -s.rating.value, s.player) for s in self.players if s.rating)
        return [self.players[player] for _, _, player in rated] + [s for s in self.players if not s.rating]
