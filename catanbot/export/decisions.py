"""A row for each decision. The kernel replays the games and encodes them."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice, takewhile

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from catanbot.encoding import FEATURES, addresses_in, blank_observation
from catanbot.engines.choice import required_kernel
from catanbot.export.games import SEAT_COLUMNS, seat_rows
from catanbot.support.files import BadFile
from catanbot.tournaments.game_codec import unpack_answers
from catanbot.tournaments.store.games import StoredGame, stored_games
from catanbot.tournaments.store.reader import Reader
from catanbot_runtime.formats.actions import ACTIONS, ENCODING_VERSION, action_id
from catanbot_runtime.game.game import Game
from catanbot_runtime.model.geometry import MAX_SEATS, mask_of
from catanbot_runtime.model.moves import MOVE_NAMES, Offer
from catanbot_runtime.native.learning import replay
from catanbot_runtime.native.memory import address_of, set_address
from catanbot_runtime.native.rules.moves import OFFER
from catanbot_runtime.native.rules.state import OVER
from catanbot_runtime.native.simulator import leaf_at
from catanbot_runtime.rng import derive_seed

_ROWS = 2048  # that make a batch
_PLIES_AT_ONCE = 256
_FREE_OFFER = len(ACTIONS)  # in place of an action
_MOVES = pa.array([*(move.move for move in ACTIONS), "offer"])

SCHEMA = pa.schema(
    [
        *SEAT_COLUMNS,
        ("ply", pa.int64()),
        ("move", pa.string()),
        ("action", pa.int16()),
        pa.field("observation", pa.list_(pa.field("element", pa.uint8(), False), len(FEATURES)), False),
        pa.field("action_mask", pa.list_(pa.field("element", pa.int8(), False), len(ACTIONS)), False),
    ],
    metadata={"encoding": str(ENCODING_VERSION), "features": json.dumps(FEATURES)},
)


def decision_batches(
    stored: Reader, progress: Callable[[int], None], *, every: int, kinds: Collection[str], all_seats: bool
) -> Iterator[pa.RecordBatch]:
    """`kinds` names the moves to keep. A batch uses memory that the next one is written to."""
    encoder, games = _Encoder(every, kinds, all_seats), stored_games(stored)
    for recorded in map(stored.rotation, range(stored.rotations)):
        for place, game in enumerate(islice(games, len(recorded.answers))):
            try:
                yield from encoder.add(game, stored.start_of(recorded, place), unpack_answers(recorded.answers[place]))
            except (ValueError, OverflowError) as error:
                begun = f"the run was begun by catanbot {stored.header.version}"
                raise BadFile(stored.path, f"{begun}, and here game {game.game:,} does not replay: {error}") from None
            progress(game.game)
    yield encoder.take_batch()


class _Encoder:
    def __init__(self, every: int, kinds: Collection[str], all_seats: bool) -> None:
        self._kernel, self._replay = required_kernel("an export of decisions"), replay.Replay()
        self._replay.every, self._replay.all_seats = every, all_seats
        self._replay.kinds = mask_of(map(MOVE_NAMES.index, kinds))
        room = _ROWS + (_PLIES_AT_ONCE + 1) * MAX_SEATS
        self._encoded = blank_observation(room)
        self._plies, self._seats, self._actions, self._first_seats = np.empty((4, room), np.int64)
        arrays = self._plies, self._seats, self._actions
        addresses = *(each.ctypes.data for each in arrays), *addresses_in(self._encoded)
        for field, address in zip(("plies", "seats", "actions", "observations", "masks"), addresses, strict=True):
            set_address(self._replay, field, address)
        self._seat_rows: list[dict[str, object]] = []  # `_first_seats` gives each row its game's place in these

    def add(self, stored: StoredGame, start: Game, answers: Sequence[int | Offer]) -> Iterator[pa.RecordBatch]:
        """Gives the batches that fill up. Raises `ValueError` unless the answers lead to the stored result."""
        self._replay.state = self._kernel.flat_game(start._state)
        self._replay.remainder = derive_seed(stored.game, "export") % self._replay.every
        first_ply, played = start.ply, 0
        while played < len(answers):
            first_row, answer = self._replay.rows, answers[played]
            if isinstance(answer, Offer):
                self._play_offer(start, answers[start.ply - first_ply : played], answer)
                played += 1
            else:
                played += self._play_options(answers[played : played + _PLIES_AT_ONCE])
            if self._replay.rows > first_row:
                self._first_seats[first_row : self._replay.rows] = len(self._seat_rows)
                self._seat_rows += seat_rows(stored)
            if self._replay.rows >= _ROWS:
                yield self.take_batch()
        state = self._replay.state
        ended = state.turn_state.phase == OVER, leaf_at(state.turn_state, ()).winner, state.counters.turn
        if ended != (True, stored.winner, stored.turns):
            raise ValueError("its answers lead to another result")

    def take_batch(self) -> pa.RecordBatch:
        rows, self._replay.rows = self._replay.rows, 0
        seats, self._seat_rows = pa.RecordBatch.from_pylist(self._seat_rows, SEAT_COLUMNS), []
        actions = self._actions[:rows]
        is_idle = actions == replay.NO_ACTION
        columns = [
            *seats.take(self._first_seats[:rows] + self._seats[:rows]).columns,
            pa.array(self._plies[:rows]),
            _MOVES.take(pa.array(actions, mask=is_idle)),
            pa.array(actions.astype(np.int16), mask=is_idle | (actions == _FREE_OFFER)),
            _lists(self._encoded["observation"][:rows], "observation"),
            _lists(self._encoded["action_mask"][:rows], "action_mask"),
        ]
        return pa.RecordBatch.from_arrays(columns, schema=SCHEMA)

    def _play_options(self, answers: Sequence[int | Offer]) -> int:
        """Up to the first free offer. Returns how many it played."""
        indexes = np.array(list(takewhile(lambda answer: type(answer) is int, answers)), np.int64)
        play = self._kernel.function(replay.replay_answers)
        if play(address_of(self._replay), indexes.ctypes.data, len(indexes)) < len(indexes):
            raise ValueError("an answer is no option's index")
        return len(indexes)

    def _play_offer(self, game: Game, earlier: Sequence[int | Offer], offer: Offer) -> None:
        """Only the Python engine can make a free offer. So it catches up with the `earlier` answers first."""
        for answer in earlier:
            game.apply(game.to_act, answer)
        action = action_id(offer, game.view(game.to_act).position)
        write_rows = self._kernel.function(replay.write_rows)
        write_rows(address_of(self._replay), OFFER, _FREE_OFFER if action is None else action)
        game.apply(game.to_act, offer)
        self._replay.state = self._kernel.flat_game(game._state)


def _lists(rows: NDArray[np.integer], column: str) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(rows.ravel(), type=SCHEMA.field(column).type)
