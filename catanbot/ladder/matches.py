"""Plays the ladder's matches as tournaments, each kept in a file of its own so that it is played only once."""

import json
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from catanbot.engines.choice import Engine
from catanbot.ladder.costs import cost_of, machine
from catanbot.ladder.schedule import SEED, Pairing
from catanbot.players.shipped.claims import Claim, Measurements
from catanbot.players.shipped.entries import shipped_entries
from catanbot.players.spec import PlayerSpec
from catanbot.tournaments.progress import ProgressCallback, ignore_progress
from catanbot.tournaments.tournament import tournament
from catanbot_runtime.model.ruleset import DEFAULT_RULES
from catanbot_runtime.search import JUDGEMENT_VERSION

_DECIMALS = 4
_RULES_IN_A_CLAIM = ("target", "max_offers", "max_turns")


def play_match(
    match: Pairing,
    store: Path,
    workers: int | None = None,
    progress: ProgressCallback = ignore_progress,
    engine: Engine = "native",
) -> Claim:
    results = tournament(
        [match.player, match.opponent],
        games=match.games,
        seats=match.seats,
        field=True,
        seed=SEED,
        out=store / _file_name(match),
        workers=workers,
        engine=engine,
        progress=progress,
    )
    rate = results.summary.players[0].win_rate
    assert rate is not None  # the player sits in every game
    win_rate, low, high = (round(share, _DECIMALS) for share in (rate.value, rate.low, rate.high))
    return Claim(
        player=match.player,
        opponent=match.opponent,
        seats=match.seats,
        games=rate.games,
        wins=rate.wins,
        win_rate=win_rate,
        low=low,
        high=high,
        settings={name: getattr(DEFAULT_RULES, name) for name in _RULES_IN_A_CLAIM},
        command=match.command,
        judgement=JUDGEMENT_VERSION,
    )


def with_costs(claims: Sequence[Claim]) -> Measurements:
    """All that the claims file holds."""
    names = [entry.name for entry in shipped_entries()]
    return Measurements(
        judgement=JUDGEMENT_VERSION,
        machine=machine(),
        fingerprints={name: fingerprint(name) for name in names},
        costs={name: cost_of(name) for name in names},
        claims=tuple(claims),
    )


def fingerprint(written: str) -> str:
    """Changes whenever the player's moves may have, so that no claim outlives the player that it was measured on."""
    spec = PlayerSpec.parse(written)
    return sha256(json.dumps([spec.text, spec.fingerprint, spec.settings], sort_keys=True).encode()).hexdigest()[:16]


def _file_name(match: Pairing) -> str:
    """A match is played again only if one of its own players has changed, or the judgement has."""
    sides = (f"{side.partition(':')[0]}-{fingerprint(side)[:8]}" for side in (match.player, match.opponent))
    return f"{'-'.join(sides)}-{match.seats}-seats-judgement-{JUDGEMENT_VERSION}.sqlite"
