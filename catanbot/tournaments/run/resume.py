"""Checks that a stored run is the one that a command asks for, and says how it differs if it is not."""

import json
from collections.abc import Iterator, Sequence

from msgspec.structs import asdict, replace

from catanbot.players.registry import is_shipped
from catanbot.players.spec import split_settings
from catanbot.support.files import BadFile
from catanbot.tournaments.store.reader import Reader
from catanbot.tournaments.store.rows import Header, StoredPlayer
from catanbot_runtime.game.view import View
from catanbot_runtime.model.ruleset import DEFAULT_RULES

_MOST_DIFFERENCES_SHOWN = 5


def check_same_run(stored: Reader, header: Header, players: Sequence[StoredPlayer]) -> None:
    if stored.header.kind != header.kind:
        raise another_run(stored, [f"it was made by {stored.header.kind}, not by {header.kind}"])
    differences = list(_header_differences(stored.header, header))
    for index, player in enumerate(players[: stored.header.players]):
        before = stored.player(index)
        # Shipped players and a bot's defaults change with the judgement. The run then takes no more games, so nothing
        # can be mixed up.
        is_same_bot = player.hash is not None and (before.label, before.hash) == (player.label, player.hash)
        is_same_name = before.name == player.name and is_shipped(split_settings(player.name)[0])
        if stored.header.judgement == header.judgement or not (is_same_bot or is_same_name):
            differences += _player_differences(index, before, player)
    if differences:
        raise another_run(stored, differences)


def check_same_player(stored: Reader, index: int, player: StoredPlayer) -> None:
    if differences := list(_player_differences(index, stored.player(index), player)):
        raise another_run(stored, differences)


def check_extendable(stored: Reader, judgement: int) -> None:
    if stored.header.judgement != judgement:
        versions = f"judgement version {stored.header.judgement}, and this catanbot has version {judgement}"
        advice = "`catanbot report` gives its results; for more games, choose another file"
        raise BadFile(stored.path, f"it cannot be extended: its bots chose their moves by {versions}. {advice}")


def another_run(stored: Reader, differences: Sequence[str]) -> BadFile:
    shown, hidden = differences[:_MOST_DIFFERENCES_SHOWN], len(differences) - _MOST_DIFFERENCES_SHOWN
    listed = "; ".join(shown) + (f"; and {hidden} more" if hidden > 0 else "")
    advice = "It is left as it is: repeat its command to resume, read it with `catanbot report`, or choose another file"
    return BadFile(stored.path, f"it holds a different run: {listed}. {advice}")


def _header_differences(stored: Header, wanted: Header) -> Iterator[str]:
    if _position(stored) != _position(wanted):
        if stored.start is None:
            yield "its games start from the opening, not from a position"
        else:
            yield f"its games start from {'a' if wanted.start is None else 'another'} position"
    before, now = _settings(stored), _settings(wanted)
    for name in before | now:
        if before.get(name) != now.get(name):
            yield f"{name} was {before.get(name, 'not set')}, and is now {now.get(name, 'not set')}"


def _position(header: Header) -> View | None:
    """Without its rules, whose differences are named one by one."""
    start = header.start
    return None if start is None else replace(start, position=replace(start.position, rules=DEFAULT_RULES))


def _settings(header: Header) -> dict[str, str]:
    """Each as JSON text, so that a tuple equals the list that it was stored as."""
    settings = {"seed": header.seed, "players": header.players, **asdict(header.rules), **header.settings}
    return {name: json.dumps(value, sort_keys=True) for name, value in settings.items() if value is not None}


def _player_differences(index: int, stored: StoredPlayer, wanted: StoredPlayer) -> Iterator[str]:
    """The name is not compared, so a bot's file may move. Format 1 has no fingerprint for a user's own code."""
    if stored.label != wanted.label:
        yield f"player {index + 1} was {stored.label}, and is now {wanted.label}"
    elif stored.hash != wanted.hash:
        yield f"the text of {wanted.label} has changed"
    elif stored.settings != wanted.settings:
        yield f"{wanted.label} was made with {json.dumps(stored.settings)}, and now with {json.dumps(wanted.settings)}"
    elif stored.fingerprint not in (None, wanted.fingerprint):
        advice = f' (if its moves have not, give its class `fingerprint = "{stored.fingerprint}"`)'
        yield f"the code of {wanted.label} has changed{'' if is_shipped(split_settings(wanted.name)[0]) else advice}"
