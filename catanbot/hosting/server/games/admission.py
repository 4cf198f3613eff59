"""Checks a request for a new table, and builds the table's setup."""

import time
from typing import NamedTuple, cast

from msgspec import UNSET
from msgspec.structs import replace

from catanbot.hosting.server.config import Config
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.policies import PolicyCatalogue
from catanbot.hosting.server.schemas import BotSeat, NewGame, OpenSeat, PolicySeat, Seat
from catanbot.hosting.server.setup import Setup
from catanbot.hosting.server.tokens import digest_of, new_token
from catanbot.hosting.server.uploads import DAMAGED, NOW_REFUSED, Uploads
from catanbot.support.files import BadFile
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_runtime.game.rule_options import DEFAULT_OPTIONS, RuleOptions, ruleset_for
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.rng import secret_seed

MAX_OPEN_SEATS_WITH_THINK_LONGER = 1  # a person may choose to wait, but may not make others wait


class Secrets(NamedTuple):
    """What the opener is given, by seat."""

    tokens: list[str | None]
    invitations: list[str | None]


async def admit(
    asked: NewGame, client: str, config: Config, catalogue: PolicyCatalogue, uploads: Uploads
) -> tuple[Setup, Secrets]:
    places = range(len(asked.seats))
    open_seats = [place for place in places if isinstance(asked.seats[place], OpenSeat)]
    tokens = [new_token() if place in open_seats[:1] else None for place in places]
    invitations = [new_token() if place in open_seats[1:] else None for place in places]
    if asked.seed is not None and open_seats and not config.allow_seeds:
        raise ApiError("seed_refused", "a seed foretells the dice, so a table with an open seat takes a secret one")
    seats, rules = [], _rules_of(asked)
    for place, seat in enumerate(asked.seats):
        try:
            seats.append(await _checked(seat, client, len(places), len(open_seats), catalogue, uploads))
        except BotError:
            raise ApiError("bot_refused", f"seats[{place}]: {NOW_REFUSED}") from None
        except ValueError as error:
            raise ApiError("bad_table", f"seats[{place}]: {error}") from None
    setup = Setup(
        seats=seats,
        token_digests=[token and digest_of(token) for token in tokens],
        invitation_digests=[invitation and digest_of(invitation) for invitation in invitations],
        seed=str(secret_seed() if asked.seed is None else int(asked.seed)),
        seed_chosen=asked.seed is not None,
        rules=rules,
        seat_timeout=asked.seat_timeout or config.seat_timeout,
        beat=max(asked.beat, config.beat) if open_seats else asked.beat,
        opened_at=time.time(),
    )
    return setup, Secrets(tokens, invitations)


def _rules_of(asked: NewGame) -> Ruleset:
    given = {name: value for name in DEFAULT_OPTIONS if (value := getattr(asked, name)) is not UNSET}
    try:
        return ruleset_for(len(asked.seats), cast(RuleOptions, given))
    except ValueError as error:
        raise ApiError("bad_table", str(error)) from None


async def _checked(
    seat: Seat, client: str, table_size: int, open_seats: int, catalogue: PolicyCatalogue, uploads: Uploads
) -> Seat:
    """The seat with its defaults filled in, so that the stored setup says how it really plays."""
    thinks_longer = False
    if isinstance(seat, BotSeat):
        try:
            _, own_depth = await uploads.load(seat.hash, client)
        except KeyError:
            raise ValueError("there is no bot with that hash; upload it first") from None
        except BadFile:
            raise ValueError(DAMAGED) from None
        uploads.store._mark_used(seat.hash)
        seat, thinks_longer = replace(seat, depth=seat.depth or own_depth), seat.think_longer
    elif isinstance(seat, PolicySeat):
        entry = catalogue.find(seat.name)
        if table_size not in entry.seats:
            raise ValueError(f"{entry.name} plays at tables of {', '.join(map(str, entry.seats))} seats")
        seat = replace(seat, name=entry.name, guard=seat.guard or bool(entry.defaults.get("guard")))
        thinks_longer = bool(entry.defaults.get("think_longer"))
    if thinks_longer and open_seats > MAX_OPEN_SEATS_WITH_THINK_LONGER:
        raise ValueError("think_longer is refused at a table with two or more open seats")
    return seat
