"""Views from real games, and ways to spoil the JSON of views and records."""

import json
from functools import cache

from catanbot.players.random_player import RandomPlayer
from catanbot_runtime.game.game import Game


def stages(seats, seed, **settings):
    """One random game, before each move and after the last."""
    game, player = Game(seats, seed, **settings), RandomPlayer(seed)
    yield game
    while not game.over:
        play_on(game, player, 1)
        yield game


def play_on(game, player, plies):
    for _ in range(plies):
        if not game.over:
            game.apply(game.to_act, player.choose(game.view(game.to_act)))
    return game


def situation(view):
    """The phase, with its two kinds of road and of ending told apart."""
    turn_state = view.turn_state
    if turn_state.phase == "over":
        return "unfinished" if turn_state.winner is None else "won"
    return "free_road" if turn_state.free_roads else turn_state.phase


SITUATIONS = (
    "settle",
    "road",
    "turn",
    "build",
    "discard",
    "robber",
    "free_road",
    "answer",
    "confirm",
    "won",
    "unfinished",
)


@cache
def _games_by_situation():
    games = {}
    for seats, settings in ((4, {"max_turns": 3}), (5, {"target": 5}), (4, {})):
        for game in stages(seats, 1, **settings):
            games[situation(game.view(0))] = game.copy()
    return games


def game_in(wanted):
    return _games_by_situation()[wanted].copy()


def edited(document, changes):
    """JSON text with values replaced by path, such as `seats.0.roads`. A function is given the old value."""
    document = json.loads(document)
    for path, value in changes.items():
        *route, last = (int(step) if step.lstrip("-").isdigit() else step for step in path.split("."))
        holder = document
        for step in route:
            holder = holder[step]
        if value is ...:
            del holder[last]
        else:
            holder[last] = value(holder[last]) if callable(value) else value
    return json.dumps(document)


_ODD_VALUES = (None, True, False, -1, 0, 1, 2, 7, 25, 128, 256, 2**63, 10**40, 1.5, "", "ore", "turn", [], [0], {}, ...)


def _paths(value, path):
    yield path
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, child in children:
        yield from _paths(child, f"{path}.{step}")


def mutated(document, donor, random):
    """One small change: an odd value, a nudge, or fields taken from the `donor` document."""
    fields, donated = json.loads(document), json.loads(donor)
    field = random.choice(list(fields))
    path = random.choice(list(_paths(fields[field], field)))

    def nudged(value):
        if isinstance(value, bool):
            return not value
        if isinstance(value, int):
            return value + random.choice((-1, 1))
        return random.choice((value[1:], value[:-1], value[::-1], value + value[-1:])) if type(value) is list else None

    grafts = {name: donated[name] for name in random.sample(list(fields), 2)}
    return edited(document, random.choice(({path: random.choice(_ODD_VALUES)}, {path: nudged}, grafts)))
