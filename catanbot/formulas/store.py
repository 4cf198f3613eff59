"""Bots compiled once, at upload, and loaded by hash in any later process.

    format                  which layout this is
    texts/HASH.bot          the truth
    code/cpython-311/HASH   made from the text, and made again whenever its seal does not fit
    drafts/                 files being written

Every file is renamed into place whole, and two writers of one name write the same bot, so nothing is locked.
A bot is in the store exactly while its text is.
"""

import hashlib
import marshal
import os
import re
import secrets
import sys
import time
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from threading import Condition
from typing import NamedTuple, TypeGuard

from cachetools import LRUCache, cached

from catanbot.formulas.compiling import CompiledBot, checked_text
from catanbot.support.atomic_write import atomic_write, make_folder
from catanbot.support.files import BadFile, as_bad_file
from catanbot_compiler.backend.python.link import ObjectCode, link
from catanbot_compiler.fingerprint import FINGERPRINT
from catanbot_compiler.language.short_names import short_name_table
from catanbot_compiler.pipeline import analyse, translate
from catanbot_compiler.syntax.source import normalise, text_hash

_FORMAT = b"catanbot bot store 1"
_HASH = re.compile(r"[0-9a-f]{64}")
_DRAFT = re.compile(r"[0-9a-f]{32}")
_SUFFIX = ".bot"
_SEAL_SIZE = hashlib.sha256().digest_size
_LOADED_BOTS = 64
_LARGEST_PLAIN_CODE = 131_072  # bytes; less is not compressed, so that an ordinary bot loads as fast as it can
_COMPRESSED = b"z"  # marshal starts no tuple with it
_SECONDS_TO_ABANDON_A_DRAFT = 3600


class _Build(NamedTuple):
    max_steps: int
    code: ObjectCode


