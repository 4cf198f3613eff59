"""A rotation before it is played (`Fixture`), and after (`Recorded`), and a tuning's `Generation` of them."""

from msgspec import Struct

from catanbot.stats.outcomes import Rotation


class Fixture(Struct, frozen=True):
    """`players` are indexes into the run's entrants, as seated in the first game. `seed` gives the board and dice."""

    players: tuple[int, ...]
    seed: int


class Generation(Struct, frozen=True):
    """What is kept of a generation of a tuning's search. With the seed, it gives the next one's candidates."""

    games: int
    results: list[float]  # the lead of each pair's first candidate, or the parameters after a round of the fit
    pool_games: int = 0  # those against the pool of opponents
    over_par: float = 0.0  # the candidates' wins in those, less what equals would win
    seconds: float = 0.0


class Recorded(Struct, frozen=True):
    """A rotation's results, with the seed and each game's packed answers, from which the games can be replayed."""

    rotation: Rotation
    seed: int
    answers: tuple[bytes, ...]

    @property
    def fixture(self) -> Fixture:
        return Fixture(tuple(seat.player for seat in self.rotation.games[0].seats), self.seed)
