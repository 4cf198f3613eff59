"""The spaces of one game. Each call makes new ones, because a space holds a random generator."""

from __future__ import annotations

import numpy as np
from gymnasium import spaces

from catanbot_runtime.formats.actions import ACTIONS
from catanbot_runtime.native.learning.features import HIGHEST


def observation_space() -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(0, np.array(list(HIGHEST.values()), np.uint8), dtype=np.uint8),
        action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
    )


def action_space() -> spaces.Discrete[np.int64]:
    return spaces.Discrete(len(ACTIONS))
