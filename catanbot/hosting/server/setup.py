"""What is fixed when a table opens, and who has joined it. Together with the moves, it determines the whole game."""

from msgspec import Struct, field

from catanbot.hosting.server.schemas import BotSeat, OpenSeat, Seat
from catanbot.players.registry import is_player_name
from catanbot.players.seating import seating_of, seating_of_spec
from catanbot.players.spec import PlayerSpec
from catanbot_runtime.formats.record import Seating
from catanbot_runtime.game.game import Game, new_game
from catanbot_runtime.game.view import View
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
    start: str | None = None  # the JSON of a view at ply 0, for a game that is dealt from it

    def is_open(self, seat: int) -> bool:
        return isinstance(self.seats[seat], OpenSeat)

    def invited_seats(self) -> list[int]:
        """Those whose invitations are still unused."""
        return [seat for seat, digest in enumerate(self.invitation_digests) if digest and not self.token_digests[seat]]

    def player_seed(self, seat: int) -> int:
        """Derived from the game's seed, which a player must not have, since it determines the dice."""
        return derive_seed(int(self.seed), "player", seat)

    def player_names(self) -> list[str]:
        return list(map(name_of, self.seats))

    def new_game(self) -> Game:
        return new_game(self.rules, int(self.seed), None if self.start is None else View.from_json(self.start))

    def seating(self, seat: int) -> Seating | None:
        """For the record. It holds the seat's seed, so it is a secret while people play."""
        seated, seed = self.seats[seat], self.player_seed(seat)
        if isinstance(seated, BotSeat):
            settings = {"depth": seated.depth or 1, "think_longer": seated.think_longer, "guard": seated.guard}
            return seating_of("", seated.hash, settings, seed)
        if isinstance(seated, OpenSeat):
            return None
        if not is_player_name(name := str(seated.name)):  # an agent, or a player that is no longer installed
            return Seating(name, None, "guard=true" * seated.guard, str(seed))
        return seating_of_spec(PlayerSpec.registered(name, **{"guard": True} if seated.guard else {}), seed)

    def __repr__(self) -> str:
        return f"<Setup for {len(self.seats)} seats>"  # so that the seed reaches no log


def name_of(seat: Seat) -> str:
    if seat.label:
        return seat.label
    if isinstance(seat, BotSeat):
        return f"{seat.hash}:depth={seat.depth}" + ",think_longer=true" * seat.think_longer + ",guard=true" * seat.guard
    return "open" if isinstance(seat, OpenSeat) else str(seat.name) + ":guard=true" * seat.guard
