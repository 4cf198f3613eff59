"""The `catanbot` command. Each subcommand is a module with one function, listed here."""

from importlib import metadata
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from catanbot.cli import (
    agent,
    arena,
    bots,
    check,
    compare,
    compile_,
    eval_,
    export,
    games,
    ladder,
    league,
    play,
    replay,
    report,
    review,
    serve,
    show,
    terms,
    tournament,
    tune,
    warm,
    why,
    workshop,
)
from catanbot.cli.output import guarded_streams, notices_shown, print_out

# By who needs them.
_GROUPS = {
    "To write a bot": ("workshop", "check", "play", "why", "eval", "bots"),
    "To measure and improve it": ("compare", "tournament", "tune", "terms", "report"),
    "To study a game or a position": ("review", "replay", "show"),
    "To run a contest or a game site": ("league", "games", "serve", "agent", "compile", "warm"),
    "For research": ("export", "arena", "ladder"),
}


class _GroupedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Typer groups commands only in its Rich help, which is slow to load and draws boxes."""
        for heading, names in _GROUPS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:10}", self.commands[name].get_short_help_str(200)) for name in names])


app = typer.Typer(
    cls=_GroupedCommands,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("check")(check.check)
app.command("compile")(compile_.show_python)
app.command("eval")(eval_.evaluate)
app.command("play")(play.play)
app.command("replay")(replay.replay)
app.command("why")(why.why)
app.command("review")(review.review)
app.command("show")(show.show)
app.command("agent")(agent.agent)
app.command("bots")(bots.bots)
app.command("ladder")(ladder.ladder)
app.command("tournament")(tournament.tournament)
app.command("compare")(compare.compare)
app.command("tune")(tune.tune)
app.command("terms")(terms.terms)
app.command("report")(report.report)
app.command("games")(games.games)
app.command("export")(export.export)
app.add_typer(league.app, name="league")
app.command("warm")(warm.warm)
app.command("serve")(serve.serve)
app.command("workshop")(workshop.workshop)
app.command("arena")(arena.arena)


def _show_version(asked: bool) -> None:
    if asked:
        print_out(f"catanbot {metadata.version('catanbot')}")
        raise typer.Exit


@app.callback()
def _catanbot(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Write a Catan bot as a formula, compile it, and play games with it."""
    context.with_resource(notices_shown())


def main() -> None:
    with guarded_streams():
        app(prog_name="catanbot")
