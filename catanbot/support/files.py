"""Users' files. Whatever goes wrong with one becomes a `BadFile` that names it."""

import os
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import TypeVar

from catanbot.formulas.compiling import CompiledBot, compile_bot
from catanbot.mix_ups import is_record, similar_file_name, wrong_sort
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.diagnostics.excerpt import printable
from catanbot_compiler.syntax.source import decode
from catanbot_runtime.errors import FormatError
from catanbot_runtime.game.record import Record
from catanbot_runtime.game.view import View

T = TypeVar("T")

STANDARD_INPUT = "-"
BOT_SUFFIX = ".bot"

_MEGABYTE = 1_000_000
# Far above any real file, so that a bot which is merely too long still gets the compiler's own refusal.
_MOST_MEGABYTES = {"bot": 1, "view": 1, "record": 50, "view or record": 50}
_HIDDEN = (".", "~$")  # an editor's or an archiver's own files, as `._mine.bot` is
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
    with as_bad_file(folder):
        # A pipe would be waited on for ever. A broken link is kept, so that it is reported.
        paths = (path for path in Path(folder).iterdir() if path.is_file() or not path.exists())
        names = sorted(path.name for path in paths if not path.name.startswith(_HIDDEN))
    bots = [str(Path(folder, name)) for name in names if name.lower().endswith(BOT_SUFFIX)]
    if not bots:
        misnamed = next((name for name in names if Path(name).stem.lower().endswith(BOT_SUFFIX)), None)
        hint = f"; the name of {misnamed} must end in {BOT_SUFFIX}" if misnamed else ""
        raise BadFile(folder, f"there is no {BOT_SUFFIX} file in this folder{hint}")
    return bots


def read_bot(path: str, compiler: Callable[[str], T]) -> T:
    """What `compiler` makes of the file's text."""
    return _load(path, "bot", lambda data: compiler(decode(data)))


def load_bot(path: str | os.PathLike[str]) -> CompiledBot:
    """Compile a bot's file, in any encoding that the commands read, or raise `BadFile`."""
    return read_bot(os.fspath(path), compile_bot)


def load_view(path: str) -> View:
    return _load(path, "view", View.from_json)


def load_record(path: str) -> Record:
    return _load(path, "record", Record.from_json)


def load_view_or_record(path: str) -> View | Record:
    return _load(path, "view or record", lambda data: (Record if is_record(data) else View).from_json(data))


def real_path(path: Path) -> Path:
    """As `Path.resolve`, which before Python 3.13 raises `RuntimeError` for a loop of links."""
    return Path(os.path.realpath(path))


def check_writable(path: Path) -> None:
    """Make the file's folder, and fail now if `write_new` would fail later."""
    with as_bad_file(path):
        if path.parent.is_file():
            raise BadFile(path.parent, "it is a file, where a folder is needed")
        path.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path.parent).close()
        _require_absent(path)


def temp_path_for(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(8)}.part")


def write_new(path: Path, contents: str | bytes) -> None:
    """The file appears whole or not at all, and never in place of another."""
    draft = temp_path_for(path)
    with as_bad_file(path):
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


def _load(path: str, sort: str, parse: Callable[[bytes], T]) -> T:
    with as_bad_file(path):
        data = _read(path, sort)
    try:
        return parse(data)
    except BotError as error:
        raise BadFile(path, wrong_sort(data, sort) or error) from None
    except FormatError as error:
        if path.lower().endswith(BOT_SUFFIX):
            raise BadFile(path, f"it is a {BOT_SUFFIX} file, where a {sort} is needed") from None
        raise BadFile(path, wrong_sort(data, sort) or str(error)) from None


def _read(path: str, sort: str) -> bytes:
    most = _MOST_MEGABYTES[sort] * _MEGABYTE
    too_big = BadFile(path, f"it is over {_MOST_MEGABYTES[sort]} MB, far too big to be a {sort}")
    if path == STANDARD_INPUT:
        data = sys.stdin.buffer.read(most + 1) if sys.stdin else b""
    elif not path:
        raise BadFile("''", f"the path is empty; name a {sort} file")
    elif not Path(path).exists() and (meant := similar_file_name(Path(path))):
        raise BadFile(path, f"no such file, but its folder has {meant}")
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
def as_bad_file(path: str | Path) -> Iterator[None]:
    """Turns a refusal, or a failure of the system, into a `BadFile`."""
    try:
        yield
    except BotError as error:
        raise BadFile(path, error) from None
    except FormatError as error:
        raise BadFile(path, str(error)) from None
    except OSError as error:
        raise BadFile(path, (error.strerror or str(error)).lower()) from None
