"""What the workers do. A job is given a view, and never a game, a token or a game's seed."""

from functools import cache
from pathlib import Path

from catanbot.formulas.store import BotStore
from catanbot.players.bot import Bot
from catanbot.players.protocol import Answer
from catanbot.players.spec import PlayerSpec
from catanbot_runtime.game.view import View

_store = cache(BotStore)


def put_bot(store: Path, text: str) -> int:
    """The bot's `max_steps`, once it is on disk."""
    bots = _store(store)
    return bots.get(bots.put(text)).max_steps


def rebuild_bot(store: Path, bot_hash: str) -> tuple[int, str]:
    """The `max_steps` and text of a bot whose code is missing or out of date."""
    bot = _store(store).get(bot_hash)
    return bot.max_steps, bot.text


def answer_as_bot(store: Path, bot_hash: str, depth: int, think_longer: bool, seed: int, view: View) -> Answer:
    return Bot(_store(store).get(bot_hash), seed=seed, depth=depth, think_longer=think_longer).choose(view)


def answer_as_policy(spec: PlayerSpec, seed: int, view: View) -> Answer:
    """The player is built for each decision, since any worker may be asked for any of them."""
    return spec.build(seed).choose(view)
