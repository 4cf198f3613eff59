"""Runs the compiled kernel: one decision from a view, or a whole game."""

import ctypes
import mmap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from threading import local
from typing import Any, NamedTuple, get_type_hints

from catanbot_runtime.model.cards import VICTORY_POINT
from catanbot_runtime.model.moves import Move
from catanbot_runtime.model.packing import count_of
from catanbot_runtime.model.position import Position
from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.native import flatten, game_loop, model
from catanbot_runtime.native.exports import symbol_of
from catanbot_runtime.native.jit import Library
from catanbot_runtime.native.memory import address_of, clear_bytes
from catanbot_runtime.native.rules import movegen, moves, roads, sha256
from catanbot_runtime.native.rules.state import Chance, View
from catanbot_runtime.native.search import root
from catanbot_runtime.rules.movegen import legal_options
from catanbot_runtime.rules.state import State
from catanbot_runtime.search.root import Choice, Fallback

MOST_MEMO_BYTES = 1 << 19

_FALLBACKS: dict[int, Fallback | None] = {root.NO_FALLBACK: None, root.SHALLOWER: "shallower", root.PARTIAL: "partial"}


@dataclass(frozen=True, slots=True, eq=False)
class NativeFormula:
    """A bot in machine code, which is freed with this object. It is safe to share between threads and games."""

    entries: model.Formula
    memo_bytes: int
    library: Library


class NativePlayer(NamedTuple):
    """A bot, or `random` if it has no formula."""

    seed: int
    formula: NativeFormula | None = None
    depth: int = 1
    limit: int = 0  # on the steps of a decision


class SeatResult(NamedTuple):
    points: int
    made: dict[type[Move], int]  # its moves, by kind
    partnered: int  # the trades that rivals closed with it
    decisions: int
    steps: int
    out_of_steps: int


class GameResult(NamedTuple):
    answers: list[int]
    winner: int | None
    turns: int
    seats: list[SeatResult]


def _reserved(ctype: Any) -> Any:
    """Zeros that take memory only where they are written."""
    return ctype.from_buffer(mmap.mmap(-1, ctypes.sizeof(ctype), access=mmap.ACCESS_COPY))


class _Workspace:
    """The memory that one seat searches in. It keeps its caches for as long as the bot, the board and the rules stay."""

    def __init__(self, roads_to: int) -> None:
        self.search: root.Search = _reserved(root.Search)
        self._evaluator = self.search.expectimax.evaluator
        self._memos = _reserved(ctypes.c_char * MOST_MEMO_BYTES)
        self._evaluator.frame.memos, self._evaluator.frame.roads_to = address_of(self._memos), roads_to
        self._owners: tuple[object, ...] = (None,) * 3  # also keeps alive all that the search points to

    def prepare(self, player: NativePlayer, board: model.Board, rules: model.Ruleset) -> root.Search:
        assert player.formula is not None
        owners = player.formula, board, rules
        if owners != self._owners:
            self._owners, self.search.is_new, self._evaluator.formula = owners, True, player.formula.entries
            clear_bytes(self._memos, player.formula.memo_bytes)
            clear_bytes(self._evaluator.frame.routes)
        self.search.depth, self._evaluator.limit = player.depth, player.limit
        return self.search


