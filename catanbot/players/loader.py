"""Players written in Python, named as `module:Class`. Whatever goes wrong with one becomes a `PlayerError`."""

import inspect
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial, reduce
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from traceback import extract_tb

from catanbot.players.protocol import Player, PlayerError
from catanbot.support.imports import imported_files

_DOTTED = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"
CLASS_PATH = re.compile(f"{_DOTTED}:{_DOTTED}")


def instantiate(path: str, seed: int, settings: Mapping[str, object], *, name: str) -> Player:
    """Passes the settings as keywords, and `seed` too if the class takes one. Messages call the player `name`."""
    factory = imported(path)
    arguments = _arguments_for(factory, seed, settings, name)
    try:
        player = factory(**arguments)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        # A ValueError is how a class refuses a setting, in words of its own.
        reason = str(error) if isinstance(error, ValueError) else describe(error)
        raise PlayerError(f"{name} cannot be built: {reason}") from error
    if not callable(getattr(player, "choose", None)):
        raise PlayerError(f"{name} is not a player: it has no choose(view) method")
    return player


def fingerprint_of(path: str, player: Player) -> str | None:
    """Tells one version of a Python player from another: its own `fingerprint`, or else the hash of its source."""
    factory = imported(path)
    # A function may return someone else's player, whose fingerprint says nothing about the function.
    given = getattr(player if type(player) is factory else factory, "fingerprint", None)
    if not isinstance(given, str):
        return _source_hash(factory)
    is_inherited = "fingerprint" not in vars(factory) and hasattr(factory, "fingerprint")
    return f"{given} {_source_hash(factory)}" if is_inherited else given


def callable_fingerprint(function: Callable[..., object]) -> str:
    """The hash of its source, or of its class's, and then any `fingerprint` that it gives for its data."""
    given = getattr(function, "fingerprint", None)
    while isinstance(function, partial):
        function = function.func
    source: Callable[..., object] = function if inspect.isroutine(function) else type(function)
    return f"{_source_hash(getattr(source, '__func__', source))}" + f" {given}" * isinstance(given, str)


@cache  # the code that was imported goes on playing, even if its file is edited afterwards
def _source_hash(factory: Callable[..., object]) -> str | None:
    """Covers the files that define it and its base classes, and those of its own that it imports.

    Python's own are left out, so that any version will do.
    """
    sources = []
    for module in dict.fromkeys(map(inspect.getmodule, getattr(factory, "__mro__", [factory]))):
        if module is not None and module.__name__.partition(".")[0] not in sys.stdlib_module_names:
            with suppress(OSError, TypeError):  # a class from a notebook or an extension module has no source file
                sources.append(inspect.getsource(module))
    home = inspect.getmodule(factory)
    if sources and home and (file := getattr(home, "__file__", None)):
        files = imported_files(Path(file), home.__package__ or "")
        sources += (each.read_text("utf-8", "replace") for each in files)
    return sha256("".join(sources).encode()).hexdigest() if sources else None


def describe(error: BaseException) -> str:
    """The error in one line, with the place where it was raised, since the command line shows no traceback."""
    told = f"{type(error).__name__}: {error}".removesuffix(": ")
    frames = [frame for frame in extract_tb(error.__traceback__)[1:] if not frame.filename.startswith("<frozen")]
    if not frames or isinstance(error, SyntaxError):
        return told
    return f"{told} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"


def imported(path: str) -> Callable[..., Player]:
    module_name, _, attributes = path.partition(":")
    try:
        module = import_module(module_name)
    except SystemExit:
        advice = 'put its script under if __name__ == "__main__"'
        raise PlayerError(f"{path} cannot be imported: {module_name} exits when it is imported; {advice}") from None
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(f"{error.name}."):
            advice = "install its package, or put its folder on PYTHONPATH"
            raise PlayerError(f"{path} cannot be imported: there is no module {error.name}; {advice}") from None
        raise PlayerError(f"{path} cannot be imported: {describe(error)}") from error
    try:
        found: object = reduce(getattr, attributes.split("."), module)
    except AttributeError:
        raise PlayerError(f"{path} cannot be imported: {module_name} has no {attributes}") from None
    if not callable(found):
        raise PlayerError(f"{path} is not a class or a function")
    return found


def _arguments_for(
    factory: Callable[..., Player], seed: int, settings: Mapping[str, object], name: str
) -> Mapping[str, object]:
    if "seed" in settings:
        raise PlayerError("seed is not a setting: each game gives its players their seeds")
    try:
        parameters = inspect.signature(factory).parameters
    except ValueError:  # some built-in and compiled classes have no signature
        return settings
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    if not takes_any and (unknown := [setting for setting in settings if setting not in parameters]):
        known = ", ".join([*(each for each in parameters if each != "seed"), "guard"])
        raise PlayerError(f"{unknown[0]} is not a setting of {name}, which takes {known}")
    return {"seed": seed, **settings} if takes_any or "seed" in parameters else settings
