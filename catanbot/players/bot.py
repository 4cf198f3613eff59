"""`Bot`: a player that searches with a compiled formula."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from catanbot.engines.choice import Engine, checked_engine, kernel_for
from catanbot.explain.build import explanation_of
from catanbot.explain.explanation import Explanation
from catanbot.formulas.compiling import CompiledBot, compile_bot
from catanbot.players.game_order import ViewOrDict, as_view, same_option, searchable_view, sorted_view
from catanbot.players.guard import guarded_answer
from catanbot.players.house import HousePlayer
from catanbot_runtime.abi import MAX_DEPTH, STEP_LIMIT
from catanbot_runtime.arguments import checked_count, checked_seed
from catanbot_runtime.game.view import View
from catanbot_runtime.search.evaluator import EMPTY_CACHE, LONGER_STEP_LIMIT, EvalCache
from catanbot_runtime.search.root import Choice, RootSearch

if TYPE_CHECKING:
    from catanbot_runtime.native.kernel import NativePlayer

_ONLY_OPTION = Choice(index=0, steps=0, depth=0, fallback=None)
_MOST_SCORES_KEPT = 2000


class Bot:
    """Plays by its formula, `depth` moves ahead: by default, as many as its settings note says.

    A choice depends on the text, these settings and the view alone. It is the same on either `engine`.
    """

    def __init__(
        self,
        bot: CompiledBot | str,
        seed: int = 0,
        depth: int | None = None,
        think_longer: bool = False,
        *,
        guard: bool = False,
        engine: Engine = "python",
    ) -> None:
        self.compiled = bot if isinstance(bot, CompiledBot) else compile_bot(bot)
        depth = self.compiled.depth if depth is None else checked_count("depth", depth, 1, MAX_DEPTH)
        self.seed, self.depth, self.think_longer = checked_seed(seed), depth, bool(think_longer)
        self.guard, self.engine, self._house = bool(guard), checked_engine(engine), HousePlayer(seed)
        self._caches: dict[tuple[CompiledBot, int], EvalCache] = {}  # each seat's last decision, which the next reuses

    def choose(self, view: ViewOrDict) -> int | None:
        """The index of an option, or None if the decision is not this view's to make."""
        choice = self.decide(view)
        return None if choice is None else choice.index

    def decide(self, view: ViewOrDict) -> Choice | None:
        """As `choose`, with the steps taken, the depth finished and any fallback."""
        view = as_view(view)
        if view.decision is None:
            return None
        if len(view.decision.options) == 1:
            return _ONLY_OPTION
        return self._guarded(view, self._native_choice(view) or self._python_choice(view))

    def explain(self, view: ViewOrDict) -> Explanation | None:
        """What `decide` does with this view, and why. It prints in plain words."""
        view = as_view(view)
        if view.decision is None:
            return None
        search, listed = self._search(view), view.decision.options
        found = self._listed_choice(view, search) if len(listed) > 1 else _ONLY_OPTION
        choice = self._guarded(view, found)
        explanation = explanation_of(
            search, _moved(found, view, search.view), _moved(choice, view, search.view), self.compiled
        )
        options = (
            replace(each, index=listed.index(each.option)) for each in explanation.options if each.option in listed
        )
        return replace(explanation, choice=choice, options=tuple(options))

    def _native_player(self) -> "NativePlayer | None":
        """None if the bot is too large to compile. Call it only where the kernel has loaded."""
        from catanbot_runtime.native.kernel import NativePlayer

        formula = self.compiled._native
        return NativePlayer(self.seed, formula, self.depth, self._limit) if formula else None

    def _native_choice(self, view: View) -> Choice | None:
        """None where the Python engine has to decide."""
        if not ((kernel := kernel_for(self.engine)) and (player := self._native_player())):
            return None
        searched = searchable_view(view)
        choice = kernel.decide(player, searched)
        return _moved(choice, searched, view) if choice and _is_listed(choice, searched, view) else None

    def _python_choice(self, view: View) -> Choice:
        key = self.compiled, view.position.seat
        search = self._search(view, self._caches.get(key, EMPTY_CACHE))
        choice = self._listed_choice(view, search)
        cache = search.evaluator.cache
        self._caches[key] = cache if len(cache) <= _MOST_SCORES_KEPT else EMPTY_CACHE
        return choice

    def _listed_choice(self, view: View, search: RootSearch) -> Choice:
        """Runs the search, and gives its choice as an index into the view's own options."""
        choice = search.choose(self.depth, self._house)
        if _is_listed(choice, search.view, view):
            return _moved(choice, search.view, view)
        # It would rather not trade, but the host lists only trades.
        ranks = {index: rank for index, rank in (search.ranks | search.offer_ranks).items() if index != choice.index}
        if ranks:
            return _moved(replace(choice, index=max(ranks, key=ranks.__getitem__)), search.view, view)
        return replace(choice, index=self._house.choose(view))

    def _guarded(self, view: View, choice: Choice) -> Choice:
        if not self.guard:
            return choice
        ordered = sorted_view(view)
        index = guarded_answer(ordered, same_option(choice.index, view, ordered), self._house)
        return replace(choice, index=same_option(index, ordered, view))

    @property
    def _limit(self) -> int:
        return LONGER_STEP_LIMIT if self.think_longer else STEP_LIMIT

    def _search(self, view: View, earlier: EvalCache | None = None) -> RootSearch:
        formula = self.compiled._formula
        return RootSearch(formula, searchable_view(view), seed=self.seed, limit=self._limit, earlier=earlier)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_caches": {}}

    def __repr__(self) -> str:
        return f"<Bot {self.compiled.hash[:12]}, depth {self.depth}>"


def _is_listed(choice: Choice, source: View, target: View) -> bool:
    assert source.decision is not None
    assert target.decision is not None
    return source is target or source.decision.options[choice.index] in target.decision.options


def _moved(choice: Choice, source: View, target: View) -> Choice:
    return choice if source is target else replace(choice, index=same_option(choice.index, source, target))
