"""Compares a new bot with an old one, by playing rotations until a sequential test can tell which is better."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from catanbot.stats.outcomes import Rotation
from catanbot.stats.sequential import DEFAULT_CAP, DEFAULT_ERROR_RATE, SequentialTest, Verdict, check_error_rate
from catanbot.stats.summary import Rate
from catanbot.tournaments.entrants import entrants_from
from catanbot.tournaments.fixtures import Fixture
from catanbot.tournaments.progress import CutShort, Progress, ProgressCallback, ignore_progress, wins_and_finished
from catanbot.tournaments.reports.data import finding_as_json
from catanbot.tournaments.reports.wording import percent, rate_interval
from catanbot.tournaments.run.pools import open_pool
from catanbot.tournaments.run.run import open_run
from catanbot.tournaments.schedule import rotations_for
from catanbot.tournaments.store.rows import Header
from catanbot_runtime.arguments import checked_count
from catanbot_runtime.model.ruleset import DEFAULT_RULES, Ruleset
from catanbot_runtime.rng import derive_seed
from catanbot_runtime.wording import counted

_NEW, _OLD, _CONTROL = range(3)
_NEGLIGIBLE = 0.01  # of win rate, either side of par
_GAMES_BEFORE_GIVING_UP = 200  # games, after which it gives up if most end unfinished

Stop = Literal["clear", "negligible", "unfinished", "cap", "cut_short"]


class Finding(Struct, frozen=True):
    """How one player did against the old bot. The interval has the test's error rate, and holds whenever it stops."""

    verdict: Verdict
    games: int
    unfinished: int
    win_rate: Rate | None  # None if no game finished


class Comparison(Finding, frozen=True):
    """The new bot's result. `str` gives it as a sentence."""

    new: str
    old: str
    seed: int
    seats: int
    settings: Mapping[str, object]
    par: float  # the new bot's share of the seats
    error_rate: float
    stopped: Stop
    control: Finding | None  # for the old bot in the new one's seats
    cut_short: CutShort | None = None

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
    checked_count("games", games)
    rules = Ruleset(seats, target, max_offers, max_turns)
    check_error_rate(error_rate)
    progress = progress or ignore_progress
    entrants = entrants_from([new, old])
    if len(entrants) != 2:
        raise ValueError("compare takes two players, and a folder holds more; for those, run a tournament")
    if control:
        entrants.append(replace(entrants[_OLD], label=f"{entrants[_OLD].label} (control)"))
    # The new bot's seats are side by side, since a table that alternated would repeat its seating after two games.
    sides = (_NEW, _CONTROL) if control else (_NEW,)
    tables = [(side,) * (seats // 2) + (_OLD,) * (seats - seats // 2) for side in sides]
    rotations = rotations_for(games, seats)
    cap, settings = rotations * seats, {"error_rate": error_rate, "control": bool(control)}
    with (
        open_pool(workers, executor, scheduler) as pool,
        open_run("compare", entrants, pool, rules, settings, cap, seed=seed, out=out) as run,
    ):
        tests = _tests_for(run.header)
        seeds = (derive_seed(run.seed, "comparison", index) for index in range(rotations))
        progress(Progress(run.seed, run.stored_games, 0, cap))
        with closing(run.play(Fixture(table, each) for each in seeds for table in tables)) as results:
            while _reason_to_stop(tests[_NEW], cap) is None:
                for side, test in tests.items():
                    test.add(*wins_and_finished(next(results), side))
                progress(Progress(run.seed, run.stored_games, tests[_NEW].games, cap))
    return _comparison(run.header, [entrant.label for entrant in entrants], tests)


def stored_comparison(header: Header, labels: Sequence[str], rotations: Iterator[Rotation]) -> Comparison:
    tests = _tests_for(header)
    for on_one_seed in zip(*[rotations] * len(tests), strict=False):  # drops a rotation that lacks its control
        for (side, test), rotation in zip(tests.items(), on_one_seed, strict=True):
            test.add(*wins_and_finished(rotation, side))
    return _comparison(header, labels, tests)


def _tests_for(header: Header) -> dict[int, SequentialTest]:
    """A test for each player that meets the old bot."""
    seats, sides = header.rules.seats, (_NEW, _CONTROL) if header.settings["control"] else (_NEW,)
    return {side: SequentialTest(seats // 2 / seats, seats, header.settings["error_rate"]) for side in sides}


def _reason_to_stop(test: SequentialTest, cap: int) -> Stop | None:
    if test.verdict() != "undecided":
        return "clear"
    if test.is_above(test.par - _NEGLIGIBLE) and test.is_below(test.par + _NEGLIGIBLE):
        return "negligible"
    if test.games >= _GAMES_BEFORE_GIVING_UP and 2 * test.unfinished > test.games:
        return "unfinished"
    return "cap" if test.games >= cap else None


def _comparison(header: Header, labels: Sequence[str], tests: Mapping[int, SequentialTest]) -> Comparison:
    found = {side: Finding(test.verdict(), test.games, test.unfinished, test.rate()) for side, test in tests.items()}
    # Format 1 did not store the cap, so its last game is taken to be that.
    stopped = _reason_to_stop(tests[_NEW], header.planned_games or 0)
    return Comparison(
        **asdict(found[_NEW]),
        new=labels[_NEW],
        old=labels[_OLD],
        seed=header.seed,
        seats=header.rules.seats,
        settings=header.all_settings,
        par=tests[_NEW].par,
        error_rate=header.settings["error_rate"],
        stopped=stopped or "cut_short",
        control=found.get(_CONTROL),
        cut_short=None if stopped else CutShort(tests[_NEW].games, header.planned_games),
    )
