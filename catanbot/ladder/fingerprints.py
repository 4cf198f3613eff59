"""What tells a player from its earlier selves, so that no claim outlives the player it was measured on."""

from functools import cache
from hashlib import sha256

import msgspec

from catanbot.players.house import HousePlayer
from catanbot.players.registry import find
from catanbot.players.spec import PlayerSpec
from catanbot_runtime.game.game import Game
from catanbot_runtime.game.view import View

_DIGITS = 16
_ONE_IN_FOR_A_SEARCH = 16  # of the sample decisions


def fingerprint(written: str) -> str:
    """Of a bot, its text and settings. Python may be rewritten freely, so of a class, its settings and its moves."""
    spec = PlayerSpec.parse(written)
    facts: list[object] = [spec.text, spec.depth, spec.guard, sorted(spec.arguments.items())]
    if spec.text is None:
        views, player = _sample_decisions(), spec.build(seed=0)
        if "formula" in spec.arguments:
            facts.append(find(str(spec.arguments["formula"])).text)
            views = views[::_ONE_IN_FOR_A_SEARCH]
        facts.append([player.choose(view) for view in views])
    return sha256(msgspec.json.encode(facts)).hexdigest()[:_DIGITS]


@cache
def _sample_decisions() -> list[View]:
    game, house, views = Game(3, seed=0), HousePlayer(), []
    while not game.over:
        views.append(game.view(game.to_act))
        game.apply(game.to_act, house.choose(views[-1]))
    return views
