"""Parses the standard library on first use. It is checked again with each bot, which may replace its functions."""

from functools import cache
from importlib.resources import files

from catanbot_compiler.syntax import ast
from catanbot_compiler.syntax.parser import parse
from catanbot_compiler.syntax.source import normalise, scan


@cache
def library() -> ast.Bot:
    return parse(scan(normalise(files("catanbot_compiler.language").joinpath("library.bot").read_text("utf-8"))))
