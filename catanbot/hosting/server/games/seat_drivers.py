"""Whoever answers for a seat that is not open, and where each of them does its thinking."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Protocol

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

_QUICK_POLICIES = ("house", "random")  # they answer in less time than it takes to ask a worker


class SeatDriver(Protocol):
    async def answer(self, view: View) -> Answer:
        """Raises `Fault` to forfeit the seat."""

    async def leave(self, view: View) -> None:
        """It will be asked nothing more. `view` is the last that it may see."""
        return


class SeatDriverFactory:
    def __init__(self, catalogue: PolicyCatalogue, store: Path, workers: Workers) -> None:
        self._catalogue, self._store, self._workers = catalogue, store, workers
        self._turnstile = asyncio.Lock()
        # Tables of bots alone queue here first, so however many there are, one with an open seat waits for one think.
        self._back_of_the_queue = asyncio.Semaphore(workers.count)

    def house(self, setup: Setup, seat: int) -> SeatDriver:
        return _Inline(HousePlayer(setup.player_seed(seat)), self._turnstile)

    def seat(self, setup: Setup, seat: int, *, forfeited: bool) -> SeatDriver:
        seating, seed = setup.seats[seat], setup.player_seed(seat)
        if forfeited or isinstance(seating, OpenSeat):
            return self.house(setup, seat)
        if isinstance(seating, BotSeat):
            job = partial(jobs.answer_as_bot, self._store, seating.hash, seating.depth, seating.think_longer, seed)
        else:
            spec = self._spec_of(seating)
            if spec.name in _QUICK_POLICIES:
                return _Inline(spec.build(seed), self._turnstile)
            if self._catalogue.is_agent(seating):
                return _Agent(spec.build(seed))
            job = partial(jobs.answer_as_policy, spec, seed)
        return _InWorker(job, self._workers, nullcontext() if any(setup.token_digests) else self._back_of_the_queue)

    def agents_at(self, setup: Setup) -> int:
        return sum(map(self._catalogue.is_agent, setup.seats))

    def _spec_of(self, seating: PolicySeat) -> PlayerSpec:
        try:
            entry = self._catalogue.find(seating.name)
        except ValueError:
            raise AgentError("crash", "was no longer on offer when the server restarted") from None
        return PlayerSpec.of(entry.name, entry, {})


class _Inline(SeatDriver):
    def __init__(self, player: Player, turnstile: asyncio.Lock) -> None:
        self._player, self._turnstile = player, turnstile

    async def answer(self, view: View) -> Answer:
        # One such answer for each round of the event loop, so that a request never waits behind a hundred tables.
        async with self._turnstile:
            await asyncio.sleep(0)
        return self._player.choose(view)


class _InWorker(SeatDriver):
    """Even a forced answer goes to a worker, since skipping the queue would show that it was forced."""

    def __init__(
        self, job: Callable[[View], Answer], workers: Workers, queue: AbstractAsyncContextManager[None]
    ) -> None:
        self._job, self._workers, self._queue = job, workers, queue

    async def answer(self, view: View) -> Answer:
        try:
            async with self._queue:
                return await self._workers.run(self._job, view)
        except Exception as error:
            _log.exception("a hosted player failed")
            raise AgentError("crash", "failed, and the server's log says how") from error


class _Agent(SeatDriver):
    """An outside program, with threads of its own to wait for it and to end it, so that it holds up nothing else."""

    def __init__(self, player: Player) -> None:
        agent = agent_in(player)
        assert agent is not None
        self._agent, self._threads = agent, ThreadPoolExecutor(2, thread_name_prefix="agent")

    async def answer(self, view: View) -> Answer:
        try:
            answer = await asyncio.get_running_loop().run_in_executor(self._threads, self._agent.choose, view)
        except OSError as error:
            raise AgentError("crash", f"could not be started: {error.strerror}") from error
        if forfeit := self._agent.forfeit:
            raise AgentError(forfeit.cause, forfeit.detail)
        return answer

    async def leave(self, view: View) -> None:
        leaving = self._threads.submit(partial(self._agent.finish, view) if view.over else self._agent.close)
        self._threads.shutdown(wait=False)
        await asyncio.shield(asyncio.wrap_future(leaving))  # it must go, even if the server is stopping
