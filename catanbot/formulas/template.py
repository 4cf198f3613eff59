"""A bot with other numbers, without compiling it again. Its code reads them from an array."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from catanbot.engines.choice import Engine, kernel_for
from catanbot.formulas.compiling import CompiledBot
from catanbot_compiler.backend.python.link import link
from catanbot_compiler.pipeline import translate, translate_native
from catanbot_runtime.game.view import View
from catanbot_runtime.search.evaluator import position_for

if TYPE_CHECKING:
    from catanbot_runtime.native.kernel import NativeFormula


def with_numbers(bot: CompiledBot, numbers: Mapping[int, float]) -> CompiledBot:
    """`numbers` replace those at these offsets of its text. The result is only for playing: its text is `bot`'s."""
    return _Instance(_template(bot, tuple(numbers)), tuple(map(float, numbers.values())))


def scores_by(bots: Sequence[CompiledBot], views: Sequence[View], engine: Engine) -> list[list[float]]:
    """For each of these versions of one bot, each view's own score. The views are of one game."""
    positions = [position_for(bots[0]._formula, view) for view in views]
    if (kernel := kernel_for(engine)) and (formulas := [bot._native for bot in bots if bot._native]):
        from catanbot_runtime.native.flatten import Unflattenable

        with suppress(Unflattenable):
            return kernel.own_scores(formulas, positions)
    return [[bot._formula.score(position, position.seat)[0] for position in positions] for bot in bots]


class _Template:
    def __init__(self, bot: CompiledBot, slots: tuple[int, ...]) -> None:
        self.bot, self._slots = bot, slots
        self.code = translate(bot._analysis, optimised=True, slots=slots)

    @cached_property
    def native(self) -> "NativeFormula | None":
        return translate_native(self.bot._analysis, slots=self._slots)


_template = lru_cache(maxsize=4)(_Template)


class _Instance(CompiledBot):
    def __init__(self, template: _Template, numbers: tuple[float, ...]) -> None:
        bot = template.bot
        super().__init__(bot.text, bot.max_steps, link(template.code, numbers), bot._analyse)
        self._template, self._numbers = template, numbers

    @cached_property
    def _native(self) -> "NativeFormula | None":
        return self._template.native and replace(self._template.native, numbers=self._numbers)
