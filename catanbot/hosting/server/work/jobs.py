"""The functions that run in worker processes. They get a seat's view, and never a game, a token or a game's seed."""

import time
from collections.abc import Callable
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from catanbot.engines.choice import Engine
from catanbot.explain.explanation import Explanation
from catanbot.formulas.compiling import CompiledBot, compile_bot
from catanbot.formulas.store import BotStore
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.schemas import BotSeat, Chosen, Ranked
from catanbot.hosting.server.work.engine_switch import EngineSwitch
from catanbot.players.agents.forfeit import AgentError
from catanbot.players.bot import Bot
from catanbot.players.loader import describe
from catanbot.players.protocol import Answer
from catanbot.players.spec import PlayerSpec
from catanbot_runtime.arguments import as_int
from catanbot_runtime.errors import FormatError
from catanbot_runtime.game.view import View
from catanbot_runtime.model.moves import Offer, Option
from catanbot_runtime.search.root import Choice

T = TypeVar("T")

_KEPT_BOTS = 64

_store = cache(BotStore)
_switch = EngineSwitch()


class StoredPlayer(NamedTuple):
    store: Path
    seat: BotSeat


class Question(NamedTuple):
    """Who is to decide. `engine` is the fastest that it may use."""

    player: StoredPlayer | PlayerSpec
    seed: int
    engine: Engine


class Decided(NamedTuple):
    answer: Answer
    choice: Choice | None = None  # a bot's
    engine: Engine = "python"
    lacks_kernel: bool = False


def warm_up() -> None:
    """Sending this to a process makes it import all that the other jobs need."""


def timed(job: Callable[[], T]) -> tuple[T, float]:
    started = time.thread_time()
    return job(), time.thread_time() - started


def put_bot(store: Path, text: str) -> tuple[int, int, list[dict[str, object]]]:
    """Compiles and stores a bot. Returns its `max_steps`, its depth and its warnings."""
    bots = _store(store)
    bot = bots.get(bots.put(text))
    return bot.max_steps, bot.depth, [warning.to_dict() for warning in bot.warnings]


def rebuild_bot(store: Path, bot_hash: str) -> tuple[int, int]:
    """Recompiles a stored bot whose code is missing or out of date. Returns its `max_steps` and its depth."""
    bot = _store(store).get(bot_hash)
    return bot.max_steps, bot.depth


def decide(question: Question, view: View) -> Decided:
    """Raises as `BotStore.get` does, and `AgentError` if a Python player fails."""
    bot = _bot_for(question)
    if bot is None:
        return Decided(_python_answer(question, view))
    bot.engine = _switch.engine_for(bot.compiled)
    choice, seconds = timed(partial(bot.decide, view))
    if question.engine == "native" and bot.engine == "python":
        _switch.charge(bot.compiled, seconds)
    return Decided(None if choice is None else choice.index, choice, bot.engine, _switch.lacks_kernel)


def choose(question: Question, view_json: bytes, table_sizes: tuple[int, ...], ranked: bool) -> tuple[Decided, Chosen]:
    """Decides for a host's position, which is read here because reading it can cost more than deciding."""
    try:
        view = View.from_json(view_json)
    except FormatError as error:
        raise ApiError("bad_view", str(error)) from None
    if len(view.seats) not in table_sizes:
        raise ApiError("bad_player", f"this player plays at tables of {', '.join(map(str, table_sizes))} seats")
    if ranked and (bot := _bot_for(question)) and (explanation := bot.explain(view)):
        decided, ranking = Decided(explanation.choice.index, explanation.choice), _ranking(explanation)
    else:
        decided, ranking = decide(question, view), None
    if view.decision is None:
        return decided, Chosen()
    answer, choice, options = decided.answer, decided.choice, view.decision.options
    option: Option
    if isinstance(answer, Offer):
        index, option = options.index(answer) if answer in options else None, answer
    elif (index := as_int(answer)) is not None and 0 <= index < len(options):
        option = options[index]
    else:
        raise AgentError("illegal", "answered with something other than an option")
    if choice is None:
        return decided, Chosen(option, index, str(option))
    return decided, Chosen(option, index, str(option), choice.steps, choice.depth, choice.fallback, ranking)


def explain(text: str, seed: int, depth: int | None, think_longer: bool, guard: bool, view: View) -> Explanation | None:
    """For a bot that need not be stored. Raises `BotError`."""
    return Bot(text, seed, depth, think_longer, guard=guard).explain(view)


def _ranking(explanation: Explanation) -> list[Ranked]:
    """It leaves out the terms, which quote the bot's text."""
    return [
        Ranked(each.index, each.option, str(each.option), each.value, each.is_trade, each.wins)
        for each in explanation.options
    ]


def _bot_for(question: Question) -> Bot | None:
    """None for a player that is not a formula."""
    player = question.player
    if isinstance(player, StoredPlayer):
        seat = player.seat
        return _kept_bot(_store(player.store).get(seat.hash), question.seed, seat.depth, seat.think_longer, seat.guard)
    if player.text is None:
        return None
    return _kept_bot(compile_bot(player.text), question.seed, player.depth, player.think_longer, player.guard)


@lru_cache(_KEPT_BOTS)
def _kept_bot(compiled: CompiledBot, seed: int, depth: int | None, think_longer: bool, guard: bool) -> Bot:
    """A seat's next decision reuses the scores of its last. That changes no move and no step count."""
    return Bot(compiled, seed, depth, think_longer, guard=guard)


def _python_answer(question: Question, view: View) -> Answer:
    """Builds the player anew, so that its answer cannot depend on which worker got its earlier decisions."""
    assert isinstance(question.player, PlayerSpec)
    try:
        return question.player.build(question.seed).choose(view)
    except (Exception, SystemExit) as error:
        raise AgentError("crash", f"failed with {describe(error)}") from None
