"""A player as it is written on a command line: `house`, `mine.bot`, `mine.bot:depth=2,think_longer=true`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypedDict

from catanbot.compiling import CompiledBot, compile_bot
from catanbot.files import load_bot
from catanbot.players.bot import Bot
from catanbot.players.protocol import Player
from catanbot.players.registry import BOT_SUFFIX, check_name, example_bots, player, player_names

_TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


class _Settings(TypedDict, total=False):
    depth: int
    think_longer: bool


@dataclass(frozen=True, slots=True)
class PlayerSpec:
    """All that it takes to make a player. It holds a bot's text and not its path, so it can go to any process."""

    name: str  # as it was written
    text: str | None = None  # None for a registered player that is not a bot
    depth: int = 1
    think_longer: bool = False

    @classmethod
    def parse(cls, written: str) -> Self:
        """Raises `BadFile` for a bot that is unreadable or refused, and `ValueError` for a wrong name or setting."""
        source, written_settings = split_settings(written)
        settings = _parse_settings(written_settings)
        text = _text_of(source)
        if text is None:
            if settings:
                raise ValueError(f"{source} is not a bot, and takes no settings")
            return cls(source)
        spec = cls(written, text, **settings)
        spec.build(seed=0)  # a bot knows which settings it allows
        return spec

    def build(self, seed: int, compiler: Callable[[str], CompiledBot] = compile_bot) -> Player:
        if self.text is None:
            return player(self.name, seed)
        return Bot(compiler(self.text), seed=seed, depth=self.depth, think_longer=self.think_longer)


def split_settings(written: str) -> tuple[str, str]:
    r"""The name or path, and its settings. A colon with more path after it, as in `C:\mine.bot`, is the path's."""
    source, colon, settings = written.rpartition(":")
    return (source, settings) if colon and not _looks_like_a_path(settings) else (written, "")


def _looks_like_a_path(text: str) -> bool:
    return "/" in text or "\\" in text or text.lower().endswith(BOT_SUFFIX)


def _text_of(source: str) -> str | None:
    if source not in player_names() and (_looks_like_a_path(source) or Path(source).suffix):
        return load_bot(source).text
    try:
        check_name(source)
    except ValueError as error:
        raise ValueError(f"{error}; a bot of your own is given by its path, such as mine.bot") from None
    return example_bots().get(source)


def _parse_settings(written: str) -> _Settings:
    settings: _Settings = {}
    for setting in filter(str.strip, written.split(",")):
        name, _, value = (part.strip().lower() for part in setting.partition("="))
        name = name.replace("-", "_")
        if name in settings:
            raise ValueError(f"the setting {name} is given twice")
        if name == "depth" and re.fullmatch(r"[0-9]{1,9}", value):
            settings["depth"] = int(value)
        elif name == "think_longer" and value in _TRUTHS:
            settings["think_longer"] = _TRUTHS[value]
        else:
            raise ValueError(f"{setting!r} is not a setting; they are written like mine.bot:depth=2,think_longer=true")
    return settings
