"""Advice for a person at the table."""

from catanbot.players.game_order import ViewOrDict, as_view
from catanbot.players.shipped.levels import LEVELS, level_for
from catanbot.players.spec import player
from catanbot_runtime.model.moves import Offer


def hint(view: ViewOrDict) -> int | None:
    """The index of the option that the top level would take, or None if the decision is not this view's to make.

    It takes no seed: the same view always gets the same hint.
    """
    answer = player(level_for(LEVELS[-1])).choose(as_view(view))
    assert not isinstance(answer, Offer)  # shipped players make only the listed offers
    return answer
