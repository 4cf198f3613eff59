"""Seat drivers get the moves of hosted players: in the event loop, from a worker process, or from an agent."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Protocol

from catanbot.hosting.server.clients import TurnLock
from catanbot.hosting.server.games.table import Table
from catanbot.hosting.server.logs import failure, log
from catanbot.hosting.server.metrics import Metrics
from catanbot.hosting.server.policies import PolicyCatalogue
from catanbot.hosting.server.schemas import BotSeat, OpenSeat, PolicySeat
from catanbot.hosting.server.setup import Setup
from catanbot.hosting.server.work.jobs import StoredPlayer
from catanbot.hosting.server.work.scheduler import Owner
from catanbot.hosting.server.work.thinking import Thinker, Thinking
from catanbot.players.agents.forfeit import AgentError
from catanbot.players.agents.player import agent_in
from catanbot.players.house import HousePlayer
from catanbot.players.protocol import Answer, Player
from catanbot.players.spec import PlayerSpec
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_runtime.game.view import View

_INLINE_POLICIES = ("house", "random")  # these answer faster than a round trip to a worker
_SHUTDOWN_NOTICE = 0.5  # seconds; uvicorn looks for a signal every 0.1


class SeatDriver(Protocol):
    async def answer(self, view: View) -> Answer:
        """Raises `AgentError` if the player forfeits its seat."""

    async def close(self, view: View) -> None:
        """Frees the player's resources. `view` is the seat's last view."""
        return


class SeatDriverFactory:
    def __init__(self, catalogue: PolicyCatalogue, store: Path, thinking: Thinking, metrics: Metrics) -> None:
        self._catalogue, self._store, self._thinking, self._metrics = catalogue, store, thinking, metrics
        self._inline_lock = TurnLock()

    def house_driver(self, table: Table, seat: int) -> SeatDriver:
        return _InlineDriver(HousePlayer(table.setup.player_seed(seat)), table.client, self._inline_lock, self._metrics)

    def driver_for(self, table: Table, seat: int) -> SeatDriver:
        seating, seed = table.setup.seats[seat], table.setup.player_seed(seat)
        if seat in table.forfeits or isinstance(seating, OpenSeat):
            return self.house_driver(table, seat)
        if isinstance(seating, BotSeat):
            return _WorkerDriver(table, StoredPlayer(self._store, seating), seed, self._thinking)
        spec = self._spec_of(seating)
        if spec.name in _INLINE_POLICIES and not spec.guard:
            return _InlineDriver(spec.build(seed), table.client, self._inline_lock, self._metrics)
        if self._catalogue.is_agent(seating):
            return _AgentDriver(spec.build(seed), self._metrics)
        return _WorkerDriver(table, spec, seed, self._thinking)

    def count_agents(self, setup: Setup) -> int:
        return sum(map(self._catalogue.is_agent, setup.seats))

    def _spec_of(self, seating: PolicySeat) -> PlayerSpec:
        try:
            entry = self._catalogue.find(seating.name)
        except ValueError:
            raise AgentError("crash", "was no longer on offer when the server restarted") from None
        return PlayerSpec.of(entry.name, entry, {"guard": True} if seating.guard else {})


class _InlineDriver(SeatDriver):
    def __init__(self, player: Player, client: str, lock: TurnLock, metrics: Metrics) -> None:
        self._player, self._client, self._inline_lock, self._metrics = player, client, lock, metrics

    async def answer(self, view: View) -> Answer:
        # One answer per iteration of the event loop, so that a request never waits behind a hundred tables.
        async with self._inline_lock.held_by(self._client):
            await asyncio.sleep(0)
        self._metrics.count_decision("move", "python", None)
        return self._player.choose(view)


class _WorkerDriver(SeatDriver):
    """Sends even a forced move to a worker, because a faster answer would reveal that the move was forced."""

    def __init__(self, table: Table, player: Thinker, seed: int, thinking: Thinking) -> None:
        self._table, self._player, self._seed, self._thinking = table, player, seed, thinking

    async def answer(self, view: View) -> Answer:
        table = self._table
        owner = Owner("move", table.client, table.id, view.seat, is_attended=table.is_attended)
        try:
            return await self._thinking.decide(owner, self._player, self._seed, view)
        except AgentError:
            raise
        except KeyError:
            raise AgentError("crash", "was deleted from the server's store") from None
        except BotError as error:
            raise AgentError("refused", f"is refused by this release of catanbot, at {error}") from None
        except Exception as error:
            log.error({"event": "player_failed", "game": table.id, **failure(error)})
            raise AgentError("crash", f"failed with {type(error).__name__}: {error}") from error


class _AgentDriver(SeatDriver):
    """Drives an agent process. It waits for it and ends it on threads of its own, so that it blocks no shared pool."""

    def __init__(self, player: Player, metrics: Metrics) -> None:
        agent = agent_in(player)
        assert agent is not None
        self._player, self._agent = player, agent  # the player may be the agent's guard
        self._metrics = metrics
        self._threads = ThreadPoolExecutor(2, thread_name_prefix="agent")

    async def answer(self, view: View) -> Answer:
        try:
            answer = await asyncio.get_running_loop().run_in_executor(self._threads, self._player.choose, view)
        except OSError as error:
            raise AgentError("crash", f"could not be started: {error.strerror}") from error
        if self._agent.error:
            if self._agent.error.cause == "crash":
                # A service manager signals the server and its agents together. The shutdown then cancels this task.
                await asyncio.sleep(_SHUTDOWN_NOTICE)
            raise self._agent.error
        self._metrics.count_decision("move", "agent", None)
        return answer

    async def close(self, view: View) -> None:
        closing = self._threads.submit(partial(self._agent.finish, view) if view.over else self._agent.close)
        self._threads.shutdown(wait=False)
        await asyncio.shield(asyncio.wrap_future(closing))  # the process must end even if this task is cancelled
