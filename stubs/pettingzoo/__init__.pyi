from typing import Any, Generic, TypeVar

Agent = TypeVar("Agent")
Observation = TypeVar("Observation")
Action = TypeVar("Action")

class AECEnv(Generic[Agent, Observation, Action]):
    metadata: dict[str, Any]
    agents: list[Agent]
    agent_selection: Agent
    infos: dict[Agent, dict[str, Any]]
    def _accumulate_rewards(self) -> None: ...
    def _was_dead_step(self, action: Action) -> None: ...
