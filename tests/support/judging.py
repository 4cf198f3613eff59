"""Helpers for looking at how a bot chooses."""

from functools import cache

from catanbot import Bot, Game, compile_bot, player
from catanbot_runtime.abi import STEP_LIMIT
from catanbot_runtime.search.root import RootSearch
from tests.support import conformance
from tests.support.games import decisions

YARDSTICK = conformance.bots()["yardstick"]


def chosen(text, view, **settings):
    return view.decision.options[Bot(text, **settings).choose(view)]


def searched(text, view, *, depth=1, limit=STEP_LIMIT, seed=0, optimise=True, earlier=None):
    """The choice, and the search that led to it."""
    formula = compile_bot(text, optimise=optimise)._formula
    search = RootSearch(formula, view, seed=seed, limit=limit, earlier=earlier)
    return search.choose(depth, player("house", seed)), search


def values(text, view, **settings):
    """Each option that was judged, with its value."""
    _, search = searched(text, view, **settings)
    ranks = search.ranks | search.offer_ranks
    return {view.decision.options[index]: rank[0] for index, rank in ranks.items()}


def margin(text, view):
    compiled = compile_bot(text)
    scores = [compiled.evaluate(view, seat).value for seat in range(len(view.seats))]
    return scores.pop(view.seat) - max(scores)


@cache
def real_choices(seats, seed=3):
    """Copies of a game between yardstick bots, at each decision that has a choice."""
    game = Game(seats, seed)
    return [game.copy() for view in decisions(game, Bot(YARDSTICK)) if len(view.decision.options) > 1]


def real_views(seats, seed=3):
    return [game.view(game.to_act) for game in real_choices(seats, seed)]


def won_by(game):
    """The options that win at once by the real rules. A bought card is left out, since its buyer cannot know."""
    seat, wins = game.to_act, []
    for index, move in enumerate(game.view(seat).decision.options):
        if move.move not in ("buy_card", "offer"):
            after = game.copy()
            after.apply(seat, index)
            wins += [index] * (after.winner == seat)
    return wins
