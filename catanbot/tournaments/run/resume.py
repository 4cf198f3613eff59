"""Whether a stored run is the one that is being asked for, and if not, how it differs."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec.structs import asdict

from catanbot.support.files import BadFile
from catanbot.tournaments.entrants import Entrant
from catanbot.tournaments.store.reader import Reader
from catanbot.tournaments.store.rows import Header
from catanbot.tournaments.worker import engine_version

_MOST_DIFFERENCES_SHOWN = 5


def check_same_run(stored: Reader, header: Header, entrants: Sequence[Entrant]) -> None:
    if stored.header.kind != header.kind:
        raise another_run(stored, [f"it was made by {stored.header.kind}, not by {header.kind}"])
    theirs, ours = (engine_version(each.version, each.judgement) for each in (stored.header, header))
    if theirs != ours:  # before its players are read, since they may have settings that this version lacks
        advice = "Its games can still be read, but more need that version, or another file"
        raise BadFile(stored.path, f"it was played by {theirs}, and this is {ours}. {advice}")
    differences = list(_header_differences(stored.header, header))
    for index, entrant in enumerate(entrants[: stored.header.players]):
        differences += _player_differences(index, stored.entrant(index), entrant)
    if differences:
        raise another_run(stored, differences)


def check_same_player(stored: Reader, index: int, entrant: Entrant) -> None:
    if differences := list(_player_differences(index, stored.entrant(index), entrant)):
        raise another_run(stored, differences)


def another_run(stored: Reader, differences: Sequence[str]) -> BadFile:
    shown, hidden = differences[:_MOST_DIFFERENCES_SHOWN], len(differences) - _MOST_DIFFERENCES_SHOWN
    listed = "; ".join(shown) + (f"; and {hidden} more" if hidden > 0 else "")
    advice = "It is left as it is: repeat its command to resume, or choose another file"
    return BadFile(stored.path, f"it holds a different run: {listed}. {advice}")


def _header_differences(stored: Header, wanted: Header) -> Iterator[str]:
    before, now = _settings(stored), _settings(wanted)
    for name in before | now:
        if before.get(name) != now.get(name):
            yield f"{name} was {before.get(name, 'not set')}, and is now {now.get(name, 'not set')}"


def _settings(header: Header) -> dict[str, str]:
    """As JSON, which is how they were stored."""
    settings = {"seed": header.seed, "players": header.players, **asdict(header.rules), **header.settings}
    return {name: json.dumps(value, sort_keys=True) for name, value in settings.items()}


def _player_differences(index: int, stored: Entrant, wanted: Entrant) -> Iterator[str]:
    """A bot is its label, text and settings, so its file may have moved."""
    if stored.label != wanted.label:
        yield f"player {index + 1} was {stored.label}, and is now {wanted.label}"
    elif stored.spec.text != wanted.spec.text:
        yield f"the text of {wanted.label} has changed"
    elif stored.spec.name == wanted.spec.name and stored.spec.arguments != wanted.spec.arguments:
        before, now = (json.dumps(entrant.spec.arguments) for entrant in (stored, wanted))
        yield f"{wanted.label} was made with {before}, and is now made with {now}"
    elif stored.spec != (wanted.spec if wanted.spec.text is None else replace(wanted.spec, name=stored.spec.name)):
        yield f"{wanted.label} was {stored.spec.name}, and is now {wanted.spec.name}"
