"""`mcts`: a player that tries its options by play-outs in the kernel, with a formula or a learned evaluator."""

from math import inf
from time import monotonic
from typing import TYPE_CHECKING

from catanbot.engines.choice import required_kernel
from catanbot.formulas.compiling import CompiledBot, compile_bot
from catanbot.players.bot import Bot
from catanbot.players.game_order import in_game_order
from catanbot.players.loader import callable_fingerprint
from catanbot.players.registry import bots
from catanbot.players.shipped.entries import SEARCH_FORMULA, SIMULATIONS
from catanbot_runtime.arguments import checked_seed
from catanbot_runtime.game.view import View

if TYPE_CHECKING:
    from catanbot.search.learned import Evaluator

_MOVES = "899c0a6be65b"  # starts the fingerprint, and changes only when the search's moves do
_DEPTH = 2


class TreeSearch:
    """Runs at most `simulations` play-outs a decision. `formula` is a compiled bot, or the name of a registered one.

    An `evaluator` takes the formula's place. After `deadline` seconds it plays the best move so far. Without one, a
    choice depends on the settings, the seed and the view alone.
    """

    def __init__(
        self,
        seed: int = 0,
        simulations: int = SIMULATIONS,
        formula: CompiledBot | str = SEARCH_FORMULA,
        deadline: float | None = None,
        evaluator: "Evaluator | None" = None,
    ) -> None:
        if type(simulations) is not int or simulations < 1:
            raise ValueError(f"simulations must be a whole number, 1 or more, not {simulations!r}")
        if deadline is not None and (type(deadline) not in (int, float) or not deadline >= 0):
            raise ValueError(f"deadline must be a number of seconds, 0 or more, not {deadline!r}")
        if evaluator is not None and formula != SEARCH_FORMULA:
            raise ValueError("an evaluator takes the formula's place, so give one of the two")
        required_kernel("it")
        self._search = _FormulaSearch(formula, seed) if evaluator is None else _LearnedSearch(evaluator, seed)
        self._simulations, self._deadline = simulations, inf if deadline is None else deadline
        self.fingerprint = f"{_MOVES} {self._search.fingerprint}"

    @in_game_order
    def choose(self, view: View) -> int | None:
        if view.decision is None:
            return None
        ends_at = monotonic() + self._deadline
        return self._search.best(view, self._simulations, ends_at) if len(view.decision.options) > 1 else 0


class _FormulaSearch:
    def __init__(self, formula: CompiledBot | str, seed: int) -> None:
        from catanbot.search.chances import scale_of  # `search` imports LLVM, which some machines lack

        if not isinstance(formula, CompiledBot):
            texts = {name: entry.text for name, entry in bots().items() if entry.text is not None}
            if formula not in texts:
                yours = "your own bot, as a .bot file in a command or a compiled bot in Python"
                raise ValueError(f"formula must be one of {', '.join(texts)}, or {yours}; not {formula!r}")
            formula = compile_bot(texts[formula])
        self._bot = Bot(formula, seed, _DEPTH, engine="native")
        if not (player := self._bot._native_player()):
            raise ValueError("formula must be small enough for the native engine to compile")
        self._scale, self.fingerprint = scale_of(required_kernel("it"), player._replace(seed=0)), formula.hash[:16]

    def best(self, view: View, simulations: int, ends_at: float) -> int:
        from catanbot.search.best_move import best_move

        choice, player = self._bot.decide(view), self._bot._native_player()
        assert choice is not None
        assert player is not None
        if not choice.steps:  # it wins at once
            return choice.index
        return best_move(required_kernel("it"), player, self._scale, view, choice.index, simulations, ends_at)


class _LearnedSearch:
    def __init__(self, evaluator: "Evaluator", seed: int) -> None:
        if not callable(evaluator):
            named = "only a command or a tournament imports one that is named as module:function"
            raise ValueError(f"evaluator must be callable, not {evaluator!r}; {named}")
        self._evaluator, self._seed = evaluator, checked_seed(seed)
        self.fingerprint = f"learned {callable_fingerprint(evaluator)}"

    def best(self, view: View, simulations: int, ends_at: float) -> int:
        from catanbot.search.learned import learned_move

        return learned_move(required_kernel("it"), self._evaluator, view, self._seed, simulations, ends_at)
