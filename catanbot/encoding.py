"""Views as arrays, and moves as ids. The kernel makes the features, as it does for the environments."""

from ctypes import c_char
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from catanbot.engines.choice import required_kernel
from catanbot_runtime.arguments import as_int
from catanbot_runtime.errors import IllegalMove
from catanbot_runtime.formats.actions import ACTIONS, action_id, action_move
from catanbot_runtime.game.view import View
from catanbot_runtime.model.moves import Option
from catanbot_runtime.native import flatten
from catanbot_runtime.native.learning import encoding
from catanbot_runtime.native.learning.features import HIGHEST
from catanbot_runtime.native.memory import address_of

FEATURES = tuple(HIGHEST)


class Observation(TypedDict):
    """In a batch, each array has a row for each view."""

    observation: NDArray[np.uint8]
    action_mask: NDArray[np.int8]


def blank_observation(*rows: int) -> Observation:
    """For the kernel to fill."""
    return {
        "observation": np.empty((*rows, len(FEATURES)), np.uint8),
        "action_mask": np.empty((*rows, len(ACTIONS)), np.int8),
    }


def data_of(array: NDArray[Any]) -> int:
    """The address of a writable array. It takes a quarter of the time of `array.ctypes.data`."""
    return address_of(c_char.from_buffer(array.data))


def addresses_in(observation: Observation) -> tuple[int, int]:
    return data_of(observation["observation"]), data_of(observation["action_mask"])


def first_rows(batch: Observation, rows: int) -> Observation:
    return {"observation": batch["observation"][:rows], "action_mask": batch["action_mask"][:rows]}


def encode(view: View) -> Observation:
    """What an environment would show that seat. The mask is all zeros if the decision is not its to make."""
    flat, encoded = flatten.flat_view(view), blank_observation()
    required_kernel("an encoding").function(encoding.encode)(address_of(flat), addresses_in(encoded)[0])
    encoded["action_mask"][:] = 0
    actions = (action_id(option, view.position) for option in _options(view))
    encoded["action_mask"][[action for action in actions if action is not None]] = 1
    return encoded


def action_of(move: Option, view: View) -> int:
    """The id of a move of the view's seat. Raises `ValueError` for a free offer that no decision lists."""
    if (action := action_id(move, view.position)) is None:
        raise ValueError(f"'{move}' has no action id: only the moves that a decision can list have one")
    return action


def move_of(action: int, view: View) -> Option:
    """The move that an id stands for in this view, whether or not it is legal now."""
    number = as_int(action)
    if number is None or not 0 <= number < len(ACTIONS):
        raise IllegalMove(f"an action is a whole number from 0 to {len(ACTIONS) - 1}, not {action!r}")
    if (move := action_move(number, view.position)) is None:
        raise IllegalMove(f"action {number} names a seat that this table does not have")
    return move


def answer_of(action: int, view: View) -> int:
    """The index of that action among the view's options, which is what a player returns."""
    move, options = move_of(action, view), _options(view)
    if move not in options:
        raise IllegalMove(f"action {action} ({move}) is not legal for seat {view.seat} now; see the action_mask")
    return options.index(move)


def _options(view: View) -> tuple[Option, ...]:
    return view.decision.options if view.decision else ()
