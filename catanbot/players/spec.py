"""A player as it is written: `house`, `level3`, `mine.bot:depth=2,guard=true`, `my_package.players:Cautious`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from catanbot.engines.choice import Engine
from catanbot.formulas.compiling import CompiledBot, compile_bot
from catanbot.formulas.loading import BOT_SUFFIX, load_bot
from catanbot.formulas.template import with_numbers
from catanbot.players.bot import Bot
from catanbot.players.entry import Entry
from catanbot.players.guard import Guarded
from catanbot.players.loader import CLASS_PATH, fingerprint_of, imported, instantiate
from catanbot.players.protocol import Player, PlayerError
from catanbot.players.registry import find, is_player_name
from catanbot.players.settings import Setting, checked_switch, parse_settings, write_settings
from catanbot.players.shipped.entries import TREE_SEARCH, example_bots
from catanbot.support.files import similar_file_name
from catanbot_compiler.language.short_names import DEFAULT_SHORT_NAMES
from catanbot_compiler.syntax.settings_note import read_depth
from catanbot_runtime.arguments import as_int, checked_seed

ShortNames = tuple[tuple[str, str], ...]
Compiler = Callable[[str, ShortNames | None], CompiledBot]

_BOT_SETTINGS = ("depth", "think_longer", "guard")
_SEARCH_WITH_A_PATH = re.compile(r"(mcts):((?:[^:]*,)?\s*(?i:formula|evaluator)\s*=[^=]*(?:,.*)?)")
_PYTHON_FILE = re.compile(r"(?:.*[/\\])?(?P<module>[^/\\:]+)\.py(?::(?P<name>\w+))?")


def compile_with(text: str, short_names: ShortNames | None) -> CompiledBot:
    return compile_bot(text, None if short_names is None else dict(short_names))


@dataclass(frozen=True, slots=True)
class PlayerSpec:
    """A recipe for a player, in plain values, so that any process can build the player from it."""

    name: str  # as it was written
    text: str | None = None  # a bot's, and never its path
    depth: int = 1
    think_longer: bool = False
    guard: bool = False
    factory: str | None = None  # the `module:Class` of a player that is not a bot
    arguments: Mapping[str, Setting] = field(default_factory=dict, hash=False)  # for the factory
    formula_text: str | None = None  # of the file that `mcts` is given as its formula
    evaluator: str | None = None  # the `module:function` that `mcts` is given, which only `parse` may set
    fingerprint: str | None = field(default=None, compare=False)  # of the factory's code, when `parse` saw it
    short_names: ShortNames | None = None  # a bot's, unless they are the usual ones
    numbers: Mapping[int, float] = field(default_factory=dict, hash=False)  # replace a bot's own at these offsets
    warnings: tuple[str, ...] = field(default=(), compare=False)  # a bot's, for a terminal, from `parse` or `of_bot`

    @classmethod
    def parse(cls, written: str) -> Self:
        """Only for trusted input, since it reads any file and imports any module that `written` names.

        Raises `BadFile` for a bot that is unreadable or refused, and `ValueError` for a wrong name or setting.
        """
        source, written_settings = split_settings(written)
        _check_for_common_mistakes(source)
        settings = parse_settings(written_settings)
        spec = cls.of(written.removesuffix(":"), _entry_for(source), settings)
        if spec.factory == TREE_SEARCH and _looks_like_a_path(path := str(spec.arguments.get("formula"))):
            formula = load_bot(path)
            warnings = tuple(each.render(path) for each in formula.warnings)
            spec = replace(spec, formula_text=formula.text, warnings=warnings)
        if spec.factory == TREE_SEARCH and (evaluator := spec.arguments.get("evaluator")) is not None:
            if not CLASS_PATH.fullmatch(str(evaluator)):
                raise ValueError(f"evaluator={evaluator} names no function: write evaluator=module:function")
            spec = replace(spec, evaluator=str(evaluator))
        built = replace(spec, guard=False).build(seed=0)  # only the player knows which settings it allows
        if spec.factory:
            return replace(spec, fingerprint=fingerprint_of(spec.factory, built))
        assert isinstance(built, Bot)
        return replace(spec, warnings=tuple(each.render(source) for each in built.compiled.warnings))

    @classmethod
    def of_bot(cls, bot: Bot) -> Self:
        """It is named after the shipped bot with its text, or else after its hash. Its seed is left behind."""
        compiled = bot.compiled
        table = compiled._analysis.short_names
        short_names = None if table == DEFAULT_SHORT_NAMES else tuple(sorted(table.items()))
        shipped = (name for name, text in example_bots().items() if text == compiled.text and short_names is None)
        source = next(shipped, f"bot-{compiled.hash[:8]}")
        usual = {"depth": compiled.depth, "think_longer": False, "guard": False}
        changed = {name: getattr(bot, name) for name in _BOT_SETTINGS if getattr(bot, name) != usual[name]}
        return cls(
            f"{source}:{write_settings(changed)}" if changed else source,
            compiled.text,
            bot.depth,
            bot.think_longer,
            bot.guard,
            short_names=short_names,
            warnings=tuple(each.render(source) for each in compiled.warnings),
        )

    @classmethod
    def registered(cls, name: str, **settings: Setting) -> Self:
        """Safe for untrusted input: it takes a registered name or a level, and raises `ValueError` otherwise."""
        return cls.of(f"{name}:{write_settings(settings)}" if settings else name, find(name), settings)

    @classmethod
    def of(cls, name: str, entry: Entry, settings: Mapping[str, Setting]) -> Self:
        if private_arguments := [setting for setting in settings if setting in entry.private_arguments]:
            raise ValueError(f"{private_arguments[0]} is not a setting of {entry.name}")
        chosen = {**entry.defaults, **settings, **entry.private_arguments}
        guard = checked_switch("guard", chosen.pop("guard", False))
        if entry.text is None:
            return cls(name, guard=guard, factory=entry.factory, arguments=chosen)
        if unknown := [setting for setting in chosen if setting not in _BOT_SETTINGS]:
            raise ValueError(f"{unknown[0]} is not a setting of a bot, which takes {', '.join(_BOT_SETTINGS)}")
        depth = as_int(chosen["depth"]) if "depth" in chosen else read_depth(entry.text)
        if depth is None:
            raise ValueError(f"depth={chosen['depth']} is not a setting: depth is a whole number")
        return cls(name, entry.text, depth, checked_switch("think_longer", chosen.get("think_longer", False)), guard)

    @property
    def settings(self) -> dict[str, Setting]:
        """The settings that decide its moves in a measured game."""
        own: dict[str, Setting] = dict(self.arguments) if self.text is None else {"depth": self.depth}
        if self.short_names is not None:
            own["short_names"] = write_settings(dict(self.short_names))
        return {**own, "guard": True} if self.guard else own

    def build(self, seed: int, compiler: Compiler = compile_with, engine: Engine = "python") -> Player:
        if self.text is not None:
            compiled = compiler(self.text, self.short_names)
            if self.numbers:
                compiled = with_numbers(compiled, self.numbers)
            return Bot(compiled, seed, self.depth, self.think_longer, guard=self.guard, engine=engine)
        assert self.factory is not None
        arguments: dict[str, object] = dict(self.arguments)
        if self.formula_text is not None:
            arguments["formula"] = compiler(self.formula_text, None)
        if self.evaluator is not None:
            arguments["evaluator"] = imported(self.evaluator)
        built = instantiate(self.factory, checked_seed(seed), arguments, name=split_settings(self.name)[0])
        if self.fingerprint is not None and self.fingerprint != fingerprint_of(self.factory, built):
            raise PlayerError(f"a worker has another version of {self.name}, or its code was changed during the run")
        return Guarded(built, seed) if self.guard else built


def player(name: str, seed: int = 0, **settings: Any) -> Player:
    """A registered player, a level such as `level3`, or an importable `module:Class`.

    Settings may also follow the name, as on the command line. A class is imported, so seat a name that comes from a
    stranger only if it is in `catanbot.bots()`.
    """
    if not isinstance(name, str):
        raise TypeError(f"a player's name is a str, not {type(name).__name__}")
    source, written_settings = split_settings(name)
    _check_for_a_bare_setting(source)
    entry = _class_entry(source) if CLASS_PATH.fullmatch(source) else find(source)
    return PlayerSpec.of(name, entry, parse_settings(written_settings) | settings).build(seed)


def split_settings(written: str) -> tuple[str, str]:
    r"""The name, class or path, and its settings. The colons of `C:\mine.bot` and `module:Class` are their own."""
    if search := _SEARCH_WITH_A_PATH.fullmatch(written):  # whose settings may hold a path
        return search[1], search[2]
    source, colon, settings = written.rpartition(":")
    is_class = CLASS_PATH.fullmatch(written) and settings not in _BOT_SETTINGS
    return (source, settings) if colon and not is_class and not _looks_like_a_path(settings) else (written, "")


def _looks_like_a_path(text: str) -> bool:
    return "/" in text or "\\" in text or text.lower().endswith(BOT_SUFFIX)


def _check_for_common_mistakes(source: str) -> None:
    """Names two slips that would otherwise be reported as a bad bot, a missing file or a missing module."""
    if script := _PYTHON_FILE.fullmatch(source):
        example = f"{script['module']}:{script['name'] or 'Class'}"
        raise ValueError(
            f"a Python player is named by its module, not its file: {example}, with its folder on PYTHONPATH"
        )
    if "=" in split_settings(source)[1]:
        raise ValueError("settings have commas between them, as in mine.bot:depth=2,guard=true")
    _check_for_a_bare_setting(source)


def _check_for_a_bare_setting(source: str) -> None:
    """`house:shrewd` and `mine.bot:deep` have the form of `module:Class`, but name a player and a setting."""
    if CLASS_PATH.fullmatch(source):
        name, _, setting = source.partition(":")
        is_file = name.lower().endswith(BOT_SUFFIX) and Path(name).is_file()
        if is_file or (is_player_name(name) and find_spec(name) is None):
            parse_settings(setting)  # refuses it, for having no value


def _entry_for(source: str) -> Entry:
    if CLASS_PATH.fullmatch(source) and not _looks_like_a_path(source):
        return _class_entry(source)
    if _looks_like_a_path(source) or Path(source).suffix:
        return Entry(name=source, label=source, description="", text=load_bot(source).text)
    try:
        return find(source)
    except ValueError as error:
        advice = "a bot of your own is given by its path, such as mine.bot, and a Python player as module:Class"
        meant = similar_file_name(Path(source))
        raise ValueError(f"{error}; {advice}" + (f"; this folder has {meant}" if meant else "")) from None


def _class_entry(path: str) -> Entry:
    return Entry(name=path, label=path, description="", factory=path)
