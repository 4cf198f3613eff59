"""Asks hosted players through the workers, counts their decisions, and has the native kernel built for them."""

import asyncio
import os
import subprocess
import sys

from catanbot.engines.choice import Engine
from catanbot.hosting.server.logs import log
from catanbot.hosting.server.metrics import Metrics
from catanbot.hosting.server.schemas import Chosen
from catanbot.hosting.server.work import jobs
from catanbot.hosting.server.work.jobs import Decided, Question, StoredPlayer
from catanbot.hosting.server.work.scheduler import Owner
from catanbot.hosting.server.work.workers import Workers
from catanbot.players.protocol import Answer
from catanbot.players.spec import PlayerSpec
from catanbot_runtime.game.view import View

Thinker = StoredPlayer | PlayerSpec


class Thinking:
    def __init__(self, workers: Workers, engine: Engine, metrics: Metrics) -> None:
        self._workers, self._engine, self._metrics = workers, engine, metrics
        self._kernel_build: asyncio.Task[None] | None = None

    async def decide(self, owner: Owner, player: Thinker, seed: int, view: View) -> Answer:
        """Raises as `jobs.decide` does."""
        question = Question(player, seed, self._engine)
        decided = await self._workers.run(_with_guess(owner, player), jobs.decide, question, view)
        self._count(owner, decided)
        return decided.answer

    async def choose(
        self, owner: Owner, player: Thinker, seed: int, view_json: bytes, table_sizes: tuple[int, ...], *, ranked: bool
    ) -> Chosen:
        arguments = Question(player, seed, self._engine), view_json, table_sizes, ranked
        decided, chosen = await self._workers.run(_with_guess(owner, player), jobs.choose, *arguments)
        if chosen.option is not None:
            self._count(owner, decided)
        return chosen

    async def aclose(self) -> None:
        if self._kernel_build:
            self._kernel_build.cancel()
            await asyncio.wait([self._kernel_build])

    def _count(self, owner: Owner, decided: Decided) -> None:
        self._metrics.count_decision(owner.kind, decided.engine, decided.choice)
        if decided.lacks_kernel and self._kernel_build is None:
            self._kernel_build = asyncio.create_task(_build_kernel())


def _with_guess(owner: Owner, player: Thinker) -> Owner:
    """A player that the operator offers counts as cheap until it is seen not to be."""
    return owner._replace(guess=0) if isinstance(player, PlayerSpec) else owner


async def _build_kernel() -> None:
    log.info({"event": "kernel_build_started"})
    try:
        build = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", f"{__package__}.kernel_build"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,
        )
    except (OSError, NotImplementedError) as error:  # some event loops cannot start a process
        log.warning({"event": "native_unavailable", "reason": f"its build cannot start: {error!r}"})
        return
    assert build.stdin is not None
    assert build.stdout is not None
    try:
        reason = (await build.stdout.read()).decode(errors="replace").strip()
        await build.wait()
    finally:
        build.stdin.close()
        await build.wait()
    if reason or build.returncode:
        log.warning({"event": "native_unavailable", "reason": reason or f"its build ended with {build.returncode}"})
    else:
        log.info({"event": "kernel_built"})
