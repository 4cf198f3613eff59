"""A match, whose figures can be read while it runs, and which can be played on once it has ended."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice
from time import monotonic
from typing import Any

import msgspec
from msgspec import Struct

from catanbot.engines.choice import Engine
from catanbot.formulas.compiling import compile_bot
from catanbot.hosting.workshop.jobs.job import Reporter
from catanbot.hosting.workshop.saved_bots import Version
from catanbot.hosting.workshop.schemas import MatchSettings
from catanbot.players.registry import find
from catanbot.players.shipped.levels import LEVELS, level_for
from catanbot.players.spec import PlayerSpec
from catanbot.stats.score import Score, score_of
from catanbot.stats.sequential import DEFAULT_ERROR_RATE, SequentialTest, Verdict
from catanbot.stats.summary import Rate
from catanbot.support.process_pool import ProcessPool, in_order
from catanbot.tournaments.fixtures import Fixture
from catanbot.tournaments.rotation import Job
from catanbot.tournaments.schedule import rotations_for
from catanbot.tournaments.worker import portable
from catanbot_runtime.game.rule_options import ruleset_for
from catanbot_runtime.rng import derive_seed, secret_seed

_MEASURED, _OPPONENT = range(2)
_MOST_WARNINGS = 3  # for each bot; the editor lists them all
_SECONDS_BETWEEN_RESULTS = 0.2


class OpponentResult(Struct):
    opponent: str
    games: int
    unfinished: int
    win_rate: Rate | None
    verdict: Verdict
    scores: list[tuple[Score, int]]  # how many rotations had each, which is all that playing on needs


class MatchResult(Struct):
    seed: str
    rotations: int  # that are planned against each opponent
    confidence: float
    findings: list[OpponentResult]
    warnings: list[str]


class Match:
    """Both versions compile. With an `earlier` result, it plays that match to its end, or else as many games again."""

    def __init__(
        self, settings: MatchSettings, bot: Version, against: Version | None, earlier: dict[str, Any] | None = None
    ) -> None:
        self._rules, self._bot = ruleset_for(settings.seats, settings.rules.options), _spec_of(bot)
        self._opponents = _ladder() if against is None else [_spec_of(against)]
        self._warnings = [
            f"{version.label} has a warning at {warning}"
            for version in filter(None, (bot, against))
            for warning in compile_bot(version.editor_text).warnings[:_MOST_WARNINGS]
        ]
        self._seed, self._rotations = secret_seed(), rotations_for(settings.games, settings.seats)
        self._scores = [Counter[Score]() for _ in self._opponents]
        if earlier:
            result = msgspec.convert(earlier, MatchResult)
            self._seed, self._scores = int(result.seed), [Counter(dict(each.scores)) for each in result.findings]
            is_whole = self._played == result.rotations * len(self._opponents)
            self._rotations = result.rotations + self._rotations * is_whole

    @property
    def _played(self) -> int:
        return sum(scores.total() for scores in self._scores)

    def play(self, workers: int, engine: Engine, reporter: Reporter) -> None:
        """Rotations count in the order of the schedule. In the order that they end, short games would be favoured."""
        seats, shown_at = self._rules.seats, monotonic()
        total, tallies = self._rotations * len(self._opponents) * seats, islice(cycle(self._scores), self._played, None)
        try:
            reporter.result(self._result())
            reporter.progress(self._played * seats, total)
            with closing(ProcessPool(workers)) as pool:
                for recorded in in_order(pool, map(portable, islice(self._jobs(engine), self._played, None))):
                    next(tallies)[score_of(recorded.rotation.games, _MEASURED)] += 1
                    if monotonic() - shown_at > _SECONDS_BETWEEN_RESULTS:
                        reporter.result(self._result())
                        shown_at = monotonic()
                    reporter.progress(self._played * seats, total)
        finally:
            reporter.result(self._result())

    def _result(self) -> dict[str, Any]:
        """A sequential test's interval holds however often it is read, and whenever the match stops or goes on."""
        findings = []
        for opponent, scores in zip(self._opponents, self._scores, strict=True):
            test = SequentialTest(1 / self._rules.seats, self._rules.seats, DEFAULT_ERROR_RATE)
            for score in scores.elements():
                test.add(score)
            figures = test.games, test.unfinished, test.rate(), test.verdict()
            findings.append(OpponentResult(opponent.name, *figures, list(scores.items())))
        result = MatchResult(str(self._seed), self._rotations, 1 - DEFAULT_ERROR_RATE, findings, self._warnings)
        return dict(msgspec.to_builtins(result))

    def _jobs(self, engine: Engine) -> Iterator[Job]:
        """The opponents take turns, so that all their figures grow together."""
        rivals = self._rules.seats - 1
        for index in range(self._rotations):
            fixture = Fixture((_MEASURED, *[_OPPONENT] * rivals), derive_seed(self._seed, "workshop", index))
            for opponent in self._opponents:
                yield Job(index, fixture, (self._bot, *[opponent] * rivals), self._rules, engine=engine)


def _spec_of(version: Version) -> PlayerSpec:
    """Without `think_longer`, since in measured games every bot has the same steps."""
    return PlayerSpec(version.label, compile_bot(version.editor_text).text, version.depth)


def _ladder() -> list[PlayerSpec]:
    names = {level: level_for(level) for level in LEVELS}
    return [
        replace(PlayerSpec.registered(name), name=f"Level {level}: {find(name).label}") for level, name in names.items()
    ]
