"""Registers `NAME=COMMAND` as a player. The command gets executed, so it must come from the operator."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from catanbot.players.agents.player import DEFAULT_TIMEOUT, AgentPlayer, split_command
from catanbot.players.entry import Entry
from catanbot.players.registry import register, unregister

AGENT_FACTORY = f"{AgentPlayer.__module__}:{AgentPlayer.__name__}"
_MAX_TIMEOUT = 86_400


def agent_entry(definition: str, timeout: float = DEFAULT_TIMEOUT) -> Entry:
    """Raises `ValueError`. The command is a private argument: whoever seats the player cannot see or change it."""
    name, equals, command = (part.strip() for part in definition.partition("="))
    if not equals:
        raise ValueError(f"{definition!r} is not NAME=COMMAND, such as 'mine=python agent.py'")
    if not 0 < timeout <= _MAX_TIMEOUT:
        raise ValueError(f"an agent's timeout is above 0 and at most {_MAX_TIMEOUT:,} seconds, not {timeout:g}")
    if os.name != "posix":
        raise ValueError("agents need Linux, macOS or another Unix; on Windows, use WSL")
    program = split_command(command)[0]
    if shutil.which(program) is None:
        advice = "a script needs its interpreter, as in 'mine=python agent.py', or a path and the right to execute"
        raise ValueError(f"there is no program {program!r} for {name}; {advice}")
    return Entry(
        name=name,
        label=name,
        description="An outside program.",
        factory=AGENT_FACTORY,
        private_arguments={"command": command, "timeout": float(timeout)},
    )


@contextmanager
def agents_registered(definitions: Iterable[str], timeout: float = DEFAULT_TIMEOUT) -> Iterator[None]:
    """Registers the agents for the length of the block. No process starts until an agent has a decision to make."""
    with ExitStack() as stack:
        for definition in definitions:
            entry = agent_entry(definition, timeout)
            register(entry)
            stack.callback(unregister, entry.name)
        yield
