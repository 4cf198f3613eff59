"""Bot text in, a compiled bot out."""

from collections.abc import Mapping
from typing import NamedTuple

from catanbot_compiler.analysis import Analysis
from catanbot_compiler.cache import BotCache
from catanbot_compiler.link import Formula
from catanbot_runtime.view import View

_CACHED_BOTS = 256


class Evaluation(NamedTuple):
    value: float
    steps: int  # the formula's own, without those for reading the position


class CompiledBot:
    """A bot's text, checked and compiled. It is safe to share between threads and games."""

    __slots__ = ("_analysis", "_formula")

    def __init__(self, analysis: Analysis, formula: Formula) -> None:
        self._analysis, self._formula = analysis, formula

    @property
    def text(self) -> str:
        """The text without a byte-order mark, and with LF line ends."""
        return self._analysis.text

    @property
    def hash(self) -> str:
        """The bot's permanent id: the SHA-256 of `text`."""
        return self._analysis.hash

    @property
    def max_steps(self) -> int:
        """The most steps that its score, or any part, can take."""
        return self._analysis.max_steps

    @property
    def source(self) -> str:
        """The generated Python."""
        return self._formula.source

    def evaluate(self, view: View, seat: int | None = None) -> Evaluation:
        """The score of `seat`, as the view's own seat sees it. By default, that seat's own."""
        position = view.position
        if seat is None:
            seat = position.seat
        elif type(seat) is not int or not 0 <= seat < len(position.rival_cards):
            raise ValueError(f"there is no seat {seat!r}: seats run from 0 to {len(position.rival_cards) - 1}")
        return Evaluation._make(self._formula.score(position, seat))

    def __repr__(self) -> str:
        return f"<CompiledBot {self.hash[:12]}, at most {self.max_steps} steps>"


CACHE = BotCache(CompiledBot, _CACHED_BOTS)


def compile_bot(text: str, short_names: Mapping[str, str] | None = None, *, optimise: bool = True) -> CompiledBot:
    """Compile a bot, or raise `BotError`. Either result is cached by the bot's hash.

    `short_names` replaces the table of old names for the built-in values. Switching `optimise` off changes no value,
    step count or move.
    """
    if not isinstance(text, str):
        raise TypeError(f"a bot's text is a str, not {type(text).__name__}")
    return CACHE.compile(text, short_names, optimised=bool(optimise))
