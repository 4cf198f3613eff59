"""What the workshop's workers do."""

from catanbot.explaining.explanation import Explanation
from catanbot.hosting.workshop.forms import Draft
from catanbot.players.bot import Bot
from catanbot_runtime.game.view import View


def explain(draft: Draft, seed: int, view: View) -> Explanation | None:
    return Bot(draft.text, seed=seed, depth=draft.depth, think_longer=draft.think_longer).explain(view)
