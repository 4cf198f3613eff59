"""The results of a stored tournament from its file alone, whatever has become of its bots or of catanbot since."""

import os
from collections.abc import Sequence
from pathlib import Path

from catanbot.players.registry import is_player_name
from catanbot.support.files import BadFile, as_bad_file
from catanbot.tournaments.results import Results, results_of
from catanbot.tournaments.store.database import is_database
from catanbot.tournaments.store.reader import open_reader


def stored_results(players: Sequence[str | os.PathLike[str]], *, has_settings: bool) -> Results | None:
    """None unless a run's file stands alone in place of the players. It may still be being written."""
    if len(players) != 1 or is_player_name(os.fspath(players[0])):
        return None
    path = Path(players[0])
    with as_bad_file(path):
        if not is_database(path):
            return None
    if has_settings:
        raise ValueError(f"{path} is reported as it was played, so give no settings; to play on, repeat its command")
    with open_reader(path) as stored:
        if (kind := stored.header.kind) != "tournament":
            # Their games were chosen, or stopped, by looking at the results.
            raise BadFile(path, f"it was made by {kind}, for which a tournament's intervals would not hold")
        labels = [stored.label(player) for player in range(stored.players)]
        return results_of(stored.header, labels, (stored.rotation(index).rotation for index in range(stored.rotations)))
