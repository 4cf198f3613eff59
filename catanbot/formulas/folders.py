"""A folder of bots as people send them: the files that it stands for, and why the others are not taken."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from msgspec import Struct

from catanbot.formulas.loading import BOT_SUFFIX
from catanbot.support.files import BadFile, as_bad_file
from catanbot_compiler.diagnostics.excerpt import printable

NOT_TAKEN = "not_taken"

_HIDDEN = (".", "~$")  # an editor's or an archiver's own files, such as `._mine.bot`
_MOST_NAMED_IN_A_SUBFOLDER = 50


class LeftOut(Struct, frozen=True):
    """A file that did not play. `code` is `not_taken`, `bad_file`, or the code of its bot's first refusal."""

    file: str
    name: str  # without the folder that the user named
    code: str
    cause: str
    fix: str | None = None
    line: int | None = None
    column: int | None = None

    @classmethod
    def of(cls, bad: BadFile) -> Self:
        if isinstance(bad.problem, str):
            return cls(bad.path, Path(bad.path).name, "bad_file", bad.problem)
        first = bad.problem.errors[0]
        return cls(bad.path, Path(bad.path).name, first.code, first.cause, first.fix or None, first.line, first.column)

    def __str__(self) -> str:
        place = "" if self.line is None else f":{self.line}:{self.column}"
        return printable(f"{self.file}{place}: {'not taken' if self.code == NOT_TAKEN else 'refused'}: {self.cause}")


class Folder(NamedTuple):
    bots: list[str]
    not_taken: list[LeftOut]


def read_folder(folder: str) -> Folder:
    """Raises `BadFile` if it holds no bot."""
    found = Folder([], [])
    with as_bad_file(folder):
        for path in sorted(Path(folder).iterdir(), key=lambda path: path.name):
            reasons = list(_reasons_to_leave(path))
            found.not_taken.extend(
                LeftOut(str(file), file.relative_to(folder).as_posix(), NOT_TAKEN, reason) for file, reason in reasons
            )
            if not reasons:
                found.bots.append(str(path))
    if not found.bots:
        nearest = (each for each in found.not_taken if BOT_SUFFIX in each.name.lower() and each.name[0] not in ".~")
        hint = next((f"; {each.name} is not taken, since {each.cause}" for each in nearest), "")
        raise BadFile(folder, f"there is no {BOT_SUFFIX} file in this folder{hint}")
    return found


def _reasons_to_leave(path: Path) -> Iterator[tuple[Path, str]]:
    """Nothing for a bot. A broken link counts as one, so that it is refused."""
    if path.name.startswith(_HIDDEN):
        yield path, "it is hidden, as the files of an editor or an archiver are"
    elif path.is_dir():
        found = (Path(parent, name) for parent, folders, files in os.walk(path) for name in (*folders, *files))
        inside = (each for each in found if each.is_symlink() or not each.is_dir())
        files = sorted(islice(inside, _MOST_NAMED_IN_A_SUBFOLDER + 1))
        if 0 < len(files) <= _MOST_NAMED_IN_A_SUBFOLDER:
            yield from ((file, "it is in a sub-folder") for file in files)
        else:
            yield path, f"it is a sub-folder, with {f'over {_MOST_NAMED_IN_A_SUBFOLDER}' if files else 'no'} files"
    elif not path.name.lower().endswith(BOT_SUFFIX):
        yield path, f"its name must end in {BOT_SUFFIX}"
    elif path.exists() and not path.is_file():  # reading a pipe would wait for ever
        yield path, "it is not an ordinary file"
