"""`mcts`: a player that tries its formula's move against the others, by play-outs in the kernel."""

from math import inf
from time import monotonic

from catanbot.engines.choice import kernel_for
from catanbot.formulas.compiling import CompiledBot, compile_bot
from catanbot.players.bot import Bot
from catanbot.players.game_order import in_game_order
from catanbot.players.registry import bots
from catanbot.players.shipped import SIMULATIONS
from catanbot_runtime.game.view import View

_MOVES = "899c0a6be65b"  # starts the fingerprint, and changes only when the search's moves do
_DEPTH = 2


class TreeSearch:
    """Runs at most `simulations` play-outs a decision. `formula` is a compiled bot, or the name of a registered one.

    After `deadline` seconds it plays the best move so far. Without one, a choice depends on the settings, the seed
    and the view alone.
    """

    def __init__(
        self,
        seed: int = 0,
        simulations: int = SIMULATIONS,
        formula: CompiledBot | str = "champion",
        deadline: float | None = None,
    ) -> None:
        if type(simulations) is not int or simulations < 1:
            raise ValueError(f"simulations must be a whole number, 1 or more, not {simulations!r}")
        if deadline is not None and (type(deadline) not in (int, float) or not deadline >= 0):
            raise ValueError(f"deadline must be a number of seconds, 0 or more, not {deadline!r}")
        if not isinstance(formula, CompiledBot):
            texts = {name: entry.text for name, entry in bots().items() if entry.text is not None}
            if formula not in texts:
                yours = "your own bot, as a .bot file in a command or a compiled bot in Python"
                raise ValueError(f"formula must be one of {', '.join(texts)}, or {yours}; not {formula!r}")
            formula = compile_bot(texts[formula])
        self._bot = Bot(formula, seed, _DEPTH, engine="native")
        if not (kernel := kernel_for("native")):
            raise ValueError("it needs the native engine, which cannot load on this machine")
        if not (player := self._bot._native_player()):
            raise ValueError("formula must be small enough for the native engine to compile")
        from catanbot.search.chances import scale_of  # `search` imports LLVM, which some machines lack

        self._scale = scale_of(kernel, player._replace(seed=0))
        self._simulations, self._deadline = simulations, inf if deadline is None else deadline
        self.fingerprint = f"{_MOVES} {formula.hash[:16]}"

    @in_game_order
    def choose(self, view: View) -> int | None:
        from catanbot.search.best_move import best_move

        ends_at, choice = monotonic() + self._deadline, self._bot.decide(view)
        if choice is None:
            return None
        if not choice.steps:  # it is the only option, or it wins at once
            return choice.index
        kernel, player = kernel_for("native"), self._bot._native_player()
        assert kernel is not None
        assert player is not None
        return best_move(kernel, player, self._scale, view, choice.index, self._simulations, ends_at)