class Kernel:
    """It is safe to share between threads, and releases the interpreter's lock while it works."""

    def __init__(self, code: bytes) -> None:
        self._library = Library(code)
        self._play, self._list_options, self._choose, self._start_with = map(
            self._function, (game_loop.play, movegen.list_options, root.choose, sha256.start_with)
        )
        self._roads_to = self._library.address_of(symbol_of(roads.roads_to))
        self._stream = lru_cache(maxsize=64)(self._new_stream)
        self._of_thread = local()

    def decide(self, player: NativePlayer, view: ViewData) -> Choice | None:
        """The bot's choice, or None if the Python engine has to make it."""
        try:
            flat = flatten.flat_view(view)
        except flatten.Unflattenable:
            return None
        if not self._with_options(flat, view):
            return None
        search, stream = self._search(player, view.position), self._stream(f"{player.seed}:{view.position.seat}:")
        self._choose(address_of(search), address_of(flat), address_of(stream))
        choice = search.choice
        if choice.fallback not in _FALLBACKS:
            return None
        return Choice(choice.index, choice.steps, choice.depth, _FALLBACKS[choice.fallback])

    def evaluate(
        self, formula: NativeFormula, position: Position, seat: int, part: str = "score", **values: float
    ) -> tuple[float, int]:
        """An entry's value and steps."""
        frame = self._search(NativePlayer(0, formula), position).expectimax.evaluator.frame
        for name, value in values.items():
            setattr(frame, name, value)
        flat = flatten.flat_position(position)
        entry = ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_int64] * 3)(getattr(formula.entries, part))
        return entry(address_of(flat), seat, address_of(frame)), frame.steps

    def play(self, start: State, seed: int, players: Sequence[NativePlayer]) -> GameResult | None:
        """Plays from `start` to the end, with the chance of `seed`. None if the Python engine has to play this game."""
        game = game_loop.Game()
        try:
            game.state = flatten.flat_state(
                start, Chance(*(self._stream(f"{seed}:{each}:") for each in ("dice", "deck", "steal")))
            )
        except flatten.Unflattenable:
            return None
        board, rules = flatten.flat_board(start.board_state.board), flatten.flat_rules(start.rules)
        for seat, player in enumerate(players):
            seated = game.players[seat]
            seated.random_bits, seated.is_bot = self._stream(f"{player.seed}:{seat}:"), player.formula is not None
            if seated.is_bot:
                seated.search = ctypes.pointer(self._workspace(seat).prepare(player, board, rules))
        answers: list[int] = []
        status = game_loop.PAUSED
        while status == game_loop.PAUSED:
            status = self._play(address_of(game))
            answers += game.answers[: game.answered]
        return _result_of(game, answers) if status == game_loop.FINISHED else None

    def _function(self, function: Callable[..., object]) -> Callable[..., int]:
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

    def _workspace(self, seat: int) -> _Workspace:
        workspaces: dict[int, _Workspace] = vars(self._of_thread).setdefault("workspaces", {})
        if seat not in workspaces:
            workspaces[seat] = _Workspace(self._roads_to)
        return workspaces[seat]

    def _search(self, player: NativePlayer, position: Position) -> root.Search:
        board, rules = flatten.flat_board(position.board_state.board), flatten.flat_rules(position.rules)
        return self._workspace(position.seat).prepare(player, board, rules)

    def _with_options(self, flat: View, view: ViewData) -> bool:
        """Lists the options that the view has, which a host may have narrowed. False if some of them are not legal."""
        assert view.decision is not None
        wanted = view.decision.options
        if self._list_options(address_of(flat)) == len(wanted):
            return True
        legal = legal_options(view.position, view.turn_state, view.packed_new_dev)
        kept = [flat.options.moves[place] for place, option in enumerate(legal) if option in wanted]
        flat.options.count = len(kept)
        for place, move in enumerate(kept):
            flat.options.moves[place] = move
        return len(kept) == len(wanted)


def _result_of(game: game_loop.Game, answers: list[int]) -> GameResult:
    state, seats = game.state, []
    for seat in range(state.rules.contents.seats):
        tally = game.tallies[seat]
        points = state.board_state.points[seat] + count_of(state.devs[seat], VICTORY_POINT)
        made = dict(zip(moves.KINDS, tally.made, strict=True))
        seats.append(SeatResult(points, made, tally.partnered, tally.decisions, tally.steps, tally.out_of_steps))
    winner = state.turn_state.winner
    return GameResult(answers, None if winner == model.NONE else winner, state.counters.turn, seats)
