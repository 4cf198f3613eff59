"""How commands print: results go to standard output, all else to standard error, and users' text is escaped."""

import io
import json
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from catanbot.players import notices
from catanbot.players.protocol import PlayerError
from catanbot.support.files import BadFile
from catanbot_compiler.diagnostics.excerpt import printable

REFUSED, INTERRUPTED = 1, 130  # exit statuses; wrong usage is 2

_UNLIMITED_WIDTH = 10_000


def print_out(*lines: str) -> None:
    print(*map(printable, lines), sep="\n", flush=True)


def print_json(result: object) -> None:
    """In ASCII, so that no terminal or pipe can damage it."""
    print(json.dumps(result), flush=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A column of names, and then columns of figures."""
    table = Table(box=None, pad_edge=False)
    for place, heading in enumerate(headings):
        table.add_column(heading, justify="right" if place else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    print_rich(table)


def print_rich(renderable: object) -> None:
    """Nothing is folded unless it goes to a terminal."""
    console = Console()
    if not console.is_terminal:
        console.width = _UNLIMITED_WIDTH
    console.print(renderable)


def print_status(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def print_error(problem: BadFile) -> None:
    print(problem, file=sys.stderr, flush=True)


def refuse(code: str, error: Exception, as_json: bool) -> NoReturn:
    """Ends the command on an error that is not about a file."""
    if as_json:
        print_json({"refused": [{"file": None, "code": code, "message": str(error)}]})
    else:
        print_status(f"catanbot: {error}")
    raise typer.Exit(REFUSED) from None


def progress_bar() -> Progress:
    """Shown on a terminal only, and gone when the work is done."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False)


@contextmanager
def bad_files_reported(as_json: bool) -> Iterator[None]:
    """Ends the command on a `BadFile`, or on a group of them."""
    try:
        yield
    except* BadFile as group:
        problems = [problem for problem in group.exceptions if isinstance(problem, BadFile)]
        if as_json:
            print_json({"refused": [problem.to_dict() for problem in problems]})
        else:
            for problem in problems:
                print_error(problem)
    else:
        return
    raise typer.Exit(REFUSED)


@contextmanager
def bad_players_reported(as_json: bool) -> Iterator[None]:
    """Ends the command when a Python player fails in a game."""
    try:
        yield
    except PlayerError as error:
        refuse("bad_player", error, as_json)


@contextmanager
def notices_shown() -> Iterator[None]:
    """Prints the warnings about players on standard error, even if a Python player sets up logging of its own."""
    log, handler = logging.getLogger(notices.__name__), logging.StreamHandler()
    log.addHandler(handler)
    log.setLevel(logging.WARNING)
    log.propagate = False
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.propagate = True


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Escapes what the terminal cannot encode, and turns a failed write into a message."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except OSError as error:
        print_status(f"catanbot: {error.strerror or error}")
        # Python flushes standard output once more on its way out, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(REFUSED)
