"""Builds a `Summary` in one pass over the rotations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from operator import add, attrgetter

from catanbot.players.agents.forfeit import Cause, Forfeit
from catanbot.stats.intervals import RateTally
from catanbot.stats.outcomes import GameOutcome, Rotation
from catanbot.stats.summary import Forfeits, HeadToHead, Rating, Standing, Style, Summary

_style_of = attrgetter(*Style.__struct_fields__)


def summarise(labels: Sequence[str], rotations: Iterable[Rotation], depths: Sequence[int | None] = ()) -> Summary:
    """Gives the same numbers for any order of the rotations, and keeps only a few bytes of each game in memory."""
    tally = _Tally(labels)
    for rotation in rotations:
        tally.add(rotation)
    return tally.summary(depths or [None] * len(labels))


@dataclass(slots=True)
class _PlayerTally:
    wins: RateTally = field(default_factory=RateTally)
    style: list[int] = field(default_factory=lambda: [0] * len(Style.__struct_fields__))
    unfinished: int = 0
    seats_held: int = 0  # over all its games
    seats_styled: int = 0  # in the games that `style` adds up
    decisions: int = 0
    steps: int = 0
    out_of_steps: int = 0
    forfeits: dict[Cause, Forfeits] = field(default_factory=dict)

    def add_forfeit(self, forfeit: Forfeit) -> None:
        so_far = self.forfeits.get(forfeit.cause, Forfeits(forfeit.cause, 0, forfeit.detail))
        example = min(so_far.example, forfeit.detail)  # the same in any order of play
        self.forfeits[forfeit.cause] = Forfeits(forfeit.cause, so_far.count + 1, example)

    def standing(self, player: int, label: str, depth: int | None, seats: int, rating: Rating | None) -> Standing:
        return Standing(
            player=player,
            label=label,
            games=self.wins.games,
            unfinished=self.unfinished,
            win_rate=self.wins.rate(),
            par=self.seats_held / (seats * self.wins.games) if self.wins.games else None,
            rating=rating,
            style=Style(*(total / self.seats_styled for total in self.style)) if self.seats_styled else None,
            decisions=self.decisions,
            steps=self.steps,
            out_of_steps=self.out_of_steps,
            forfeits=tuple(self.forfeits[cause] for cause in sorted(self.forfeits)),
            depth=depth,
        )


@dataclass(slots=True)
class _PairTally:
    wins: RateTally = field(default_factory=RateTally)
    own_seats: int = 0
    both_seats: int = 0


class _Tally:
    def __init__(self, labels: Sequence[str]) -> None:
        # NumPy and SciPy take most of a second to load, which those who only name a `Summary` should not pay.
        from catanbot.stats.ratings import RatingTally

        self._labels = labels
        self._players = [_PlayerTally() for _ in labels]
        self._pairs: defaultdict[tuple[int, int], _PairTally] = defaultdict(_PairTally)
        self._seats: list[RateTally] = []
        self._ratings = RatingTally(len(labels))
        self._rotations = self._games = self._unfinished = self._finished = self._turns = 0

    def add(self, rotation: Rotation) -> None:
        table, games = self._table_of(rotation), rotation.games
        held, unfinished = Counter(table), sum(game.winner is None for game in games)
        self._rotations += 1
        self._games += len(games)
        self._unfinished += unfinished
        victors = Counter(game.victor for game in games)
        # Leaving unfinished games out would rate a bot that stalls whenever it is losing as one that never loses.
        leads = Counter(leader for game in games if (leader := game.leader) is not None)
        self._ratings.add(table, leads)
        for game in games:
            self._add_play(game)
        winning_seats = [game.winner for game in games]
        for seat, seat_tally in enumerate(self._seats):
            seat_tally.add(winning_seats.count(seat), len(games))
        for player, seats in held.items():
            tally = self._players[player]
            tally.wins.add(victors[player], len(games))
            tally.unfinished += unfinished
            tally.seats_held += seats * len(games)
        for player, rival in combinations(held, 2):
            pair = self._pairs[player, rival]
            pair.wins.add(leads[player], leads[player] + leads[rival])
            pair.own_seats += held[player] * leads.total()
            pair.both_seats += (held[player] + held[rival]) * leads.total()

    def _table_of(self, rotation: Rotation) -> list[int]:
        """Its players in ascending order, once for each seat."""
        tables = [sorted(seat.player for seat in game.seats) for game in rotation.games]
        if not tables or any(table != tables[0] for table in tables):
            raise ValueError(f"rotation {rotation.index} is not the games of one table")
        table = tables[0]
        if table[0] < 0 or table[-1] >= len(self._labels):
            raise ValueError(f"rotation {rotation.index} seats a player that has no label")
        self._seats = self._seats or [RateTally() for _ in table]
        if len(table) != len(self._seats):
            raise ValueError(f"rotation {rotation.index} has {len(table)} seats, and others have {len(self._seats)}")
        return table

    def _add_play(self, game: GameOutcome) -> None:
        if is_finished := game.winner is not None:
            self._finished += 1
            self._turns += game.turns
        forfeits = {forfeit.seat: forfeit for forfeit in game.forfeits}
        for seat, outcome in enumerate(game.seats):
            tally = self._players[outcome.player]
            if seat in forfeits:  # its figures are partly those of `house`
                tally.add_forfeit(forfeits[seat])
                continue
            tally.decisions += outcome.decisions
            tally.steps += outcome.steps
            tally.out_of_steps += outcome.out_of_steps
            if is_finished:
                tally.seats_styled += 1
                tally.style = list(map(add, tally.style, _style_of(outcome)))

    def summary(self, depths: Sequence[int | None]) -> Summary:
        ratings, seats = self._ratings.ratings(), len(self._seats)
        return Summary(
            seats=seats,
            rotations=self._rotations,
            games=self._games,
            unfinished=self._unfinished,
            mean_turns=self._turns / self._finished if self._finished else None,
            players=tuple(
                tally.standing(player, self._labels[player], depths[player], seats, ratings.get(player))
                for player, tally in enumerate(self._players)
            ),
            head_to_head=tuple(
                HeadToHead(player, rival, rate, pair.own_seats / pair.both_seats)
                for (player, rival), pair in sorted(self._pairs.items())
                if (rate := pair.wins.rate())
            ),
            seat_win_rates=tuple(rate for seat in self._seats if self._finished and (rate := seat.rate())),
        )
