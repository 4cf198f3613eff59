"""The library, parsed on first use. It is checked afresh with each bot, which may replace parts of it."""

from functools import cache
from importlib.resources import files

from catanbot_compiler import syntax
from catanbot_compiler.parser import parse
from catanbot_compiler.text import normalise, scan


@cache
def library() -> syntax.Bot:
    return parse(scan(normalise(files("catanbot_compiler").joinpath("library.bot").read_text("utf-8"))))
