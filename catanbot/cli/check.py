"""`catanbot check`."""

from dataclasses import asdict
from typing import Annotated

import typer
from msgspec import to_builtins

from catanbot.cli.arguments import AsJson
from catanbot.cli.bot_arguments import bots_from, print_warnings, summary_of
from catanbot.cli.output import REFUSED, print_error, print_json, print_out, print_table
from catanbot.formulas.compiling import CompiledBot, compile_bot
from catanbot.formulas.copies import copies_among, copies_note
from catanbot.formulas.folders import LeftOut
from catanbot.players.notices import warn_of
from catanbot.support.files import BadFile
from catanbot_compiler.cost.itemise import Cost, costs_by_part
from catanbot_runtime.wording import counted

_LONGEST_TEXT = 40  # so that a row fits 80 columns
_CAPTIONS = {"formula": "{}:", "let": "  let {}", "function": "  fn {}", "library": "  fn {} (library)", "walk": "  {}"}


def check(
    bots: Annotated[list[str], typer.Argument(metavar="BOT", help=".bot files, folders of them, or shipped bots.")],
    cost: Annotated[bool, typer.Option("--cost", help="List the steps by let, function and walk.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check bots, and show their refusals or their hash and steps."""
    accepted, refused, not_taken, texts = [], [], list[LeftOut](), {}
    for name, outcome in bots_from(bots, compile_bot, not_taken.extend):
        if isinstance(outcome, BadFile):
            refused.append(outcome.to_dict())
            if not as_json:
                print_error(outcome)
            continue
        texts[name] = name, outcome.text, outcome.depth
        if as_json:
            accepted.append(_findings(name, outcome, cost))
        else:
            _report(name, outcome, cost)
    copies = copies_among(texts.values())
    if as_json:
        print_json({"accepted": accepted, "refused": refused, "not_taken": to_builtins(not_taken), "copies": copies})
    else:
        warn_of([*not_taken, *map(copies_note, copies)])
    if refused:
        raise typer.Exit(REFUSED)


def _findings(name: str, compiled: CompiledBot, cost: bool) -> dict[str, object]:
    findings = summary_of(name, compiled)
    if cost:
        findings["parts"] = [asdict(part) for part in costs_by_part(compiled._analysis)]
    return findings


def _report(name: str, compiled: CompiledBot, cost: bool) -> None:
    print_warnings(name, compiled)
    print_out(f"{name}: ok, at most {counted(compiled.max_steps, 'step')}, hash {compiled.hash}")
    if cost:
        print_out("")
        rows: list[tuple[str, ...]] = []
        for part in costs_by_part(compiled._analysis):
            rows += [*map(_row, part.costs), ()]
        print_table(("where", "line", "times", "each", "steps", "own"), rows[:-1])


def _row(cost: Cost) -> tuple[str, ...]:
    text = cost.text if len(cost.text) <= _LONGEST_TEXT else f"{cost.text[: _LONGEST_TEXT - 3]}..."
    figures = (f"{figure:,}" for figure in (cost.times, cost.each, cost.steps, cost.own))
    return _CAPTIONS[cost.sort].format(text), str(cost.line or "-"), *figures
