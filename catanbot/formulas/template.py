"""A bot with other numbers, without compiling it again. Its code reads them from an array."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from catanbot.formulas.compiling import CompiledBot
from catanbot_compiler.backend.python.link import link
from catanbot_compiler.pipeline import translate, translate_native

if TYPE_CHECKING:
    from catanbot_runtime.native.kernel import NativeFormula


def with_numbers(bot: CompiledBot, numbers: Mapping[int, float]) -> CompiledBot:
    """`numbers` replace those at these offsets of its text. The result is only for playing: its text is `bot`'s."""
    return _Instance(_template(bot, tuple(numbers)), tuple(map(float, numbers.values())))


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
