"""Where the checker is, for a refusal to quote from and look around."""

from collections.abc import Iterable
from dataclasses import dataclass

from catanbot_compiler.check.functions import Functions
from catanbot_compiler.diagnostics import spelling, wording
from catanbot_compiler.diagnostics.errors import MOST_RENDERED, Fault
from catanbot_compiler.syntax import ast


@dataclass(frozen=True, slots=True)
class Site:
    bot: ast.Bot
    statement: ast.Statement
    functions: Functions
    faults: list[Fault]

    @property
    def is_swamped(self) -> bool:
        """A text can hold thousands of mistakes. Only the first few are worth a search for the best advice."""
        return len(self.faults) >= MOST_RENDERED

    def quote(self, span: wording.Span) -> str:
        return wording.quote(self.bot, span)

    def nearest(self, word: str, candidates: Iterable[str]) -> list[str]:
        return [] if self.is_swamped else spelling.nearest(word, candidates)
