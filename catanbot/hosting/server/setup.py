"""What is fixed when a table opens, and who has joined it. Together with the moves, it determines the whole game."""

from msgspec import Struct, field

from catanbot.hosting.server.schemas import BotSeat, OpenSeat, Seat
from catanbot_runtime.game.game import Game, new_game
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.rng import derive_seed


class Setup(Struct, frozen=True, kw_only=True):
    seats: list[Seat]
    token_digests: list[str | None]  # by seat; an invited seat has none until it joins
    invitation_digests: list[str | None] = field(
        default_factory=list
    )  # by seat; a table from before there were invitations has none
    seed: str  # in decimal
    seed_chosen: bool
    rules: Ruleset
    seat_timeout: float | None
    beat: float
    opened_at: float  # Unix time

    def is_open(self, seat: int) -> bool:
        return isinstance(self.seats[seat], OpenSeat)

    def invited_seats(self) -> list[int]:
        """Those whose invitations are still unused."""
        return [seat for seat, digest in enumerate(self.invitation_digests) if digest and not self.token_digests[seat]]

    def player_seed(self, seat: int) -> int:
        """Derived from the game's seed, which a player must not have, since it determines the dice."""
        return derive_seed(int(self.seed), "player", seat)

    def player_names(self) -> list[str]:
        return [seat.label or _name_of(seat) for seat in self.seats]

    def new_game(self) -> Game:
        return new_game(self.rules, int(self.seed))

    def __repr__(self) -> str:
        return f"<Setup for {len(self.seats)} seats>"  # so that the seed reaches no log


def _name_of(seat: Seat) -> str:
    if isinstance(seat, BotSeat):
        return f"{seat.hash}:depth={seat.depth}" + ",think_longer=true" * seat.think_longer + ",guard=true" * seat.guard
    return "open" if isinstance(seat, OpenSeat) else str(seat.name) + ":guard=true" * seat.guard
