"""Which players meet in each rotation of a tournament, and on what seed."""

from dataclasses import dataclass
from functools import lru_cache

from catanbot.tournaments.design import Table, groups, seatings
from catanbot.tournaments.fixtures import Fixture
from catanbot_runtime.rng import Shuffler, derive_seed

DEFAULT_GAMES = 240  # whole rotations for any number of seats


@dataclass(frozen=True, slots=True)
class Schedule:
    """An endless schedule: a balanced design that repeats, with the players shuffled among its places each time.

    A fixture depends on these fields and its index alone, so a longer tournament begins as a shorter one does. With
    `field`, player 0 has one seat at every table and the rest share the others.
    """

    players: int
    seats: int
    seed: int
    field: bool = False

    def fixture(self, index: int) -> Fixture:
        fixed = int(self.field)
        design = _design(self.players, self.seats, fixed)
        cycle, place = divmod(index, len(design))
        assignment = _assignment(self.players, fixed, derive_seed(self.seed, "cycle", cycle))
        return Fixture(tuple(assignment[number] for number in design[place]), derive_seed(self.seed, "rotation", index))


def rotations_for(games: int, seats: int) -> int:
    """Games are rounded up, since only a whole rotation is fair."""
    return -(-games // seats)


@lru_cache(maxsize=4)
def _design(players: int, seats: int, fixed: int) -> list[Table]:
    """The first `fixed` players have one seat at every table. If the rest are too few, each takes several seats."""
    sharers = range(fixed, players)
    seats_each, spare_seats = divmod(seats - fixed, len(sharers))
    regulars = (*range(fixed), *tuple(sharers) * seats_each)
    return seatings(
        [(*regulars, *(sharers[guest] for guest in guests)) for guests in groups(len(sharers), spare_seats)]
    )


@lru_cache(maxsize=4)
def _assignment(players: int, fixed: int, seed: int) -> Table:
    """The player in each of the design's places."""
    return *range(fixed), *Shuffler(seed, "places").shuffled(range(fixed, players))
