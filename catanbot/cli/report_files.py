"""Checks the paths given for reports. A report may replace an older report, so that a command can be repeated."""

from collections.abc import Iterable
from pathlib import Path

import typer

from catanbot.support.atomic_write import check_writable
from catanbot.support.files import BadFile, as_bad_file, is_database, real_path

_REPORT_SUFFIXES = (".csv", ".html", ".htm")
_REPORT_STARTS = (b'"player","games",', b"<!doctype html>")


def check_report_files(reports: Iterable[Path | None], out: Path | None) -> None:
    """Fails before any game is played, if a report could not be written or would replace another sort of file."""
    taken = set()
    for path in filter(None, reports):
        with as_bad_file(path):
            place = real_path(path)
            if place in taken or (out is not None and place == real_path(out)):
                raise typer.BadParameter("the games and each report need a file of their own")
            taken.add(place)
            if not place.exists():
                check_writable(path)
            elif not _is_report(place):
                raise BadFile(path, "it is not a report, so it is not replaced by one; choose another name")
            else:
                check_writable(path, overwrite=True)


def _is_report(path: Path) -> bool:
    """Judges by its name, or else by how it starts. An empty file, such as `mktemp` makes, may be replaced too."""
    if not path.is_file() or is_database(path):
        return False
    if path.suffix.lower() in _REPORT_SUFFIXES or not path.stat().st_size:
        return True
    with path.open("rb") as file:
        return file.read(max(map(len, _REPORT_STARTS))).startswith(_REPORT_STARTS)
