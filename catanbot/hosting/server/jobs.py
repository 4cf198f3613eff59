"""The functions that run in worker processes. They get a seat's view, and never a game, a token or a game's seed."""

from functools import cache
from pathlib import Path

from catanbot.formulas.store import BotStore
from catanbot.players.bot import Bot
from catanbot.players.protocol import Answer
from catanbot.players.spec import PlayerSpec
from catanbot_runtime.game.view import View

_store = cache(BotStore)


def put_bot(store: Path, text: str) -> int:
    """Compiles and stores a bot, and returns its `max_steps`."""
    bots = _store(store)
    return bots.get(bots.put(text)).max_steps


def rebuild_bot(store: Path, bot_hash: str) -> tuple[int, str]:
    """Recompiles a stored bot whose code is missing or out of date. Returns its `max_steps` and its text."""
    bot = _store(store).get(bot_hash)
    return bot.max_steps, bot.text


def answer_as_bot(store: Path, bot_hash: str, depth: int, think_longer: bool, seed: int, view: View) -> Answer:
    return Bot(_store(store).get(bot_hash), seed=seed, depth=depth, think_longer=think_longer).choose(view)


def answer_as_policy(spec: PlayerSpec, seed: int, view: View) -> Answer:
    """Builds the player anew for each decision, because any worker may get any decision."""
    return spec.build(seed).choose(view)
