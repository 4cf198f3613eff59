"""Reading bots from `.bot` files and from folders of them."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from catanbot.formulas.compiling import CompiledBot, compile_bot
from catanbot.support.files import BadFile, as_bad_file, read_file
from catanbot_compiler.syntax.source import decode

T = TypeVar("T")

BOT_SUFFIX = ".bot"

_HIDDEN = (".", "~$")  # an editor's or an archiver's own files, such as `._mine.bot`


def load_bot(path: str | os.PathLike[str]) -> CompiledBot:
    """Compile a bot's file, in any encoding that the commands read, or raise `BadFile`."""
    return read_bot(os.fspath(path), compile_bot)


def read_bot(path: str, compiler: Callable[[str], T]) -> T:
    """What `compiler` makes of the file's text."""
    # The cap is far above any real bot, so that one which is merely too long gets the compiler's own refusal.
    data = read_file(path, "bot", most_megabytes=1)
    with as_bad_file(path):
        return compiler(decode(data))


def bot_files_in(folder: str) -> list[str]:
    with as_bad_file(folder):
        # Reading a pipe would wait for ever. A broken link is kept, so that it is reported.
        paths = (path for path in Path(folder).iterdir() if path.is_file() or not path.exists())
        names = sorted(path.name for path in paths if not path.name.startswith(_HIDDEN))
    bots = [str(Path(folder, name)) for name in names if name.lower().endswith(BOT_SUFFIX)]
    if not bots:
        misnamed = next((name for name in names if Path(name).stem.lower().endswith(BOT_SUFFIX)), None)
        hint = f"; the name of {misnamed} must end in {BOT_SUFFIX}" if misnamed else ""
        raise BadFile(folder, f"there is no {BOT_SUFFIX} file in this folder{hint}")
    return bots
