"""Writes reports. A report may replace one that catanbot wrote, so that a command can be repeated, and nothing else."""

from collections.abc import Iterable
from pathlib import Path

import typer

from catanbot.support.atomic_write import check_writable, write_file
from catanbot.support.files import BadFile, as_bad_file, is_database, real_path
from catanbot.tournaments.reports.data import is_csv_report
from catanbot.tournaments.reports.page import HTML_START

_BYTES_READ = 1000


def check_report_files(reports: Iterable[Path | None], out: Path | None) -> None:
    """Fails before any game is played, if a report could not be written or would replace another sort of file."""
    taken = set()
    for path in filter(None, reports):
        with as_bad_file(path):
            place = real_path(path)
            if place in taken or (out is not None and place == real_path(out)):
                raise typer.BadParameter("the games and each report need a file of their own")
            taken.add(place)
            check_writable(path, overwrite=_replaces_a_report(path))


def write_report(path: Path, report: str) -> None:
    """Looks at the file again, since the user may have made or changed it while the games were played."""
    write_file(path, report, overwrite=_replaces_a_report(path))


def _replaces_a_report(path: Path) -> bool:
    """False if there is no such file. Raises `BadFile` if there is, and it is not a report."""
    with as_bad_file(path):
        if not path.exists():
            return False
        if path.is_file() and not is_database(path):
            with path.open("rb") as file:
                start = file.read(_BYTES_READ)
            if not start or HTML_START.match(start):  # `mktemp` makes an empty file
                return True
            with path.open(encoding="utf-8", newline="") as lines:
                if is_csv_report(lines):
                    return True
    reason = "it is not a report that catanbot wrote, or it has been added to"
    raise BadFile(path, f"{reason}, so it is not replaced; choose another name")
