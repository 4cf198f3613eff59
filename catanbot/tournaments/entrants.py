"""Turns the names, files, folders and bots that a user gives into checked players, each with a unique label."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from catanbot.formulas.compiling import CompiledBot
from catanbot.formulas.folders import Folder, LeftOut, read_folder
from catanbot.formulas.loading import BOT_SUFFIX
from catanbot.players.bot import Bot
from catanbot.players.notices import warn_about, warn_of
from catanbot.players.registry import is_player_name
from catanbot.players.spec import PlayerSpec, split_settings
from catanbot.support.files import BadFile, as_bad_file

MOST_ENTRANTS = 1000

PlayerArgument = str | os.PathLike[str] | Bot | CompiledBot


@dataclass(frozen=True, slots=True)
class Entrant:
    label: str
    spec: PlayerSpec


class Entries(NamedTuple):
    entrants: list[Entrant]
    left_out: tuple[LeftOut, ...]


def listed(players: Iterable[PlayerArgument] | PlayerArgument) -> list[PlayerArgument]:
    """One player may be given without a list."""
    return [players] if isinstance(players, str) or not isinstance(players, Iterable) else list(players)


def entrants_from(players: Iterable[PlayerArgument | PlayerSpec]) -> list[Entrant]:
    return entries_from(players).entrants


def entries_from(
    players: Iterable[PlayerArgument | PlayerSpec], skip_refused: bool = False, needs_first: bool = False
) -> Entries:
    """Checks every player before it raises, so that the user can correct all the mistakes at once.

    Raises a group of `BadFile` if any file is refused, and `ValueError` if only names or settings are wrong.
    `skip_refused` leaves out a refused file in place of that, unless it is named and not there, or is a first
    player that is needed.
    """
    specs, left_out = list[PlayerSpec](), list[LeftOut]()
    bad_files, mistakes = {}, {}
    arguments = [each if isinstance(each, PlayerSpec) else written_or_spec(each) for each in players]
    for argument in arguments:
        members: Sequence[str | PlayerSpec] = [argument]
        try:
            if isinstance(argument, str):
                members, not_taken = _members_of(argument)
                left_out += not_taken
        except BadFile as problem:
            bad_files[problem.path], members = problem, []
        if len(specs) + len(members) > MOST_ENTRANTS:
            raise ValueError(f"there are too many players: the most is {MOST_ENTRANTS:,}")
        for member in members:
            written = member if isinstance(member, str) else member.name
            try:
                specs.append(_measurable(PlayerSpec.parse(member) if isinstance(member, str) else member))
            except BadFile as problem:
                if skip_refused and (specs or not needs_first) and os.path.lexists(problem.path):
                    left_out.append(LeftOut.of(problem))
                else:
                    bad_files[written] = problem
            except ValueError as mistake:
                mistakes[written] = str(mistake)
    left_out = list(dict.fromkeys(left_out))
    warn_of(left_out)
    if bad_files:
        problems = [*bad_files.values(), *(BadFile(written, mistake) for written, mistake in mistakes.items())]
        raise ExceptionGroup("some players cannot be seated", problems)
    if mistakes:
        raise ValueError("; ".join(f"{written}: {mistake}" for written, mistake in mistakes.items()))
    warn_about(specs, [argument for argument in arguments if isinstance(argument, str)])
    return Entries(list(map(Entrant, _labels([spec.name for spec in specs]), specs)), tuple(left_out))


def written_or_spec(player: PlayerArgument) -> str | PlayerSpec:
    """A name or a path as the command line would have it, or the spec of a bot. Anything else raises `TypeError`."""
    if isinstance(player, str):
        return player
    if isinstance(player, os.PathLike):
        # `Path("./starter")` drops the dot that tells the file from the shipped player.
        path = os.fspath(player)
        return f"./{path}" if is_player_name(path) and Path(path).exists() else path
    if isinstance(player, CompiledBot):
        return PlayerSpec.of_bot(Bot(player))
    if type(player) is Bot:  # a subclass may choose in its own way, which a spec would lose
        return PlayerSpec.of_bot(player)
    advice = "players are made afresh for every game, so give a Python player by its name or as 'module:Class'"
    raise TypeError(f"a player is a name, a path, a Bot or a CompiledBot, not a {type(player).__name__}; {advice}")


def _members_of(argument: str) -> Folder:
    """A folder stands for the bots in it, each with the folder's settings."""
    with as_bad_file(argument):
        # A folder's own name may hold a colon, as a time of day does.
        source, settings = (argument, "") if Path(argument).is_dir() else split_settings(argument)
        if not source or is_player_name(source) or not Path(source).is_dir():
            return Folder([argument], [])
    bots, not_taken = read_folder(source)
    return Folder([f"{bot}:{settings}" if settings else bot for bot in bots], not_taken)


def _measurable(spec: PlayerSpec) -> PlayerSpec:
    if spec.think_longer:
        raise ValueError("think_longer is not allowed in measured games, where every bot has the same steps")
    if "deadline" in spec.arguments:
        raise ValueError("deadline is not allowed in measured games, whose moves must not depend on the clock")
    # A path may hold lone surrogates, which neither SQLite nor a report can.
    return replace(spec, name=spec.name.encode(errors="replace").decode())


def _labels(written: Sequence[str]) -> Iterator[str]:
    """A label is the bare name if that is unique, or else the path."""
    sharers = Counter(map(_bare_name, set(written)))
    return numbered([name if sharers[_bare_name(name)] > 1 else _bare_name(name) for name in written])


def numbered(names: Sequence[str]) -> Iterator[str]:
    """Those that are given twice get a number."""
    repeats, taken = Counter(names), set(names)
    for name in names:
        label, number = name, 0
        while repeats[name] > 1 and label in taken:
            number += 1
            label = f"{name} #{number}"
        taken.add(label)
        yield label


def _bare_name(written: str) -> str:
    source, settings = split_settings(written)
    path = Path(source)
    name = path.stem if path.suffix.lower() == BOT_SUFFIX else path.name
    return f"{name}:{settings}" if settings else name


def without_folders(label: str) -> str:
    """A label may be a path, or hold that of a formula for `mcts`."""
    return re.sub(r"(?is)^(mcts:.*formula\s*=)?.*[/\\]", r"\1", label)
