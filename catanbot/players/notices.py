"""Tells a user what may be wrong with the players that they named. By default, logging goes to standard error."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from catanbot.formulas.folders import read_folder
from catanbot.formulas.loading import BOT_SUFFIX
from catanbot.players.registry import is_shipped
from catanbot.players.spec import PlayerSpec, split_settings
from catanbot.support.files import BadFile
from catanbot_compiler.diagnostics.excerpt import printable

_log = logging.getLogger(__name__)


def warn_about(specs: Sequence[PlayerSpec], written: Iterable[str]) -> None:
    """Logs each warning once, however many seats a bot has. `written` are the players as the user gave them."""
    warn_of_namesakes(written)
    for warning in dict.fromkeys(warning for spec in specs for warning in spec.warnings):
        _log.warning("%s\n", warning)


def warn_of(findings: Iterable[object]) -> None:
    for finding in findings:
        _log.warning("%s", printable(str(finding)))


def warn_of_namesakes(written: Iterable[str]) -> None:
    """A shipped player's name never means a local file or folder, which its user may have thought that it did."""
    sources = dict.fromkeys(split_settings(each)[0] for each in written)
    given = {Path(source) for source in sources if not is_shipped(source)}
    for name in filter(is_shipped, sources):
        for path in Path(name), Path(name + BOT_SUFFIX):
            if path not in given and (kind := _kind_of(path)):
                _log.warning("%s is the shipped player, not the %s here; for that, write ./%s", name, kind, path)


def _kind_of(path: Path) -> str | None:
    """None unless the path could stand for a player."""
    with suppress(OSError, BadFile):
        if path.is_file():
            return f"file {path}"
        if path.is_dir() and read_folder(str(path)):
            return f"folder {path}/"
    return None
