"""A rotation that is yet to be played, and one that has been."""

from msgspec import Struct

from catanbot.stats.outcomes import Rotation
from catanbot_runtime.game.game import Game
from catanbot_runtime.model.geometry import MIN_SEATS
from catanbot_runtime.model.ruleset import check_settings
from catanbot_runtime.model.turn_state import DEFAULT_MAX_OFFERS, DEFAULT_MAX_TURNS, DEFAULT_TARGET


class Rules(Struct, frozen=True):
    """The table settings that every game of a run shares."""

    target: int = DEFAULT_TARGET
    max_offers: int = DEFAULT_MAX_OFFERS
    max_turns: int = DEFAULT_MAX_TURNS

    def __post_init__(self) -> None:
        check_settings(MIN_SEATS, self.target, self.max_offers, self.max_turns)

    def game(self, seats: int, seed: int) -> Game:
        return Game(seats, seed, target=self.target, max_offers=self.max_offers, max_turns=self.max_turns)


class Fixture(Struct, frozen=True):
    """`players` are indexes into the run's entrants, as seated in the first game. `seed` gives the board and dice."""

    players: tuple[int, ...]
    seed: int


class Recorded(Struct, frozen=True):
    """A rotation with what it takes to replay it: its seed, and each game's packed answers."""

    rotation: Rotation
    seed: int
    answers: tuple[bytes, ...]

    @property
    def fixture(self) -> Fixture:
        return Fixture(tuple(seat.player for seat in self.rotation.games[0].seats), self.seed)
