"""Users' files. Whatever goes wrong with one becomes a `BadFile` that names it."""

import json
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from catanbot.compiling import CompiledBot, compile_bot
from catanbot_compiler.errors import BotError
from catanbot_compiler.excerpt import printable
from catanbot_compiler.text import decode
from catanbot_runtime.errors import FormatError
from catanbot_runtime.record import Record
from catanbot_runtime.view import View

STANDARD_INPUT = "-"
BOT_SUFFIX = ".bot"

_MEGABYTE = 1_000_000
# Far above any real file, so that a bot which is merely too long still gets the compiler's own refusal.
_MOST_MEGABYTES = {"bot": 1, "view": 1, "record": 50, "view or record": 50}
_TAKEN = "it already exists, and is never overwritten; remove it or choose another name"


class BadFile(Exception):
    """A file that cannot be read or written, or whose contents are refused."""

    def __init__(self, path: str | Path, problem: str | BotError) -> None:
        super().__init__(path, problem)
        self.path, self.problem = str(path), problem

    def __str__(self) -> str:
        """Safe for a terminal, whatever the name and the contents."""
        if isinstance(self.problem, BotError):
            return self.problem.render(self.path)
        return printable(f"{self.path}: {self.problem}")

    def to_dict(self) -> dict[str, object]:
        if isinstance(self.problem, BotError):
            return {"file": self.path, **self.problem.to_dict()}
        return {"file": self.path, "code": "bad_file", "message": self.problem}


def bot_files_in(folder: str) -> list[str]:
    with blamed_on(folder):
        # Hidden files are an editor's or an archiver's, as `._mine.bot` is.
        names = sorted(path.name for path in Path(folder).iterdir() if not path.name.startswith("."))
    bots = [str(Path(folder, name)) for name in names if name.lower().endswith(BOT_SUFFIX)]
    if not bots:
        raise BadFile(folder, f"there is no {BOT_SUFFIX} file in this folder")
    return bots


def read_bot(path: str) -> str:
    with blamed_on(path):
        return decode(_read(path, "bot"))


def load_bot(path: str, *, optimise: bool = True) -> CompiledBot:
    with blamed_on(path):
        return compile_bot(read_bot(path), optimise=optimise)


def load_view(path: str) -> View:
    with blamed_on(path):
        return View.from_json(_read(path, "view"))


def load_record(path: str) -> Record:
    with blamed_on(path):
        return Record.from_json(_read(path, "record"))


def load_view_or_record(path: str) -> View | Record:
    with blamed_on(path):
        data = _read(path, "view or record")
        # Told by a key that no view has, rather than by parsing, so that a record cut short is refused as a record.
        is_record = '"moves"' in data.decode(json.detect_encoding(data), "replace")
        return Record.from_json(data) if is_record else View.from_json(data)


def check_writable(path: Path) -> None:
    """Make the file's folder, and fail now if `write_new` would fail later."""
    with blamed_on(path):
        if path.parent.is_file():
            raise BadFile(path.parent, "it is a file, where a folder is needed")
        path.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path.parent).close()
        _require_absent(path)


def write_new(path: Path, contents: str | bytes) -> None:
    """The file appears whole or not at all, and never in place of another."""
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    with blamed_on(path):
        try:
            with draft.open("xb") as file:
                file.write(contents.encode() if isinstance(contents, str) else contents)
                file.flush()
                os.fsync(file.fileno())
            _publish(draft, path)
        finally:
            draft.unlink(missing_ok=True)


def _publish(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)  # unlike a rename, this fails if the name is taken
    except OSError:
        _require_absent(path)
        draft.rename(path)  # some file systems have no links


def _require_absent(path: Path) -> None:
    try:
        path.lstat()
    except FileNotFoundError:
        return
    raise BadFile(path, _TAKEN)


def _read(path: str, sort: str) -> bytes:
    most = _MOST_MEGABYTES[sort] * _MEGABYTE
    too_big = BadFile(path, f"it is over {_MOST_MEGABYTES[sort]} MB, far too big to be a {sort}")
    if path == STANDARD_INPUT:
        data = sys.stdin.buffer.read(most + 1) if sys.stdin else b""
    elif Path(path).is_dir():
        raise BadFile(path, f"it is a folder; name a {sort} file in it")
    elif Path(path).stat().st_size > most:
        raise too_big
    else:
        with Path(path).open("rb") as file:
            data = file.read(most + 1)  # a pipe has no size to check
    if len(data) > most:
        raise too_big
    return data


@contextmanager
def blamed_on(path: str | Path) -> Iterator[None]:
    """Turns a refusal, or a failure of the system, into a `BadFile`."""
    try:
        yield
    except BotError as error:
        raise BadFile(path, error) from None
    except FormatError as error:
        raise BadFile(path, str(error)) from None
    except OSError as error:
        raise BadFile(path, (error.strerror or str(error)).lower()) from None
