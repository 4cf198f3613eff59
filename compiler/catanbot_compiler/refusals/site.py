"""Where the checker is, for a refusal to quote from and look around."""

from collections.abc import Iterable
from dataclasses import dataclass

from catanbot_compiler import syntax
from catanbot_compiler.errors import MOST_RENDERED, Fault
from catanbot_compiler.functions import Functions
from catanbot_compiler.refusals import spelling, wording


@dataclass(frozen=True, slots=True)
class Site:
    bot: syntax.Bot
    statement: syntax.Statement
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
