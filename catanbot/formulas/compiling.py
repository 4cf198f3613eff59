"""`compile_bot`, and the `CompiledBot` that it returns."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

from catanbot_compiler.backend.python.link import Formula
from catanbot_compiler.cache import BotCache
from catanbot_compiler.check.lints import Lint, lint
from catanbot_compiler.check.typed_ast import Analysis
from catanbot_compiler.pipeline import translate_native
from catanbot_compiler.syntax.settings_note import read_depth
from catanbot_compiler.syntax.source import text_hash
from catanbot_runtime.arguments import checked_seat
from catanbot_runtime.game.view import View
from catanbot_runtime.search.evaluator import position_for

if TYPE_CHECKING:
    from catanbot_runtime.native.kernel import NativeFormula

_CACHED_BOTS = 256


class Evaluation(NamedTuple):
    value: float
    steps: int  # the formula's own, without those for reading the position


class CompiledBot:
    """A bot's text, checked and compiled. It is safe to share between threads and games."""

    def __init__(self, text: str, max_steps: int, formula: Formula, analyse: Callable[[], Analysis]) -> None:
        self._text, self._hash, self._max_steps = text, text_hash(text), max_steps
        self._formula, self._analyse = formula, analyse
        self._depth = read_depth(text)
        self._warnings: tuple[Lint, ...] | None = None

    @classmethod
    def _of(cls, analysis: Analysis, formula: Formula) -> Self:
        return cls(analysis.text, analysis.max_steps, formula, lambda: analysis)

    @property
    def _analysis(self) -> Analysis:
        """Only warnings, explanations and costs need this, so a stored bot is not parsed until one is asked for."""
        return self._analyse()

    @cached_property
    def _native(self) -> "NativeFormula | None":
        """Its machine code, which is made when first asked for and freed with it. None if it is too large."""
        return translate_native(self._analysis)

    @property
    def text(self) -> str:
        """The text without a byte-order mark, and with LF line ends."""
        return self._text

    @property
    def hash(self) -> str:
        """The bot's permanent id: the SHA-256 of `text`."""
        return self._hash

    @property
    def max_steps(self) -> int:
        """The most steps that its score, or any part, can take."""
        return self._max_steps

    @property
    def depth(self) -> int:
        """How many moves ahead it looks unless told otherwise: what its settings note says, or else 1."""
        return self._depth

    @property
    def warnings(self) -> tuple[Lint, ...]:
        """What is legal but probably a mistake, in text order."""
        if self._warnings is None:
            self._warnings = tuple(lint(self._analysis))
        return self._warnings

    @property
    def source(self) -> str:
        """The generated Python."""
        return self._formula.source

    def evaluate(self, view: View, seat: int | None = None) -> Evaluation:
        """The score of `seat`, as the view's own seat sees it. By default, that seat's own."""
        position = position_for(self._formula, view)
        seat = position.seat if seat is None else checked_seat(seat, position.rules.seats)
        return Evaluation._make(self._formula.score(position, seat))

    def __reduce__(self) -> tuple[Callable[..., "CompiledBot"], tuple[object, ...]]:
        """Closures do not pickle, so the receiver compiles the text again."""
        return compile_bot, (self._text, dict(self._analysis.short_names))

    def __repr__(self) -> str:
        return f"<CompiledBot {self.hash[:12]}, at most {self.max_steps} steps>"


CACHE = BotCache(CompiledBot._of, _CACHED_BOTS)


def compile_bot(text: str, short_names: Mapping[str, str] | None = None, *, optimise: bool = True) -> CompiledBot:
    """Compile a bot, or raise `BotError`. Either result is cached by the bot's hash.

    `short_names` replaces the table of old names for the built-in values. Switching `optimise` off changes no value,
    step count or move.
    """
    return CACHE.compile(checked_text(text), short_names, optimised=bool(optimise))


def checked_text(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"a bot's text is a str, not {type(text).__name__}")
    return text
