"""Reading bots from `.bot` files."""

import os
from collections.abc import Callable
from typing import TypeVar

from catanbot.formulas.compiling import CompiledBot, compile_bot
from catanbot.support.files import as_bad_file, read_file
from catanbot_compiler.syntax.source import decode

T = TypeVar("T")

BOT_SUFFIX = ".bot"


def load_bot(path: str | os.PathLike[str]) -> CompiledBot:
    """Compile a bot's file, in any encoding that the commands read, or raise `BadFile`."""
    return read_bot(os.fspath(path), compile_bot)


def read_bot(path: str, compiler: Callable[[str], T]) -> T:
    """What `compiler` makes of the file's text."""
    # The cap is far above any real bot, so that one which is merely too long gets the compiler's own refusal.
    data = read_file(path, "bot", most_megabytes=1)
    with as_bad_file(path):
        return compiler(decode(data))
