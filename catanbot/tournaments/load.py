"""The results of a stored run, from its file alone. No bot is compiled, and no game is played."""

from pathlib import Path

from catanbot.support.files import BadFile
from catanbot.tournaments.compare import Comparison, stored_comparison
from catanbot.tournaments.results import Results, results_of
from catanbot.tournaments.store.reader import open_reader
from catanbot.tournaments.tuning.ablation import Ablation, ablation_of
from catanbot.tournaments.tuning.result import Tuning, tuning_of


def load_results(path: Path) -> Results | Comparison | Tuning | Ablation:
    """Gives what the command that made the file gave. The run may have been cut short, or may still be going."""
    with open_reader(path) as stored:
        header, players = stored.header, stored.all_players()
        rotations = stored.all_rotations()
        match header.kind:
            case "tournament":
                return results_of(header, players, rotations)
            case "compare":
                return stored_comparison(header, players, rotations)
            case "tune":
                return tuning_of(header, players, stored.generations(), rotations)
            case "terms":
                return ablation_of(header, players, rotations)
            case "league":
                raise BadFile(path, "it holds a league; `catanbot league show` gives its table")
        raise BadFile(path, f"it was made by {header.kind}, which this catanbot does not have; upgrade catanbot")


def load_tournament(path: Path) -> Results:
    if not isinstance(results := load_results(path), Results):
        kind = "compare" if isinstance(results, Comparison) else "terms" if isinstance(results, Ablation) else "tune"
        raise BadFile(path, f"it was made by {kind}, and is no tournament; `catanbot report` gives its results")
    return results
