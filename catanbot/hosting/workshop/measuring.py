"""Plays the workshop's match in the background. Its figures can be read while it runs."""

import asyncio
import logging
from collections.abc import Iterator
from itertools import cycle
from typing import Literal

from msgspec import Struct

from catanbot.engines.choice import Engine
from catanbot.formulas.compiling import compile_bot
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.workshop.schemas import Draft, MatchRequest
from catanbot.players.levels import LEVELS, level_for
from catanbot.players.registry import find
from catanbot.players.spec import PlayerSpec
from catanbot.stats.score import score_of
from catanbot.stats.sequential import DEFAULT_ERROR_RATE, SequentialTest, Verdict
from catanbot.stats.summary import Rate
from catanbot.support.process_pool import ProcessPool, in_order
from catanbot.tournaments.fixtures import Fixture
from catanbot.tournaments.rotation import Job
from catanbot.tournaments.schedule import rotations_for
from catanbot.tournaments.worker import portable
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.rng import derive_seed, secret_seed

_log = logging.getLogger("catanbot.server")

_MEASURED, _OPPONENT = range(2)
_MOST_WARNINGS = 3  # for each bot; the editor lists them all

Status = Literal["running", "finished", "cancelled", "failed"]


class OpponentResult(Struct):
    opponent: str
    games: int
    unfinished: int
    win_rate: Rate | None
    verdict: Verdict


class MatchProgress(Struct):
    status: Status
    bot: str
    seats: int
    target: int
    par: float  # the win rate of an equal
    confidence: float
    games: int
    most_games: int
    findings: list[OpponentResult]
    warnings: list[str]


class Match:
    def __init__(self, request: MatchRequest, workers: int, engine: Engine) -> None:
        """Starts the match at once."""
        self._request, self._bot, self._engine = request, _spec_of(request.bot), engine
        self._opponents = _ladder() if request.against is None else [(_spec_of(request.against), request.against.name)]
        self._warnings = [
            f"{draft.name} has a warning at {warning}"
            for draft in filter(None, (request.bot, request.against))
            for warning in compile_bot(draft.text).warnings[:_MOST_WARNINGS]
        ]
        # A sequential test's interval holds however often it is read, and whenever the match is cancelled.
        self._tests = [SequentialTest(1 / request.seats, request.seats, DEFAULT_ERROR_RATE) for _ in self._opponents]
        self._rotations = rotations_for(request.games, request.seats)
        self.status: Status = "running"
        self._playing = asyncio.create_task(self._play(workers))

    def progress(self) -> MatchProgress:
        request = self._request
        findings = [
            OpponentResult(label, test.games, test.unfinished, test.rate(), test.verdict())
            for (_, label), test in zip(self._opponents, self._tests, strict=True)
        ]
        return MatchProgress(
            status=self.status,
            bot=request.bot.name,
            seats=request.seats,
            target=request.target,
            par=1 / request.seats,
            confidence=1 - DEFAULT_ERROR_RATE,
            games=sum(finding.games for finding in findings),
            most_games=self._rotations * request.seats * len(findings),
            findings=findings,
            warnings=self._warnings,
        )

    async def cancel(self) -> None:
        """When this returns, its workers are gone. What was played still counts."""
        if self.status == "running":
            self.status = "cancelled"
            self._playing.cancel()
        await asyncio.wait([self._playing])

    async def _play(self, workers: int) -> None:
        """Rotations count in the order of the schedule. In the order that they end, short games would be favoured."""
        pool, tests = ProcessPool(workers), cycle(self._tests)
        results = in_order(pool, map(portable, self._jobs()))
        try:
            while recorded := await asyncio.to_thread(lambda: next(results, None)):
                next(tests).add(score_of(recorded.rotation.games, _MEASURED))
        except Exception:
            _log.exception("the match cannot go on")
            self.status = "failed"
        else:
            self.status = "finished"
        finally:
            await asyncio.to_thread(pool.close)  # which also ends the thread that waits for a result

    def _jobs(self) -> Iterator[Job]:
        """The opponents take turns, so that all their figures grow together."""
        seed, rules, rivals = secret_seed(), Ruleset(self._request.seats, self._request.target), self._request.seats - 1
        for index in range(self._rotations):
            fixture = Fixture((_MEASURED, *[_OPPONENT] * rivals), derive_seed(seed, "workshop", index))
            for opponent, _ in self._opponents:
                yield Job(index, fixture, (self._bot, *[opponent] * rivals), rules, engine=self._engine)


def _spec_of(draft: Draft) -> PlayerSpec:
    """Without `think_longer`, since in measured games every bot has the same steps."""
    try:
        compiled = compile_bot(draft.text)
    except BotError as error:
        raise ApiError("bot_refused", f"{draft.name} has a mistake at {error}", error.errors) from None
    return PlayerSpec(draft.name, compiled.text, draft.depth or compiled.depth)


def _ladder() -> list[tuple[PlayerSpec, str]]:
    names = {level: level_for(level) for level in LEVELS}
    return [(PlayerSpec.registered(name), f"Level {level}: {find(name).label}") for level, name in names.items()]
