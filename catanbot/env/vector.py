"""The Gymnasium vector environment."""

from typing import Any, Unpack

import numpy as np
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from catanbot.encoding import Observation
from catanbot.env import spaces
from catanbot.env.games import Games
from catanbot.env.task import Opponents, task_of
from catanbot.formulas.compiling import CompiledBot
from catanbot_runtime.arguments import checked_count, checked_seed
from catanbot_runtime.errors import IllegalMove
from catanbot_runtime.game.record import Record
from catanbot_runtime.game.rule_options import RuleOptions
from catanbot_runtime.game.view import View

MOST_ENVS = 16_384


class CatanVectorEnv(VectorEnv[Any, Any, Any], EzPickle):
    """`num_envs` games that the kernel steps together. It takes the arguments of `CatanEnv`.

    Without `opponents` it is self-play: each observation is that of the seat to act, and each reward goes to the seat
    that acted. The step after a game's last ignores its action, and starts a new game.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012 (Gymnasium declares it so)

    def __init__(
        self,
        num_envs: int = 1,
        seats: int | None = None,
        *,
        opponents: Opponents | None = None,
        seat: int | None = None,
        reward: str | CompiledBot = "win",
        illegal_reward: float | None = None,
        seed: int | None = None,
        render_mode: None = None,
        **options: Unpack[RuleOptions],
    ) -> None:
        if render_mode is not None:
            raise ValueError("a batch has no render_mode; view(index).to_svg() draws one of its games")
        self.num_envs = checked_count("num_envs", num_envs, 1, MOST_ENVS)
        self._games = Games(task_of(seats, options, opponents, seat, reward, illegal_reward), self.num_envs, seed)
        self.single_observation_space, self.single_action_space = spaces.observation_space(), spaces.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._every = np.broadcast_to(True, self.num_envs)
        given = {"opponents": opponents, "seat": seat, "reward": reward, "illegal_reward": illegal_reward}
        EzPickle.__init__(self, num_envs, seats, **given, seed=seed, **options)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise ValueError("a game that has ended is reset by the next step, so there is no reset_mask")
        super().reset(seed=None if seed is None else checked_seed(seed))
        return self._games.reset(seed), self._info()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], NDArray[np.bool], NDArray[np.bool], dict[str, Any]]:
        given = np.asarray(actions)
        if given.shape != (self.num_envs,) or given.dtype.kind not in "iu":
            wanted = f"{self.num_envs} whole numbers, one for each game"
            raise IllegalMove(f"actions must be {wanted}, not {given.dtype} of shape {given.shape}")
        observation, steps = self._games.step(given.astype(np.int64, order="C")), self._games.steps
        return observation, steps["reward"].copy(), steps["terminated"].copy(), steps["truncated"].copy(), self._info()

    def view(self, index: int) -> View:
        """The view that this game's last observation encodes."""
        return self._games.view(checked_count("index", index, 0, self.num_envs - 1))

    def record(self, index: int) -> Record:
        """A game that the last step ended."""
        return self._games.record(checked_count("index", index, 0, self.num_envs - 1))

    def _info(self) -> dict[str, Any]:
        """A key with an underscore is Gymnasium's way to say which games have a value."""
        steps, every = self._games.steps, self._every
        rewards = steps["rewards"][:, : self._games.task.rules.seats].copy()
        return {"seat": steps["seat"].copy(), "_seat": every, "rewards": rewards, "_rewards": every}
