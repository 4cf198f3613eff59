"""Loads the compiled kernel, gives it memory to search in, and asks it for single decisions."""

import ctypes
import mmap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple, get_type_hints

from catanbot_runtime.model.geometry import MAX_SEATS
from catanbot_runtime.model.moves import Offer
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.native import flatten, game_loop, model, playout
from catanbot_runtime.native.exports import symbol_of
from catanbot_runtime.native.jit import Library
from catanbot_runtime.native.memory import address_of, clear_bytes, items_of, set_items
from catanbot_runtime.native.rules import movegen, roads, sha256, state
from catanbot_runtime.native.search import evaluator, root
from catanbot_runtime.rules.chance import SeededChance
from catanbot_runtime.rules.movegen import legal_options
from catanbot_runtime.rules.state import State
from catanbot_runtime.search.root import Choice, Fallback

_FALLBACKS: dict[int, Fallback | None] = {root.NO_FALLBACK: None, root.SHALLOWER: "shallower", root.PARTIAL: "partial"}
_Entry = ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_int64] * 3)


@dataclass(frozen=True, slots=True, eq=False)
class NativeFormula:
    """A bot in machine code, which is freed with this object. It is safe to share between threads and games."""

    entries: model.Formula
    memo_bytes: int
    library: Library
    numbers: tuple[float, ...] = ()  # for its slots


class NativePlayer(NamedTuple):
    """A bot, or `random` if it has no formula."""

    seed: int
    formula: NativeFormula | None = None
    depth: int = 1
    limit: int = 0  # on the steps of a decision


def _reserved(ctype: Any) -> Any:
    """Zeros that take memory only where they are written."""
    return ctype.from_buffer(mmap.mmap(-1, ctypes.sizeof(ctype), access=mmap.ACCESS_COPY))


class Workspace:
    """The memory that one seat searches in. It keeps its caches while the bot, the board and the rules stay."""

    def __init__(self, roads_to: int, idle: list["Workspace"]) -> None:
        self.search: root.Search = _reserved(root.Search)
        self._evaluator, self._idle = self.search.expectimax.evaluator, idle
        self._memos = _reserved(ctypes.c_char * model.MOST_MEMO_BYTES)
        self._evaluator.frame.memos, self._evaluator.frame.roads_to = address_of(self._memos), roads_to
        self._owners: tuple[object, ...] = ()  # also keeps alive all that the search points to

    def prepare(self, player: NativePlayer, board: model.Board, rules: model.Ruleset) -> None:
        assert player.formula is not None
        owners = player.formula, board, rules
        if owners != self._owners:
            self.search.is_new, self._evaluator.formula = True, player.formula.entries
            clear_bytes(self._memos, player.formula.memo_bytes)
            clear_bytes(self._evaluator.frame.routes)
            set_items(self._evaluator.frame.numbers, player.formula.numbers)
            self._owners = owners
        self.search.depth, self._evaluator.limit = player.depth, player.limit

    def __enter__(self) -> root.Search:
        return self.search

    def __exit__(self, *error: object) -> None:
        self._idle.append(self)


