"""Seat drivers get the moves of hosted players: in the event loop, from a worker process, or from an agent."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Protocol

from catanbot.engines.choice import Engine
from catanbot.hosting.server import jobs
from catanbot.hosting.server.policies import PolicyCatalogue
from catanbot.hosting.server.schemas import BotSeat, OpenSeat, PolicySeat
from catanbot.hosting.server.setup import Setup
from catanbot.hosting.server.workers import Workers
from catanbot.players.agents.forfeit import AgentError
from catanbot.players.agents.player import agent_in
from catanbot.players.house import HousePlayer
from catanbot.players.protocol import Answer, Player
from catanbot.players.spec import PlayerSpec
from catanbot_runtime.game.view import View

_log = logging.getLogger("catanbot.server")

_INLINE_POLICIES = ("house", "random")  # these answer faster than a round trip to a worker
_SHUTDOWN_NOTICE = 0.5  # seconds; uvicorn looks for a signal every 0.1


class SeatDriver(Protocol):
    async def answer(self, view: View) -> Answer:
        """Raises `AgentError` if the player forfeits its seat."""

    async def close(self, view: View) -> None:
        """Frees the player's resources. `view` is the seat's last view."""
        return


class SeatDriverFactory:
    def __init__(self, catalogue: PolicyCatalogue, store: Path, workers: Workers, engine: Engine) -> None:
        self._catalogue, self._store, self._workers, self._engine = catalogue, store, workers, engine
        self._inline_lock = asyncio.Lock()
        # Bots-only tables queue here before the pool, so they delay a table with an open seat by one job at most.
        self._bots_only_queue = asyncio.Semaphore(workers.count)

    def house_driver(self, setup: Setup, seat: int) -> SeatDriver:
        return _InlineDriver(HousePlayer(setup.player_seed(seat)), self._inline_lock)

    def driver_for(self, setup: Setup, seat: int, *, forfeited: bool) -> SeatDriver:
        seating, seed = setup.seats[seat], setup.player_seed(seat)
        if forfeited or isinstance(seating, OpenSeat):
            return self.house_driver(setup, seat)
        if isinstance(seating, BotSeat):
            job = partial(jobs.answer_as_bot, self._store, seating, self._engine, seed)
        else:
            spec = self._spec_of(seating)
            if spec.name in _INLINE_POLICIES and not spec.guard:
                return _InlineDriver(spec.build(seed), self._inline_lock)
            if self._catalogue.is_agent(seating):
                return _AgentDriver(spec.build(seed))
            job = partial(jobs.answer_as_policy, spec, self._engine, seed)
        return _WorkerDriver(job, self._workers, nullcontext() if any(setup.token_digests) else self._bots_only_queue)

    def count_agents(self, setup: Setup) -> int:
        return sum(map(self._catalogue.is_agent, setup.seats))

    def _spec_of(self, seating: PolicySeat) -> PlayerSpec:
        try:
            entry = self._catalogue.find(seating.name)
        except ValueError:
            raise AgentError("crash", "was no longer on offer when the server restarted") from None
        return PlayerSpec.of(entry.name, entry, {"guard": True} if seating.guard else {})


class _InlineDriver(SeatDriver):
    def __init__(self, player: Player, lock: asyncio.Lock) -> None:
        self._player, self._inline_lock = player, lock

    async def answer(self, view: View) -> Answer:
        # One answer per iteration of the event loop, so that a request never waits behind a hundred tables.
        async with self._inline_lock:
            await asyncio.sleep(0)
        return self._player.choose(view)


class _WorkerDriver(SeatDriver):
    """Sends even a forced move to a worker, because a faster answer would reveal that the move was forced."""

    def __init__(
        self, job: Callable[[View], Answer], workers: Workers, queue: AbstractAsyncContextManager[None]
    ) -> None:
        self._job, self._workers, self._queue = job, workers, queue

    async def answer(self, view: View) -> Answer:
        try:
            async with self._queue:
                return await self._workers.run(self._job, view)
        except AgentError:
            raise
        except Exception as error:
            _log.exception("a hosted player failed")
            raise AgentError("crash", "failed, and the server's log says how") from error


class _AgentDriver(SeatDriver):
    """Drives an agent process. It waits for it and ends it on threads of its own, so that it blocks no shared pool."""

    def __init__(self, player: Player) -> None:
        agent = agent_in(player)
        assert agent is not None
        self._player, self._agent = player, agent  # the player may be the agent's guard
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
        return answer

    async def close(self, view: View) -> None:
        closing = self._threads.submit(partial(self._agent.finish, view) if view.over else self._agent.close)
        self._threads.shutdown(wait=False)
        await asyncio.shield(asyncio.wrap_future(closing))  # the process must end even if this task is cancelled
