"""Environments for Gymnasium and PettingZoo, and the encoding that they use. The names below are public."""

from catanbot.support.extras import require_extra

require_extra("research", "catanbot.env")

import gymnasium

from catanbot.encoding import FEATURES, action_of, answer_of, encode, move_of
from catanbot.env.aec import CatanAECEnv
from catanbot.env.single import CatanEnv
from catanbot.env.vector import CatanVectorEnv
from catanbot_runtime.formats.actions import ACTIONS, ENCODING_VERSION

__all__ = [
    "ACTIONS",
    "ENCODING_VERSION",
    "FEATURES",
    "CatanAECEnv",
    "CatanEnv",
    "CatanVectorEnv",
    "action_of",
    "answer_of",
    "encode",
    "move_of",
]

gymnasium.register(
    f"Catanbot-v{ENCODING_VERSION}",
    entry_point="catanbot.env:CatanEnv",
    vector_entry_point="catanbot.env:CatanVectorEnv",
    kwargs={"opponents": "random"},
)
