"""A record of a game. It replays without the bots or the seed, and the replay checks every move."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import asdict, astuple

from catanbot_runtime.arguments import as_int, checked_seed
from catanbot_runtime.errors import FormatError, IllegalMove, require
from catanbot_runtime.formats.codec import encode
from catanbot_runtime.formats.record import RecordData, Result, Settings, read_record, write_record
from catanbot_runtime.game.game import Game, play_move
from catanbot_runtime.model.events import Event, full_event
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.model.supply import SUPPLIES
from catanbot_runtime.rng import secret_seed
from catanbot_runtime.rules.chance import ReplayedChance, SeededChance
from catanbot_runtime.rules.state import State


class Record(RecordData, frozen=True):
    """A game's `settings`, `players`, `events` and `result`, with nothing hidden. Immutable, and equal by value."""

    @classmethod
    def _of(cls, state: State, events: tuple[Event, ...], players: Sequence[str] | None) -> Record:
        settings = Settings(**asdict(state.rules))
        names = None if players is None else _checked_names(players, settings.seats)
        return cls(settings, state.board_state.board, names, events, _result_of(state))

    @classmethod
    def from_json(cls, data: str | bytes) -> Record:
        """Read a record and check it by replaying it. Raises `FormatError`, naming the move or field at fault."""
        record = cls(*astuple(read_record(data)))
        record.replay()
        return record

    def to_json(self) -> str:
        return write_record(self)

    def replay(self, ply: int | None = None, *, seed: int | None = None) -> Game:
        """The game after `ply` decisions, or after all of them.

        It can be played on. Dice and cards follow the record while it lasts, and then `seed`, or a secret seed.
        """
        last = len(self.events)
        if ply is None:
            ply = last
        elif as_int(ply) not in range(last + 1):
            raise ValueError(f"there is no ply {ply!r}: this record runs from 0 to {last}")
        return next(game for game in self._play_through(seed) if game.ply == ply)

    def steps(self, *, seed: int | None = None) -> Iterator[Game]:
        """What `replay` gives for each ply in turn, from 0 to the last. Each is a game of its own."""
        return (game.copy() for game in self._play_through(seed))

    def _play_through(self, seed: int | None) -> Iterator[Game]:
        """Yields the same `Game` object before each move, and after the last."""
        fresh = SeededChance(secret_seed() if seed is None else checked_seed(seed))
        chance = ReplayedChance(self.events, SUPPLIES[self.board.layout].deck, fresh)
        state = State.opening(Ruleset(**asdict(self.settings)), self.board, chance)
        game = Game._from_state(state, from_opening=True)
        for event in self.events:
            yield game
            _play(game, event)
        _check_result(self.result, _result_of(state))
        yield game

    def __repr__(self) -> str:
        result = self.result
        ending = "ended unfinished" if result.winner is None else f"won by seat {result.winner}"
        status = ending if result.over else "still in play"
        return f"<Record of {result.plies} plies for {self.settings.seats} seats: {status}>"


def _checked_names(players: Sequence[str], seats: int) -> tuple[str, ...]:
    names = tuple(players) if isinstance(players, Sequence) and not isinstance(players, str) else ()
    if len(names) != seats or not all(isinstance(name, str) for name in names):
        raise ValueError(f"players must be a name for each of the {seats} seats, not {players!r}")
    # A name taken from a file's path may hold lone surrogates, which JSON cannot.
    return tuple(name.encode(errors="replace").decode() for name in names)


def _result_of(state: State) -> Result:
    points = tuple(map(state.points, range(state.rules.seats)))
    return Result(state.ply, state.turn_state.phase == "over", state.turn_state.winner, points)


def _play(game: Game, event: Event) -> None:
    ply, move = game.ply, event.move
    decision = game.view(game.to_act).decision
    if decision is None:
        raise FormatError(f"moves[{ply}]: the game is already over")
    if event.ply != ply:
        raise FormatError(f"moves[{ply}].ply: it is {event.ply}, so moves are missing or out of order")
    if event.seat != game.to_act:
        expected = f"seat {game.to_act} has a {decision.kind!r} decision to make here"
        raise FormatError(f"moves[{ply}].seat: it is {event.seat}, but {expected}")
    try:
        play_move(game, move)
    except ValueError as error:
        reason = error if isinstance(error, IllegalMove) else f"it is not an option of this {decision.kind!r} decision"
        raise FormatError(f"moves[{ply}].move: '{move}' is refused: {reason}") from None
    # If the recorded outcome was impossible, the game drew another.
    if full_event(ply, game._history[-1]).outcome != event.outcome:
        raise FormatError(f"moves[{ply}].outcome: '{move}' cannot have had the outcome {encode(event.outcome)} here")


def _check_result(claimed: Result, replayed: Result) -> None:
    require(
        claimed.plies == replayed.plies,
        "moves",
        f"there are {replayed.plies}, but result.plies is {claimed.plies}; the record was cut short or added to",
    )
    for field, value in asdict(replayed).items():
        require(getattr(claimed, field) == value, f"result.{field}", f"the moves lead to {encode(value)}")
