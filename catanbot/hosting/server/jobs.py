"""The functions that run in worker processes. They get a seat's view, and never a game, a token or a game's seed."""

from functools import cache
from pathlib import Path

from catanbot.engines.choice import Engine
from catanbot.formulas.store import BotStore
from catanbot.hosting.server.schemas import BotSeat
from catanbot.players.agents.forfeit import AgentError
from catanbot.players.bot import Bot
from catanbot.players.protocol import Answer
from catanbot.players.spec import PlayerSpec
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_runtime.game.view import View

_store = cache(BotStore)


def put_bot(store: Path, text: str) -> tuple[int, int, list[dict[str, object]]]:
    """Compiles and stores a bot. Returns its `max_steps`, its depth and its warnings."""
    bots = _store(store)
    bot = bots.get(bots.put(text))
    return bot.max_steps, bot.depth, [warning.to_dict() for warning in bot.warnings]


def rebuild_bot(store: Path, bot_hash: str) -> tuple[int, int]:
    """Recompiles a stored bot whose code is missing or out of date. Returns its `max_steps` and its depth."""
    bot = _store(store).get(bot_hash)
    return bot.max_steps, bot.depth


def answer_as_bot(store: Path, seat: BotSeat, engine: Engine, seed: int, view: View) -> Answer:
    """Raises `AgentError` if the bot has been deleted, or refused by an upgrade, since it was seated."""
    try:
        compiled = _store(store).get(seat.hash)
    except KeyError:
        raise AgentError("crash", "was deleted from the server's store") from None
    except BotError as error:
        raise AgentError("refused", f"is refused by this release of catanbot, at {error}") from None
    return Bot(compiled, seed, seat.depth, seat.think_longer, guard=seat.guard, engine=engine).choose(view)


def answer_as_policy(spec: PlayerSpec, engine: Engine, seed: int, view: View) -> Answer:
    """Builds the player anew for each decision, because any worker may get any decision."""
    return spec.build(seed, engine=engine).choose(view)
