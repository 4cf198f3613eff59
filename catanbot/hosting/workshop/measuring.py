"""One match at a time, played in the background, whose figures may be read as it goes."""

import asyncio
import logging
from collections import deque
from collections.abc import Iterator
from contextlib import aclosing
from itertools import islice
from typing import Literal

from msgspec import Struct

from catanbot.formulas.compiling import compile_bot
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.server.workers import Workers
from catanbot.hosting.workshop.schemas import Draft, MatchRequest
from catanbot.players.levels import LEVELS, level_for
from catanbot.players.registry import find
from catanbot.players.spec import PlayerSpec
from catanbot.stats.outcomes import Rotation
from catanbot.stats.sequential import DEFAULT_ERROR_RATE, SequentialTest, Verdict
from catanbot.stats.summary import Rate
from catanbot.tournaments.fixtures import Fixture, Recorded
from catanbot.tournaments.progress import wins_and_finished
from catanbot.tournaments.rotation import Job
from catanbot.tournaments.run.pools import JOBS_FOR_A_WORKER
from catanbot.tournaments.schedule import rotations_for
from catanbot.tournaments.worker import serialise_job, work
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.rng import derive_seed, secret_seed

_log = logging.getLogger("catanbot.server")

_MEASURED, _OPPONENT = range(2)

Status = Literal["running", "finished", "cancelled", "failed"]


class Finding(Struct):
    opponent: str
    games: int
    unfinished: int
    win_rate: Rate | None
    verdict: Verdict


class Progress(Struct):
    status: Status
    bot: str
    seats: int
    target: int
    par: float  # the win rate of an equal
    confidence: float
    games: int
    most_games: int
    findings: list[Finding]


class _Pairing:
    """The test is sequential, so its interval holds however often it is read and whenever the match is cancelled."""

    def __init__(self, opponent: PlayerSpec, label: str, seats: int) -> None:
        self.opponent, self._label = opponent, label
        self._test = SequentialTest(1 / seats, seats, DEFAULT_ERROR_RATE)
        self._games = self._finished = 0

    def add(self, rotation: Rotation) -> None:
        wins, finished = wins_and_finished(rotation, _MEASURED)
        self._test.add(wins, finished)
        self._games += len(rotation.games)
        self._finished += finished

    def finding(self) -> Finding:
        return Finding(self._label, self._games, self._games - self._finished, self._test.rate(), self._test.verdict())


class Match:
    def __init__(self, request: MatchRequest, workers: int) -> None:
        """It starts at once."""
        self._request, self._bot = request, _spec_of(request.bot)
        opponents = _ladder() if request.against is None else [(_spec_of(request.against), request.against.name)]
        self._pairings = [_Pairing(spec, label, request.seats) for spec, label in opponents]
        self._rotations = rotations_for(request.games, request.seats)
        self.status: Status = "running"
        self._playing = asyncio.create_task(self._run_to_end(Workers(workers)))

    def progress(self) -> Progress:
        request, findings = self._request, [pairing.finding() for pairing in self._pairings]
        return Progress(
            status=self.status,
            bot=request.bot.name,
            seats=request.seats,
            target=request.target,
            par=1 / request.seats,
            confidence=1 - DEFAULT_ERROR_RATE,
            games=sum(finding.games for finding in findings),
            most_games=self._rotations * request.seats * len(findings),
            findings=findings,
        )

    async def cancel(self) -> None:
        """When this returns, its workers are gone. What was played still counts."""
        if self.status == "running":
            self.status = "cancelled"
            self._playing.cancel()
        await asyncio.wait([self._playing])

    async def _run_to_end(self, workers: Workers) -> None:
        async with aclosing(workers):
            try:
                await self._play(workers)
            except Exception:
                _log.exception("the match cannot go on")
                self.status = "failed"
            else:
                self.status = "finished"

    async def _play(self, workers: Workers) -> None:
        """Rotations count in the order of the schedule. In the order they end, short games would be favoured."""
        jobs = self._jobs()
        flying: deque[tuple[_Pairing, asyncio.Task[Recorded]]] = deque()
        async with asyncio.TaskGroup() as tasks:
            while True:
                for pairing, job in islice(jobs, workers.count * JOBS_FOR_A_WORKER - len(flying)):
                    flying.append((pairing, tasks.create_task(workers.run(work, *serialise_job(job)))))
                if not flying:
                    return
                pairing, first = flying.popleft()
                pairing.add((await first).rotation)

    def _jobs(self) -> Iterator[tuple[_Pairing, Job]]:
        """The opponents take turns, so that all their figures grow together."""
        seed, rules, rivals = secret_seed(), Ruleset(self._request.seats, self._request.target), self._request.seats - 1
        for index in range(self._rotations):
            fixture = Fixture((_MEASURED, *[_OPPONENT] * rivals), derive_seed(seed, "workshop", index))
            for pairing in self._pairings:
                yield pairing, Job(index, fixture, (self._bot, *[pairing.opponent] * rivals), rules)


def _spec_of(draft: Draft) -> PlayerSpec:
    """Without `think_longer`, since in measured games every bot has the same steps."""
    try:
        return PlayerSpec(draft.name, compile_bot(draft.text).text, draft.depth)
    except BotError as error:
        raise ApiError("bot_refused", f"{draft.name} has a mistake at {error}", error.errors) from None


def _ladder() -> list[tuple[PlayerSpec, str]]:
    names = {level: level_for(level) for level in LEVELS}
    return [(PlayerSpec.registered(name), f"Level {level}: {find(name).label}") for level, name in names.items()]
