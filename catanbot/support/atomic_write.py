"""Writing a file so that it appears whole or not at all."""

import errno
import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from catanbot.support.files import BadFile, as_bad_file, real_path

_TAKEN = "it already exists, and is never overwritten; remove it or choose another name"


def atomic_write(
    path: Path, contents: str | bytes, *, overwrite: bool, sync: bool = True, temp: Path | None = None
) -> None:
    """Writes a temporary file, by default beside `path`, and then gives it that name. Raises `OSError`."""
    temp = temp or path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with temp.open("xb") as file:
            file.write(contents.encode() if isinstance(contents, str) else contents)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        if not overwrite:
            with suppress(OSError):  # the name is taken, or the file system has no links
                path.hardlink_to(temp)  # unlike a rename, this cannot replace a file that has just appeared
                return
            _require_absent(path)
        temp.replace(path)
    finally:
        temp.unlink(missing_ok=True)


def write_file(path: Path, contents: str | bytes, *, overwrite: bool = False) -> None:
    """`atomic_write` for a path that a user named. It overwrites the target of a link, and raises `BadFile`."""
    with as_bad_file(path):
        atomic_write(real_path(path) if overwrite else path, contents, overwrite=overwrite)


def check_writable(path: Path, *, overwrite: bool = False) -> None:
    """Makes the file's folder, and fails now if `write_file` would fail later."""
    with as_bad_file(path):
        folder = (real_path(path) if overwrite else path).parent
        make_folder(folder)
        TemporaryFile(dir=folder).close()
        if not overwrite:
            _require_absent(path)


def make_folder(folder: Path) -> None:
    if folder.is_file():
        raise BadFile(folder, "it is a file, where a folder is needed")
    folder.mkdir(parents=True, exist_ok=True)


def _require_absent(path: Path) -> None:
    with suppress(FileNotFoundError):
        path.lstat()
        raise FileExistsError(errno.EEXIST, _TAKEN)
