"""`catanbot report`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from catanbot.cli.arguments import AsJson
from catanbot.cli.compare import show_comparison
from catanbot.cli.output import bad_files_reported, print_json, print_rich
from catanbot.cli.run_options import show_seed
from catanbot.cli.terms import show_ablation
from catanbot.cli.tune import show_tuning
from catanbot.tournaments.tuning.result import Tuning


def report(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What --out stored.")], as_json: AsJson = False
) -> None:
    """Show the results of a stored tournament, comparison, tuning or test of terms."""
    from catanbot.tournaments.compare import Comparison
    from catanbot.tournaments.load import load_results
    from catanbot.tournaments.tuning.ablation import Ablation

    with bad_files_reported(as_json):
        results = load_results(file)
    show_seed(results.seed, as_json)
    if as_json:  # `tune` also names the file that it wrote the bot to
        print_json(json.loads(results.to_json()) | ({"file": None} if isinstance(results, Tuning) else {}))
    elif isinstance(results, Comparison):
        show_comparison(results)
    elif isinstance(results, Tuning):
        show_tuning(results)
    elif isinstance(results, Ablation):
        show_ablation(results)
    else:
        print_rich(results)