class Kernel:
    """It is safe to share between threads, and releases the interpreter's lock while it works."""

    def __init__(self, code: bytes) -> None:
        self._library = Library(code)
        self.function = cache(self._new_function)
        self.play = self.function(game_loop.play)
        self.play_out = self.function(playout.play_out)
        self._list_options = self.function(movegen.list_options)
        self._choose = self.function(root.choose)
        self._score_batch = self.function(evaluator.score_batch)
        self._start_with = self.function(sha256.start_with)
        self._stream = lru_cache(maxsize=64)(self._new_stream)
        self._idle: list[list[Workspace]] = [[] for _ in range(MAX_SEATS)]

    def decide(self, player: NativePlayer, view: ViewData) -> Choice | None:
        """The bot's choice, or None if the Python engine has to make it."""
        try:
            flat = flatten.flat_view(view)
        except flatten.Unflattenable:
            return None
        if not self.list_options(flat, view):
            return None
        stream = self.random_bits(player, view.position.seat)
        with self._workspace_for(player, view.position) as search:
            self._choose(address_of(search), address_of(flat), address_of(stream))
            choice = search.choice
            if choice.fallback not in _FALLBACKS:
                return None
            return Choice(choice.index, choice.steps, choice.depth, _FALLBACKS[choice.fallback])

    def evaluate(
        self, formula: NativeFormula, position: Position, seat: int, part: str = "score", **values: float
    ) -> tuple[float, int]:
        """An entry's value and steps."""
        flat = flatten.flat_position(position)
        with self._workspace_for(NativePlayer(0, formula), position) as search:
            frame = search.expectimax.evaluator.frame
            for name, value in values.items():
                setattr(frame, name, value)
            return _Entry(getattr(formula.entries, part))(address_of(flat), seat, address_of(frame)), frame.steps

    def own_scores(self, formulas: Sequence[NativeFormula], positions: Sequence[Position]) -> list[list[float]]:
        """For each formula, each position's own score. The positions are of one game."""
        scores: list[list[float]] = [[] for _ in formulas]
        board, rules = flatten.flat_board(positions[0].board_state.board), flatten.flat_rules(positions[0].rules)
        for first in range(0, len(positions), evaluator.BATCH_SIZE):
            batch, flat = evaluator.Batch(), list(map(flatten.flat_position, positions[first:][: evaluator.BATCH_SIZE]))
            batch.count = len(flat)
            set_items(batch.positions, flat)
            for formula, its_scores in zip(formulas, scores, strict=True):
                with self.workspace(NativePlayer(0, formula), 0, board, rules) as search:
                    self._score_batch(address_of(search.expectimax.evaluator), address_of(batch))
                its_scores += items_of(batch.scores, batch.count)
        return scores

    def list_options(self, flat: state.View, view: ViewData) -> bool:
        """Lists the options that the view has, which a host may have narrowed. False if it has added an offer."""
        assert view.decision is not None
        wanted = view.decision.options
        if isinstance(wanted[-1], Offer) and not flatten.as_listed(wanted[-1]):  # those that a host adds come last
            return False
        if self._list_options(address_of(flat)) == len(wanted):
            return True
        legal = legal_options(view.position, view.turn_state, view.packed_new_dev)
        kept = [flat.options.moves[place] for place, option in enumerate(legal) if option in wanted]
        flat.options.count = len(kept)
        for place, move in enumerate(kept):
            flat.options.moves[place] = move
        return len(kept) == len(wanted)

    def flat_game(self, game: State) -> state.State:
        """Raises `Unflattenable` for a game that only the Python engine can play."""
        if not isinstance(game.chance, SeededChance):
            raise flatten.Unflattenable("the native engine cannot take the dice of a record")
        return flatten.flat_state(game, self.flat_chance(game.chance.seed))

    def flat_chance(self, seed: int) -> state.Chance:
        return state.Chance(*(self._stream(f"{seed}:{purpose}:") for purpose in ("dice", "deck", "steal")))

    def random_bits(self, player: NativePlayer, seat: int) -> sha256.Hash:
        return self._stream(f"{player.seed}:{seat}:")

    def workspace(self, player: NativePlayer, seat: int, board: model.Board, rules: model.Ruleset) -> Workspace:
        """Enter it, to have it alone until you leave. The next to ask for that seat gets it, with its caches."""
        try:
            workspace = self._idle[seat].pop()
        except IndexError:
            workspace = Workspace(self._library.address_of(symbol_of(roads.roads_to)), self._idle[seat])
        workspace.prepare(player, board, rules)
        return workspace

    def _workspace_for(self, player: NativePlayer, position: Position) -> Workspace:
        board, rules = flatten.flat_board(position.board_state.board), flatten.flat_rules(position.rules)
        return self.workspace(player, position.seat, board, rules)

    def _new_function(self, function: Callable[..., object]) -> Callable[..., int]:
        """Numba's convention: pointers to the result and to an exception come first. All the rest are 64 bits wide."""
        prototype = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_int64] * (len(get_type_hints(function)) + 1))
        compiled = prototype(self._library.address_of(symbol_of(function)))

        def call(*arguments: int) -> int:
            result = (ctypes.c_int64 * 2)()
            compiled(address_of(result), address_of(result) + 8, *arguments)
            return int(result[0])

        return call

    def _new_stream(self, prefix: str) -> sha256.Hash:
        stream, text = sha256.Hash(), ctypes.create_string_buffer(prefix.encode())
        self._start_with(address_of(stream), address_of(text), len(prefix))
        return stream
