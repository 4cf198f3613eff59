"""What the workshop's workers do."""

from catanbot.explain.explanation import Explanation
from catanbot.hosting.workshop.schemas import Draft
from catanbot.players.bot import Bot
from catanbot_runtime.game.view import View


def explain(draft: Draft, seed: int, view: View) -> Explanation | None:
    return Bot(draft.text, seed=seed, depth=draft.depth, think_longer=draft.think_longer).explain(view)
