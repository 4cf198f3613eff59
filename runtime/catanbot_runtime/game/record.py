"""A record of a game. It replays without the bots or the seed, and the replay checks every move."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import get_args

from msgspec.structs import asdict, astuple, replace

from catanbot_runtime.arguments import as_int, checked_seat, checked_seed
from catanbot_runtime.errors import FormatError, IllegalMove, require
from catanbot_runtime.formats.codec import Json, encode
from catanbot_runtime.formats.record import Reason, RecordData, Result, Settings, read_record, write_record
from catanbot_runtime.formats.view_forms import require_seat
from catanbot_runtime.game.game import Game, play_move
from catanbot_runtime.model.events import Event, full_event
from catanbot_runtime.model.ruleset import LOWEST_TARGET, Ruleset
from catanbot_runtime.model.supply import SUPPLIES
from catanbot_runtime.model.view_data import ViewData
from catanbot_runtime.rng import secret_seed
from catanbot_runtime.rules.chance import ReplayedChance, SeededChance
from catanbot_runtime.rules.deal import Deal, dealt_state
from catanbot_runtime.rules.state import State
from catanbot_runtime.rules.validate import in_opening


class Record(RecordData, frozen=True):
    """A game's `settings`, `players`, `events` and `result`, with nothing hidden. Immutable, and equal by value."""

    @classmethod
    def _of(cls, state: State, start: Deal | None, events: tuple[Event, ...], players: Sequence[str] | None) -> Record:
        settings = Settings(**asdict(state.rules))
        names = None if players is None else _checked_names(players, settings.seats)
        if start is not None:  # a replay poses every legal option, whichever ones the view listed
            start = replace(start, view=replace(ViewData(*astuple(start.view)), decision=None))
        return cls(settings, state.board_state.board, names, events, _result_of(state), start)

    def _ended(self, reason: Reason | None, winner: int | None) -> Record:
        if reason not in get_args(Reason):
            raise ValueError(f"reason must be one of {', '.join(map(repr, get_args(Reason)))}, not {reason!r}")
        if self.result.over:
            raise ValueError("the game is over by its rules, so it takes no reason or winner")
        winner = None if winner is None else checked_seat(winner, self.settings.seats)
        return replace(self, result=replace(self.result, over=True, winner=winner, reason=reason))

    @classmethod
    def from_json(cls, data: Json) -> Record:
        """Read a record and check it by replaying it. Raises `FormatError`, naming the move or field at fault."""
        record = cls(*astuple(read_record(data)))
        claimed, replayed = record.result, _result_of(record.replay()._state)
        require(
            claimed.plies == replayed.plies,
            "moves",
            f"they make {replayed.plies} plies, but result.plies is {claimed.plies}; "
            "the record was cut short or added to",
        )
        if claimed.over and not replayed.over:
            _require_fields(claimed, replayed, "points")
            require_seat(claimed.winner, record.settings.seats, "result.winner")
            return replace(record, result=replace(claimed, reason=claimed.reason or record._implied_reason()))
        _require_fields(claimed, replayed, "over", "winner", "points")
        require(claimed.reason is None, "result.reason", "it is only for a game that is over before its rules end it")
        return record

    def to_json(self) -> str:
        return write_record(self)

    @property
    def first_ply(self) -> int:
        """The ply of `events[0]`: 0, or that of the view that the game was dealt from."""
        return 0 if self.start is None else self.start.view.ply

    def replay(self, ply: int | None = None, *, seed: int | None = None) -> Game:
        """The game at `ply`, or after all its moves.

        It can be played on. Dice and cards follow the record while it lasts, and then `seed`, or a secret seed.
        """
        first, last = self.first_ply, self.first_ply + len(self.events)
        wanted = last if ply is None else as_int(ply)
        if wanted is None or not first <= wanted <= last:
            raise ValueError(f"there is no ply {ply!r}: this record runs from {first} to {last}")
        return next(game for game in self._play_through(seed) if game.ply == wanted)

    def steps(self, *, seed: int | None = None) -> Iterator[Game]:
        """What `replay` gives for each ply in turn, from the first to the last. Each is a game of its own."""
        return (game.copy() for game in self._play_through(seed))

    def _play_through(self, seed: int | None) -> Iterator[Game]:
        """Yields the same `Game` object before each move, and after the last."""
        fresh, start = SeededChance(secret_seed() if seed is None else checked_seed(seed)), self.start
        if start is None:
            chance = ReplayedChance(self.events, 1, SUPPLIES[self.board.layout].deck, fresh)
            state = State.opening(Ruleset(**asdict(self.settings)), self.board, chance)
        else:
            first_turn = start.view.turn + (start.view.rolled or in_opening(start.view.position))
            state = dealt_state(start, ReplayedChance(self.events, first_turn, start.deck, fresh))
        game = Game._from_state(state, start)
        for index, event in enumerate(self.events):
            yield game
            _play(game, event, index)
        yield game

    def _implied_reason(self) -> Reason:
        """For a result that is over before the game is, and does not say why."""
        if self.result.winner is None:
            return "abandoned"
        best, scorer = LOWEST_TARGET - 1, None
        for game in self._play_through(0):
            state, scorer = game._state, None
            if (points := state.points(state.counters.current)) > best and state.turn_state.phase != "build":
                best, scorer = points, state.counters.current
        require(
            scorer != self.result.winner,
            "result.over",
            f"the moves end as a game to {best} points would, but settings.target is {self.settings.target}; "
            'correct the target, or give a result.reason such as "resignation"',
        )
        return "resignation"

    def __repr__(self) -> str:
        result = self.result
        ending = "ended unfinished" if result.winner is None else f"won by seat {result.winner}"
        status = ending + (f" ({result.reason})" if result.reason else "") if result.over else "still in play"
        return f"<Record of {len(self.events)} plies for {self.settings.seats} seats: {status}>"


