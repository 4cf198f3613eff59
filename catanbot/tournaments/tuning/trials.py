"""The games of a tuning's search: who sits at each table, and how much better one candidate of a pair played.

Two candidates that meet tell four times as much in a game as two that each meet a third player. But they could then
learn only to beat each other, so a third of the games are against the pool of opponents.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import fsum

from catanbot.stats.outcomes import GameOutcome, Rotation
from catanbot.tournaments.fixtures import Fixture, Generation
from catanbot.tournaments.schedule import Schedule, rotations_for
from catanbot_runtime.rng import derive_seed

_MEETINGS_PER_POOL_GAME = 2


class Trials:
    """The players are numbered: the original, then the pool, then the first and second candidate of each pair."""

    def __init__(self, players: int, sizes: Sequence[int], games: int, seed: int) -> None:
        self._players, self._games = players, games
        self._schedules = {
            size: Schedule(players, size, derive_seed(seed, "seats", size), field=True) for size in sizes
        }
        self._rotations: Counter[int] = Counter()
        self._work = Counter(dict.fromkeys(product(sizes, (True, False)), 0))  # in seats of games

    def fixtures(self, pairs: int) -> list[Fixture]:
        """The next generation's. Each table size gets about as much work."""
        fixtures: list[Fixture] = []
        waiting = range(self._players, self._players + 2 * pairs)
        while waiting:
            size, meets = min(self._work, key=self._work.__getitem__)
            seated = min(size // 2 * 2, len(waiting)) if meets else 2
            added = list(self._tables(size, waiting[:seated], meets=meets))
            self._work[size, meets] += len(added) * size * size * (1 if meets else _MEETINGS_PER_POOL_GAME)
            fixtures, waiting = fixtures + added, waiting[seated:]
        return fixtures

    def _tables(self, size: int, candidates: range, *, meets: bool) -> Iterator[Fixture]:
        """A pair that does not meet plays the same opponents, on the same board and dice."""
        for _ in range(rotations_for(self._games, size)):
            table = self._schedules[size].fixture(self._rotations[size])
            self._rotations[size] += 1
            pool = [player for player in table.players if player]
            for seated in [candidates] if meets else [[each] for each in candidates]:
                yield Fixture((*seated, *pool)[:size], table.seed)

    def tally(self, pairs: int, rotations: Sequence[Rotation], target: int) -> Generation:
        fitnesses, pool_games = [0] * 2 * pairs, []
        for game in (game for rotation in rotations for game in rotation.games):
            candidates = [place for place, seat in enumerate(game.seats) if seat.player >= self._players]
            for place in candidates:
                fitnesses[game.seats[place].player - self._players] += fitness(game, place, target)
            if len(candidates) == 1:
                pool_games.append((game.victor == game.seats[candidates[0]].player) - 1 / len(game.seats))
        leads: list[float] = [first - second for first, second in zip(fitnesses[::2], fitnesses[1::2], strict=True)]
        return Generation(sum(len(each.games) for each in rotations), leads, len(pool_games), fsum(pool_games))


def fitness(game: GameOutcome, seat: int, target: int) -> int:
    """The seat's lead in points over its best rival, plus half the target for a win; doubled, to stay whole.

    Points say more than wins do in a few games, and they still rank candidates that all win or all lose. In an
    unfinished game the best rival is given the target, or else the search would learn to stall the games that it loses.
    """
    points = [min(each.points, target) for each in game.seats]
    own = points.pop(seat)
    return 2 * (own - (target if game.winner is None else max(points))) + target * (
        game.victor == game.seats[seat].player
    )
