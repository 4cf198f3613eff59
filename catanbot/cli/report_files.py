"""Reports on disk. Unlike a record, one may replace an older file, so that a command can be repeated or resumed."""

import secrets
from collections.abc import Iterable
from pathlib import Path

import typer

from catanbot.files import BadFile, blamed_on, check_writable, write_new
from catanbot.players.registry import BOT_SUFFIX
from catanbot.tournaments.store.database import is_database


def check_report_files(reports: Iterable[Path | None], out: Path | None) -> None:
    """Fail before the games are played, and never let a slip of the hand replace a bot or stored games."""
    taken = set()
    for path in filter(None, reports):
        with blamed_on(path):
            place = path.resolve()
            if place in taken or (out is not None and place == out.resolve()):
                raise typer.BadParameter("the games and each report need a file of their own")
            taken.add(place)
            if not place.exists():
                check_writable(path)
            elif not place.is_file() or place.suffix.lower() == BOT_SUFFIX or is_database(place):
                raise BadFile(path, "it is not a report, so it is not replaced by one; choose another name")
            else:
                check_writable(_draft_for(place))


def write_report(path: Path, contents: str | bytes) -> None:
    """The older file stays until the new one is whole."""
    with blamed_on(path):
        draft = _draft_for(path.resolve())
        try:
            write_new(draft, contents)
            draft.replace(path.resolve())
        except BadFile as problem:
            raise BadFile(path, problem.problem) from None
        finally:
            draft.unlink(missing_ok=True)


def _draft_for(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(8)}.part")