class BotStore(Collection[str]):
    """A folder of bots, and the collection of their hashes. Threads and processes may share it.

    It holds code that will be run, so only the host may write to the folder.
    """

    def __init__(self, path: str | os.PathLike[str], *, short_names: Mapping[str, str] | None = None) -> None:
        """Makes the folder if need be. Raises `BadFile` if it cannot, or if it holds a store of another format."""
        self.path = Path(path).absolute()
        self._texts, self._drafts = self.path / "texts", self.path / "drafts"
        self._code = self.path / "code" / str(sys.implementation.cache_tag)
        self._short_names = dict(short_name_table(short_names))
        self._toolchain = _FORMAT + MAGIC_NUMBER + FINGERPRINT + repr(sorted(self._short_names.items())).encode()
        self._cached_load = cached(LRUCache(_LOADED_BOTS), condition=Condition())(self._load)
        with as_bad_file(os.fspath(path)):
            self._open()

    def put(self, text: str) -> str:
        """Check, compile and keep a bot, and give its hash; or raise `BotError`. On return it is safely on disk."""
        text = normalise(checked_text(text))
        bot_hash, contents = text_hash(text), text.encode("utf-8", "surrogatepass")
        if self._read_build(bot_hash) is None:
            self._write_build(bot_hash, self._compile(text))
        if _contents_of(self._text_file(bot_hash)) != contents:
            self._write(self._text_file(bot_hash), contents, synced=True)
        _sync_folder(self._texts)  # even if another process wrote the text: it may not have come this far
        return bot_hash

    def get(self, bot_hash: str) -> CompiledBot:
        """Raises as `text` does, and `BotError` for a bot that an earlier release accepted and this one refuses."""
        if bot_hash not in self:  # asked each time, because another process may have deleted a bot that is cached
            raise KeyError(bot_hash)
        return self._cached_load(bot_hash)

    def text(self, bot_hash: str) -> str:
        """Raises `KeyError` for an unknown hash, and `BadFile` for a text that no longer matches it."""
        contents = _contents_of(self._text_file(bot_hash)) if _is_hash(bot_hash) else None
        if contents is None:
            raise KeyError(bot_hash)
        if hashlib.sha256(contents).hexdigest() != bot_hash:
            problem = "the text no longer matches its hash; put the original bot in the store again"
            raise BadFile(self._text_file(bot_hash), problem)
        return contents.decode("utf-8", "surrogatepass")

    def delete(self, bot_hash: str) -> None:
        """Remove a bot's text and code, or raise `KeyError`. A `CompiledBot` that is already in use goes on working."""
        if not _is_hash(bot_hash):
            raise KeyError(bot_hash)
        try:
            self._text_file(bot_hash).unlink()
        except FileNotFoundError:
            raise KeyError(bot_hash) from None
        finally:
            self._delete_code(bot_hash)  # even with no text, since an earlier call may have been killed halfway
        _sync_folder(self._texts)

    def __contains__(self, bot_hash: object) -> bool:
        return _is_hash(bot_hash) and self._text_file(bot_hash).is_file()

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._hashes()))

    def __len__(self) -> int:
        return sum(1 for _ in self._hashes())

    def __reduce__(self) -> tuple[Callable[[Path], "BotStore"], tuple[Path]]:
        """The receiver opens the same folder."""
        return partial(type(self), short_names=self._short_names), (self.path,)

    def __repr__(self) -> str:
        return f"BotStore({str(self.path)!r})"

    def _open(self) -> None:
        make_folder(self.path)
        marker = self.path / "format"
        if not marker.exists():
            self._write(marker, _FORMAT + b"\n", synced=True)
            self._texts.mkdir(exist_ok=True)
            _sync_folder(self.path)
            _sync_folder(self.path.parent)
        elif marker.read_bytes().strip() != _FORMAT:
            raise BadFile(marker, f"it does not say {_FORMAT.decode()!r}; a newer catanbot may have made this store")
        self._texts.mkdir(exist_ok=True)
        with suppress(OSError):  # another process may be sweeping too, or this one may only read
            for draft in self._drafts.iterdir():
                # The folder may be an author's own, with drafts of another kind.
                if _DRAFT.fullmatch(draft.name) and time.time() - draft.stat().st_mtime > _SECONDS_TO_ABANDON_A_DRAFT:
                    draft.unlink()

    def _hashes(self) -> Iterator[str]:
        with os.scandir(self._texts) as entries:
            names = (entry.name.removesuffix(_SUFFIX) for entry in entries if entry.name.endswith(_SUFFIX))
            yield from filter(_is_hash, names)

    def _text_file(self, bot_hash: str) -> Path:
        return self._texts / (bot_hash + _SUFFIX)

    def _load(self, bot_hash: str) -> CompiledBot:
        text = self.text(bot_hash)
        build = self._read_build(bot_hash)
        if build is None:
            build = self._compile(text)
            with suppress(OSError):  # a full or read-only disk costs only time
                self._write_build(bot_hash, build)
                if bot_hash not in self:  # it was deleted while it was being compiled
                    self._delete_code(bot_hash)
        return CompiledBot(text, build.max_steps, link(build.code), cache(partial(analyse, text, self._short_names)))

    def _delete_code(self, bot_hash: str) -> None:
        for path in self._code.parent.glob(f"*/{bot_hash}"):  # for every version of Python
            path.unlink(missing_ok=True)

    def _compile(self, text: str) -> _Build:
        analysis = analyse(text, self._short_names)
        return _Build(analysis.max_steps, translate(analysis, optimised=True))

    def _seal(self, bot_hash: str, payload: bytes) -> bytes:
        """A checksum that fails if the file is damaged, belongs to another bot, or came from another toolchain."""
        return hashlib.sha256(self._toolchain + bot_hash.encode() + payload).digest()

    def _needs_compiling(self, bot_hash: str) -> bool:
        """For the server, which must not compile in the process that answers requests."""
        return bot_hash in self and self._read_build(bot_hash) is None

    def _mark_used(self, bot_hash: str) -> None:
        """For the server's retention. The time is kept as that of the text's file."""
        with suppress(OSError):
            os.utime(self._text_file(bot_hash))

    def _used_at(self, bot_hash: str) -> float | None:
        with suppress(FileNotFoundError):
            return self._text_file(bot_hash).stat().st_mtime
        return None

    def _read_build(self, bot_hash: str) -> _Build | None:
        try:
            contents = (self._code / bot_hash).read_bytes()
        except OSError:
            return None
        seal, payload = contents[:_SEAL_SIZE], contents[_SEAL_SIZE:]
        if seal != self._seal(bot_hash, payload):
            return None
        max_steps, *code = marshal.loads(zlib.decompress(payload[1:]) if payload.startswith(_COMPRESSED) else payload)
        return _Build(max_steps, ObjectCode(*code))

    def _write_build(self, bot_hash: str, build: _Build) -> None:
        payload = marshal.dumps((build.max_steps, *build.code))
        if len(payload) > _LARGEST_PLAIN_CODE:
            payload = _COMPRESSED + zlib.compress(payload, 1)
        self._write(self._code / bot_hash, self._seal(bot_hash, payload) + payload, synced=False)

    def _write(self, path: Path, contents: bytes, *, synced: bool) -> None:
        for folder in (self._drafts, path.parent):
            folder.mkdir(parents=True, exist_ok=True)
        atomic_write(path, contents, overwrite=True, sync=synced, temp=self._drafts / secrets.token_hex(16))


def _is_hash(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and _HASH.fullmatch(value) is not None


def _contents_of(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def _sync_folder(folder: Path) -> None:
    """A rename survives a power cut only once its folder is on disk."""
    with suppress(PermissionError):  # Windows opens no folder, and a parent need not be readable
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
            if sys.platform == "darwin":  # where only this empties the drive's own cache, of the files too
                import fcntl

                with suppress(OSError):  # some file systems cannot
                    fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        finally:
            os.close(descriptor)
