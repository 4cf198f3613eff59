"""The players that can be seated by name: two plain ones, and the example bots in `bots/`."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from catanbot.players.bot import Bot
from catanbot.players.house import HousePlayer
from catanbot.players.protocol import Player
from catanbot.players.uniform import RandomPlayer

BOT_SUFFIX = ".bot"

_PLAIN_PLAYERS: dict[str, Callable[[int], Player]] = {"random": RandomPlayer, "house": HousePlayer}


@cache
def example_bots() -> Mapping[str, str]:
    """The text of each, by name."""
    entries = sorted((files("catanbot.players") / "bots").iterdir(), key=lambda entry: entry.name)
    bots = (entry for entry in entries if entry.name.endswith(BOT_SUFFIX))
    return {bot.name.removesuffix(BOT_SUFFIX): bot.read_text(encoding="utf-8") for bot in bots}


def player_names() -> list[str]:
    return [*_PLAIN_PLAYERS, *example_bots()]


def check_name(name: str) -> None:
    names = player_names()
    if name not in names:
        nearest = get_close_matches(str(name).lower(), names, n=1)
        guess = f" (did you mean {nearest[0]!r}?)" if nearest else ""
        raise ValueError(f"there is no player named {name!r}{guess}; the names are {', '.join(names)}")


def player(name: str, seed: int = 0) -> Player:
    """A registered player: `random`, `house`, or one of the example bots."""
    check_name(name)
    if name in _PLAIN_PLAYERS:
        return _PLAIN_PLAYERS[name](seed)
    return Bot(example_bots()[name], seed=seed)