def counted_from_zero(record: Record) -> Record:
    """The same game with its first move at ply 0."""
    if record.start is None:
        return record
    return replace(
        record,
        start=replace(record.start, view=replace(record.start.view, ply=0)),
        events=tuple(replace(event, ply=ply) for ply, event in enumerate(record.events)),
        result=replace(record.result, plies=len(record.events)),
    )


def _checked_names(players: Sequence[str], seats: int) -> tuple[str, ...]:
    names = tuple(players) if isinstance(players, Sequence) and not isinstance(players, str) else ()
    if len(names) != seats or not all(isinstance(name, str) for name in names):
        raise ValueError(f"players must be a name for each of the {seats} seats, not {players!r}")
    # A name taken from a file's path may hold lone surrogates, which JSON cannot.
    return tuple(name.encode(errors="replace").decode() for name in names)


def _result_of(state: State) -> Result:
    points = tuple(map(state.points, range(state.rules.seats)))
    return Result(state.ply, state.turn_state.phase == "over", state.turn_state.winner, points)


def _play(game: Game, event: Event, index: int) -> None:
    ply, move = game.ply, event.move
    decision = game.view(game.to_act).decision
    if decision is None:
        raise FormatError(f"moves[{index}]: the game is already over")
    if event.ply != ply:
        raise FormatError(f"moves[{index}].ply: it is {event.ply}, so moves are missing or out of order")
    if event.seat != game.to_act:
        expected = f"seat {game.to_act} has a {decision.kind!r} decision to make here"
        raise FormatError(f"moves[{index}].seat: it is {event.seat}, but {expected}")
    try:
        play_move(game, move)
    except ValueError as error:
        reason = error if isinstance(error, IllegalMove) else f"it is not an option of this {decision.kind!r} decision"
        raise FormatError(f"moves[{index}].move: '{move}' is refused: {reason}") from None
    # If the recorded outcome was impossible, the game drew another.
    if full_event(ply, game._history[-1]).outcome != event.outcome:
        raise FormatError(f"moves[{index}].outcome: '{move}' cannot have had the outcome {encode(event.outcome)} here")


def _require_fields(claimed: Result, replayed: Result, *fields: str) -> None:
    for field in fields:
        value = getattr(replayed, field)
        require(getattr(claimed, field) == value, f"result.{field}", f"the moves lead to {encode(value)}")
