"""The players that can be seated by name."""

from collections.abc import Callable

from catanbot.players.house import HousePlayer
from catanbot.players.protocol import Player
from catanbot.players.uniform import RandomPlayer

_PLAIN_PLAYERS: dict[str, Callable[[int], Player]] = {"random": RandomPlayer, "house": HousePlayer}


def player(name: str, seed: int = 0) -> Player:
    """A registered player: `random`, `house`, or one of the example bots."""
    if name not in _PLAIN_PLAYERS:
        raise ValueError(f"there is no player named {name!r}: the names are {', '.join(_PLAIN_PLAYERS)}")
    return _PLAIN_PLAYERS[name](seed)
