"""Writing a file so that it appears whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from catanbot.support.files import BadFile, as_bad_file, real_path

_TAKEN = "it already exists, and is never overwritten; remove it or choose another name"


@contextmanager
def atomic_file(
    path: Path, *, overwrite: bool, sync: bool = True, temp: Path | None = None, keep_access: bool = False
) -> Iterator[BinaryIO]:
    """Opens a temporary file, by default beside `path`, and at the end gives it that name. Raises `OSError`.

    With `keep_access`, a file that is replaced passes on who may read and write it.
    """
    temp = temp or path.with_name(f".{secrets.token_hex(8)}.part")
    inherits = keep_access and path.exists()
    try:
        # Until it has the old file's mode, nobody else may open it.
        with open(temp, "xb", opener=partial(os.open, mode=0o600 if inherits else 0o666)) as file:
            if inherits:
                _copy_access(path, temp)
            yield file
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


def atomic_write(
    path: Path,
    contents: str | bytes,
    *,
    overwrite: bool,
    sync: bool = True,
    temp: Path | None = None,
    keep_access: bool = False,
) -> None:
    with atomic_file(path, overwrite=overwrite, sync=sync, temp=temp, keep_access=keep_access) as file:
        file.write(_as_bytes(contents))


@contextmanager
def users_file(path: Path, *, overwrite: bool = False) -> Iterator[BinaryIO]:
    """`atomic_file` for a path that a user named. It overwrites the target of a link, and raises `BadFile`."""
    with as_bad_file(path):
        if overwrite:
            _require_not_read_only(path)
        with atomic_file(real_path(path) if overwrite else path, overwrite=overwrite, keep_access=overwrite) as file:
            yield file


def write_file(path: Path, contents: str | bytes, *, overwrite: bool = False) -> None:
    with users_file(path, overwrite=overwrite) as file:
        file.write(_as_bytes(contents))


def check_writable(path: Path, *, overwrite: bool = False) -> None:
    """Makes the file's folder, and fails now if `write_file` would fail later."""
    with as_bad_file(path):
        folder = (real_path(path) if overwrite else path).parent
        make_folder(folder)
        TemporaryFile(dir=folder).close()
        (_require_not_read_only if overwrite else _require_absent)(path)


def make_folder(folder: Path) -> None:
    if folder.is_file():
        raise BadFile(folder, "it is a file, where a folder is needed")
    folder.mkdir(parents=True, exist_ok=True)


def _as_bytes(contents: str | bytes) -> bytes:
    return contents.encode() if isinstance(contents, str) else contents


def _copy_access(old: Path, new: Path) -> None:
    """The owner and group as far as this user may set them, the mode, and any access control list."""
    if hasattr(os, "chown"):
        status = old.stat()
        with suppress(OSError):
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    shutil.copystat(old, new)


def _require_not_read_only(path: Path) -> None:
    """A rename needs only the right to write to the folder, so it would replace a file that its owner has protected."""
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only, so it is not replaced")


def _require_absent(path: Path) -> None:
    with suppress(FileNotFoundError):
        path.lstat()
        raise FileExistsError(errno.EEXIST, _TAKEN)
