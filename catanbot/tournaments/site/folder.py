"""The folder of a site. Only files that catanbot wrote are replaced or removed, so it may hold others too."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from catanbot.formulas.loading import BOT_SUFFIX
from catanbot.support.atomic_write import check_writable, write_file
from catanbot.support.files import BadFile, as_bad_file, is_database, real_path

MARK = "Written by catanbot, which replaces this file"  # near the start of each, in every release
STATIC_FILES = ("site.css", "replay.js")

_PARTS = "entrants", "games"
_MARK_WITHIN = 200  # bytes


def check_site_folder(folder: Path, games: Path | None) -> None:
    """Fails before any game is played, if the site would replace a user's file, or lie beside the bots' texts."""
    with as_bad_file(folder):
        inside = games is not None and real_path(games).is_relative_to(real_path(folder))
        private = games if inside else next((path for path in folder.rglob("*") if _may_hold_a_bot(path)), None)
        if private:
            raise BadFile(folder, f"it would publish the bots' text, which {private} may hold; choose another folder")
        for path in (folder / part for part in _PARTS if (folder / part).is_file()):
            raise BadFile(path, "it is a file, where the site needs a folder")
        for path in _pages_in(folder):
            if not path.is_file() or not _is_ours(path):
                raise BadFile(path, "catanbot did not write it, so it is not replaced; choose another folder")
            check_writable(path, overwrite=True)
    check_writable(folder / "index.html", overwrite=True)


def write_site_folder(folder: Path, games: Path, files: Iterable[tuple[str, str]]) -> None:
    """Takes each file's name and contents. An earlier site's other pages go, since they may show a bot's text."""
    check_site_folder(folder, games)
    with as_bad_file(folder):
        stale = set(_pages_in(folder))
        for name, contents in files:
            (path := folder / name).parent.mkdir(exist_ok=True)
            write_file(path, contents, overwrite=True)
            stale.discard(path)
        for path in stale:
            path.unlink()


def _pages_in(folder: Path) -> Iterator[Path]:
    """The files there that have the name of one of a site's."""
    yield from (path for name in ("index.html", *STATIC_FILES) if (path := folder / name).exists())
    for part in _PARTS:
        yield from (path for path in (folder / part).glob("*.html") if path.stem.isdecimal())


def _may_hold_a_bot(path: Path) -> bool:
    return BOT_SUFFIX in map(str.lower, path.suffixes) or (path.suffix != ".html" and is_database(path))


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return MARK.encode() in file.read(_MARK_WITHIN)
