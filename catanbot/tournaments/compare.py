"""Is the new bot better than the old? Paired games, until a sequential test can tell."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from typing import Literal

from msgspec import Struct

from catanbot.stats import Rate
from catanbot.stats.outcomes import Rotation
from catanbot.stats.sequential import DEFAULT_CAP, DEFAULT_ERROR_RATE, SequentialTest, Verdict, check_error_rate
from catanbot.tournaments.entrants import entrants_from
from catanbot.tournaments.fixtures import Fixture
from catanbot.tournaments.progress import Progress, ProgressCallback, ignore_progress, wins_and_finished
from catanbot.tournaments.reports.data import finding_as_json
from catanbot.tournaments.reports.wording import counted, percent, rate_interval
from catanbot.tournaments.run.pools import open_pool
from catanbot.tournaments.run.run import open_run
from catanbot.tournaments.schedule import rotations_for
from catanbot_runtime.model.ruleset import DEFAULT_RULES, Ruleset, check_count
from catanbot_runtime.rng import derive_seed

_NEW, _OLD, _CONTROL = range(3)
_NEGLIGIBLE = 0.01  # of win rate, either side of par
_PATIENCE = 200  # games, after which it gives up if most end unfinished

Stop = Literal["clear", "negligible", "unfinished", "cap"]


class Finding(Struct, frozen=True):
    """How one side did against the old bot. The interval has the test's error rate, and allows for its stopping."""

    verdict: Verdict
    games: int
    unfinished: int
    win_rate: Rate | None  # None if no game finished


class Comparison(Finding, frozen=True):
    """The finding for the new bot. `str` gives it as a sentence."""

    new: str
    old: str
    seed: int
    seats: int
    settings: Mapping[str, object]
    par: float  # the new bot's share of the seats
    error_rate: float
    stopped: Stop
    control: Finding | None  # for the old bot in the new one's seats

    def __str__(self) -> str:
        if self.verdict != "undecided":
            claim = f"{self.new} is {self.verdict} than {self.old}"
        elif self.stopped == "negligible":
            claim = f"Undecided: {self.new} and {self.old} are too alike to tell apart"
        elif self.stopped == "unfinished":
            claim = f"Undecided: most games between {self.new} and {self.old} reach the limit on turns"
        else:
            claim = f"Undecided: {counted(self.games, 'game')} did not tell {self.new} from {self.old}"
        return (
            f"{claim}. {self._evidence(self.new, self)} "
            f"The test calls equal bots different at most {100 * self.error_rate:g}% of the time."
        )

    def to_json(self) -> str:
        return finding_as_json(self, self.seed)

    def control_sentence(self) -> str | None:
        if self.control is None:
            return None
        if self.control.verdict == "undecided":
            claim = "no difference, as it should"
        else:
            claim = f"it {self.control.verdict}, a false alarm; try another seed"
        evidence = self._evidence("The stand-in", self.control)
        return f"Control: with {self.old} on both sides and the same seeds, the test found {claim}. {evidence}"

    def _evidence(self, side: str, finding: Finding) -> str:
        if (rate := finding.win_rate) is None:
            return "No game finished."
        unfinished = f", with {finding.unfinished:,} more unfinished" if finding.unfinished else ""
        return (
            f"{side} won {percent(rate.value)} of {counted(rate.games, 'game')}{unfinished} "
            f"({100 * (1 - self.error_rate):g}% interval {rate_interval(rate)}; an equal wins {percent(self.par)})."
        )


def compare(
    new: str | os.PathLike[str],
    old: str | os.PathLike[str],
    *,
    games: int = DEFAULT_CAP,
    seats: int = 2,
    error_rate: float = DEFAULT_ERROR_RATE,
    control: bool = False,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    target: int = DEFAULT_RULES.target,
    max_offers: int = DEFAULT_RULES.max_offers,
    max_turns: int = DEFAULT_RULES.max_turns,
    progress: ProgressCallback | None = None,
) -> Comparison:
    """Play until `new` is clearly better or worse than `old`, or up to `games` games.

    Players are written as on the command line. With `out`, the same call resumes, and one with more `games` carries on.
    """
    check_count("games", games)
    rules = Ruleset(seats, target, max_offers, max_turns)
    check_error_rate(error_rate)
    progress = progress or ignore_progress
    entrants = entrants_from([new, old])
    if len(entrants) != 2:
        raise ValueError("compare takes two players, and a folder holds more; for those, run a tournament")
    if control:
        entrants.append(replace(entrants[_OLD], label=f"{entrants[_OLD].label} (control)"))
    sides = [_Side(player, seats, error_rate) for player in ((_NEW, _CONTROL) if control else (_NEW,))]
    rotations = rotations_for(games, seats)
    settings = {"seats": seats, "error_rate": error_rate, "control": bool(control)}
    with (
        open_pool(workers, executor, scheduler) as pool,
        open_run("compare", entrants, pool, rules=rules, settings=settings, seed=seed, out=out) as run,
        closing(run.play(_fixtures(sides, run.seed, rotations))) as results,
    ):
        progress(Progress(run.seed, run.stored_games, 0, rotations * seats))
        stopped: Stop | None = None
        while stopped is None:
            for side in sides:
                side.add(next(results))
            progress(Progress(run.seed, run.stored_games, sides[0].games, rotations * seats))
            stopped = sides[0].reason_to_stop(rotations * seats)
    found = sides[0].finding()
    return Comparison(
        verdict=found.verdict,
        games=found.games,
        unfinished=found.unfinished,
        win_rate=found.win_rate,
        new=entrants[_NEW].label,
        old=entrants[_OLD].label,
        seed=run.seed,
        seats=seats,
        settings=run.header.all_settings,
        par=sides[0].par,
        error_rate=error_rate,
        stopped=stopped,
        control=sides[1].finding() if control else None,
    )


class _Side:
    """One player against the old bot."""

    def __init__(self, player: int, seats: int, error_rate: float) -> None:
        # Side by side, since a table that alternated would come round to the same seating after two games.
        self.table = (player,) * (seats // 2) + (_OLD,) * (seats - seats // 2)
        self.par, self.games, self._finished = seats // 2 / seats, 0, 0
        self._test = SequentialTest(self.par, seats, error_rate)

    def add(self, rotation: Rotation) -> None:
        wins, finished = wins_and_finished(rotation, self.table[0])
        self.games += len(rotation.games)
        self._finished += finished
        self._test.add(wins, finished)

    def reason_to_stop(self, cap: int) -> Stop | None:
        if self._test.verdict() != "undecided":
            return "clear"
        if self._test.is_above(self.par - _NEGLIGIBLE) and self._test.is_below(self.par + _NEGLIGIBLE):
            return "negligible"
        if self.games >= _PATIENCE and 2 * self._finished < self.games:
            return "unfinished"
        return "cap" if self.games >= cap else None

    def finding(self) -> Finding:
        return Finding(self._test.verdict(), self.games, self.games - self._finished, self._test.rate())


def _fixtures(sides: Sequence[_Side], seed: int, rotations: int) -> Iterator[Fixture]:
    return (Fixture(side.table, derive_seed(seed, "comparison", index)) for index in range(rotations) for side in sides)
