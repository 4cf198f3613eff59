"""The Gymnasium environment."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from catanbot.encoding import Observation
from catanbot.env import spaces
from catanbot.env.games import Games, as_actions
from catanbot.env.task import Opponents, task_of
from catanbot.formulas.compiling import CompiledBot
from catanbot_runtime.arguments import checked_seed
from catanbot_runtime.game.record import Record
from catanbot_runtime.game.rule_options import RuleOptions
from catanbot_runtime.game.view import View


class CatanEnv(gymnasium.Env[Any, np.int64], EzPickle):
    """One learner against `opponents`: a list of players, or one for every other seat.

    The learner has `seat`, or one drawn for each game. `reward` is `"win"`, or a formula whose change is paid at each
    step. An illegal action raises `IllegalMove`, unless there is an `illegal_reward` to end the episode with.
    """

    metadata = {"render_modes": ["svg"], "render_fps": 1}  # noqa: RUF012 (Gymnasium declares it so)

    def __init__(
        self,
        seats: int | None = None,
        *,
        opponents: Opponents = "random",
        seat: int | None = None,
        reward: str | CompiledBot = "win",
        illegal_reward: float | None = None,
        seed: int | None = None,
        render_mode: str | None = None,
        **options: Unpack[RuleOptions],
    ) -> None:
        if opponents is None:
            raise ValueError("CatanEnv needs opponents; CatanAECEnv and CatanVectorEnv are for self-play")
        self._games = Games(task_of(seats, options, opponents, seat, reward, illegal_reward), 1, seed)
        self.observation_space, self.action_space = spaces.observation_space(), spaces.action_space()
        self.render_mode = checked_render_mode(render_mode)
        given = {"opponents": opponents, "seat": seat, "reward": reward, "illegal_reward": illegal_reward}
        EzPickle.__init__(self, seats, **given, seed=seed, render_mode=render_mode, **options)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=None if seed is None else checked_seed(seed))
        observation, _, _, _, info = self._outcome(self._games.reset(seed))
        return observation, info

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._games.ended:
            raise ResetNeeded("the episode has ended; call reset()")
        return self._outcome(self._games.step(as_actions(action)))

    def action_masks(self) -> NDArray[np.bool]:
        """The last observation's mask, as MaskablePPO asks for it."""
        return self._games.observe(0, int(self._games.steps["seat"][0]))["action_mask"].astype(bool)

    def view(self) -> View:
        """The learner's view, which the last observation encodes."""
        return self._games.view(0)

    def record(self) -> Record:
        """The game of the episode that has just ended."""
        return self._games.record(0)

    def render(self) -> Any:
        return self.view().to_svg() if self.render_mode else None

    def _outcome(self, batch: Observation) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        _, reward, seat, _, terminated, truncated, _ = self._games.steps.item(0)
        observation = Observation(observation=batch["observation"][0], action_mask=batch["action_mask"][0])
        return observation, reward, terminated, truncated, {"seat": seat}


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "svg"):
        raise ValueError(f"render_mode is 'svg' or None, not {mode!r}")
    return mode
