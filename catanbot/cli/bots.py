"""`catanbot bots`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from catanbot.cli.arguments import AsJson, wrong_usage
from catanbot.cli.output import print_json, print_out
from catanbot.players import registry
from catanbot.players.entry import Entry
from catanbot.players.settings import write_settings


def bots(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="Show these alone, with the command for each claim.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the registered players, with their cost and measured strength."""
    with wrong_usage("NAME"):
        entries = [registry.find(name) for name in names or registry.bots()]
    if as_json:
        print_json({"bots": [entry.to_dict() for entry in entries]})
        return
    paragraphs = [line for entry in entries for line in ("", *_lines_of(entry, with_commands=bool(names)))]
    print_out(*paragraphs[1:])


def _lines_of(entry: Entry, *, with_commands: bool) -> Iterator[str]:
    facts = [entry.tier, f"{min(entry.seats)} to {max(entry.seats)} seats", *(f"level {n}" for n in entry.levels)]
    if entry.defaults:
        facts.append(write_settings(entry.defaults))
    if entry.cost is not None:
        facts.append(f"{entry.cost.mean_ms:g} ms a decision")
    yield f"{entry.name}: {', '.join(facts)}"
    yield f"  {entry.description}"
    for claim in entry.claims:
        rivals = claim.opponent if claim.seats == 2 else f"{claim.seats - 1} x {claim.opponent}"
        interval = f"{claim.low:.1%} to {claim.high:.1%}"
        settings = claim.player.partition(":")[2]
        wins = f"with {settings}, wins" if settings else "wins"
        yield f"  {wins} {claim.win_rate:.1%} ({interval}) of {claim.games:,} games against {rivals}"
        if with_commands:
            yield f"    {claim.command}"
