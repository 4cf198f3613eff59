"""`games.db:top=4` as a player: the best entrants of a stored tournament."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from catanbot.players.settings import parse_settings
from catanbot.players.spec import PlayerSpec, split_settings
from catanbot.support.files import as_bad_file, is_database
from catanbot.tournaments.entrants import PlayerArgument
from catanbot.tournaments.load import load_tournament
from catanbot.tournaments.store.reader import open_reader
from catanbot_runtime.arguments import checked_count


def with_finalists(players: Iterable[PlayerArgument]) -> Iterator[PlayerArgument | PlayerSpec]:
    """Each plays with the text and settings that the file holds."""
    for player in players:
        source, settings = split_settings(os.fspath(player)) if isinstance(player, str | os.PathLike) else ("", "")
        with as_bad_file(source):
            is_stored = bool(settings) and is_database(Path(source))
        yield from _best_of(Path(source), settings) if is_stored else [player]


def _best_of(path: Path, written: str) -> list[PlayerSpec]:
    if (settings := parse_settings(written)).keys() != {"top"}:
        raise ValueError(f"a tournament's file takes one setting, as in {path}:top=4")
    results = load_tournament(path)
    ranked = [standing for standing in results.summary.ranked() if standing.rating and not standing.rating.group]
    top = checked_count(f"top, of the players that {path} has ranked together,", settings["top"], 1, len(ranked))
    if results.cut_short:
        raise ValueError(f"{path} has no finalists yet. {results.cut_short}")
    with open_reader(path) as stored, as_bad_file(path):
        specs = [stored.player(standing.player).spec() for standing in ranked[:top]]
        for spec in specs:
            spec.build(0)  # today's language may refuse a stored bot
    return specs
