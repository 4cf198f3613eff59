"""The PettingZoo environment."""

from typing import Any, Unpack

from gymnasium import Space
from gymnasium.error import ResetNeeded
from gymnasium.utils import EzPickle
from pettingzoo import AECEnv

from catanbot.encoding import Observation
from catanbot.env import spaces
from catanbot.env.games import Games, as_actions
from catanbot.env.single import checked_render_mode
from catanbot.env.task import task_of
from catanbot.formulas.compiling import CompiledBot
from catanbot_runtime.formats.actions import ENCODING_VERSION
from catanbot_runtime.game.record import Record
from catanbot_runtime.game.rule_options import RuleOptions
from catanbot_runtime.game.view import View


class CatanAECEnv(AECEnv[str, Observation, int | None], EzPickle):
    """Every seat is an agent, from `player_0` on. The other arguments are those of `CatanEnv`."""

    metadata = {  # noqa: RUF012 (PettingZoo declares it so)
        "name": f"catanbot_v{ENCODING_VERSION}",
        "render_modes": ["svg"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        seats: int | None = None,
        *,
        reward: str | CompiledBot = "win",
        illegal_reward: float | None = None,
        seed: int | None = None,
        render_mode: str | None = None,
        **options: Unpack[RuleOptions],
    ) -> None:
        self._games = Games(task_of(seats, options, None, None, reward, illegal_reward), 1, seed)
        self.possible_agents = [f"player_{seat}" for seat in range(self._games.task.rules.seats)]
        self.agents, self.render_mode = [], checked_render_mode(render_mode)
        self.observation_spaces = {agent: spaces.observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.action_space() for agent in self.possible_agents}
        given = {"reward": reward, "illegal_reward": illegal_reward, "seed": seed, "render_mode": render_mode}
        EzPickle.__init__(self, seats, **given, **options)

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._games.reset(seed)
        self.agents = self.possible_agents.copy()
        self.infos = {agent: {} for agent in self.agents}
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._read_step()

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise ResetNeeded("no agent is in play; call reset()")
        if self._games.ended:
            self._was_dead_step(action)
            return
        self._games.step(as_actions(action))
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._read_step()
        self._accumulate_rewards()

    def observe(self, agent: str) -> Observation:
        return self._games.observe(0, self._seat_of(agent))

    def view(self, agent: str) -> View:
        """The view that `observe` encodes."""
        return self._games.view(0, self._seat_of(agent))

    def record(self) -> Record:
        """The game of the episode that has just ended."""
        return self._games.record(0)

    def render(self) -> str | None:
        return self.view(self.agent_selection).to_svg() if self.render_mode else None

    def close(self) -> None:
        """It holds nothing but memory. PettingZoo asks for this method wherever there is `render`."""

    def _seat_of(self, agent: str) -> int:
        if agent not in self.possible_agents:
            raise ValueError(f"there is no agent {agent!r}; they are {', '.join(self.possible_agents)}")
        return self.possible_agents.index(agent)

    def _read_step(self) -> None:
        rewards, _, seat, _, terminated, truncated, _ = self._games.steps.item(0)
        self.agent_selection = self.possible_agents[seat]
        self.rewards = dict(zip(self.agents, rewards.tolist(), strict=False))
        self.terminations = dict.fromkeys(self.agents, terminated)
        self.truncations = dict.fromkeys(self.agents, truncated)
