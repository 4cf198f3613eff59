"""Compares a new bot with an old one, by playing rotations until a sequential test can tell which is better."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from typing import Literal, Unpack

from msgspec import Struct
from msgspec.structs import asdict

from catanbot.engines.choice import Engine
from catanbot.stats.outcomes import Rotation
from catanbot.stats.score import score_of
from catanbot.stats.sequential import DEFAULT_CAP, DEFAULT_ERROR_RATE, SequentialTest, Verdict, check_error_rate
from catanbot.stats.summary import Rate
from catanbot.stats.thinking import Thinking, ThinkingTally, out_of_steps_sentences
from catanbot.tournaments.entrants import PlayerArgument, entrants_from
from catanbot.tournaments.fixtures import Fixture
from catanbot.tournaments.progress import CutShort, Progress, ProgressCallback, ignore_progress
from catanbot.tournaments.reports.data import finding_as_json
from catanbot.tournaments.reports.wording import equal_wins, percent, rate_interval
from catanbot.tournaments.run.pools import open_pool
from catanbot.tournaments.run.run import open_run
from catanbot.tournaments.schedule import rotations_for
from catanbot.tournaments.store.rows import Header, StoredPlayer
from catanbot_runtime.arguments import checked_count
from catanbot_runtime.game.rule_options import RuleOptions, ruleset_for
from catanbot_runtime.rng import derive_seed
from catanbot_runtime.wording import counted

_NEW, _OLD, _CONTROL = range(3)
_NEGLIGIBLE = 0.01  # of win rate, either side of par
_GAMES_BEFORE_GIVING_UP = 200  # after these, it gives up if too many end unfinished

Stop = Literal["clear", "negligible", "unfinished", "cap", "cut_short"]


class Finding(Struct, frozen=True):
    """How one player did against the old bot. The interval has the test's error rate, and holds whenever it stops."""

    verdict: Verdict
    games: int
    unfinished: int
    win_rate: Rate | None  # None until a game is played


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
    thinking: tuple[Thinking, ...] = ()  # of those of the two that are bots

    def __str__(self) -> str:
        if self.verdict != "undecided":
            claim = f"{self.new} is {self.verdict} than {self.old}"
        elif self.stopped == "negligible":
            claim = f"Undecided: {self.new} and {self.old} are too alike to tell apart"
        elif self.stopped == "unfinished":
            claim = f"Undecided: too many games between {self.new} and {self.old} reach the limit on turns"
        else:
            claim = f"Undecided: {counted(self.games, 'game')} did not tell {self.new} from {self.old}"
        promise = f"The test calls equal bots different at most {100 * self.error_rate:g}% of the time."
        evidence = self._evidence(self.new, self)
        return " ".join([f"{claim}.", evidence, promise, *out_of_steps_sentences(self.thinking)])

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
            return "No game was played."
        unfinished = f", {finding.unfinished:,} of them unfinished" if finding.unfinished else ""
        return (
            f"{side} won {percent(rate.value)} of {counted(rate.games, 'game')}{unfinished} "
            f"({100 * (1 - self.error_rate):g}% interval {rate_interval(rate)}; "
            f"{equal_wins(self.par, finding.unfinished)})."
        )


def compare(
    new: PlayerArgument,
    old: PlayerArgument,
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
    engine: Engine = "native",
    progress: ProgressCallback | None = None,
    **options: Unpack[RuleOptions],
) -> Comparison:
    """Play until `new` is clearly better or worse than `old`, or up to `games` games.

    Players and rules are as for `tournament`. With `out`, the same call resumes, and one with more `games` carries on.
    """
    games, rules = checked_count("games", games), ruleset_for(seats, options)
    check_error_rate(error_rate)
    seats, error_rate = rules.seats, float(error_rate)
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
        open_run("compare", entrants, pool, rules, settings, cap, seed=seed, out=out, engine=engine) as run,
    ):
        tally = _Tally(run.header)
        seeds = (derive_seed(run.seed, "comparison", index) for index in range(rotations))
        progress(Progress(run.seed, run.stored_games, 0, cap))
        with closing(run.play(Fixture(table, each) for each in seeds for table in tables)) as results:
            while _reason_to_stop(tally.tests[_NEW], cap) is None:
                tally.add([next(results) for _ in tables])
                progress(Progress(run.seed, run.stored_games, tally.tests[_NEW].games, cap))
        return tally.comparison(run.players)


def stored_comparison(header: Header, players: Sequence[StoredPlayer], rotations: Iterator[Rotation]) -> Comparison:
    tally = _Tally(header)
    for on_one_seed in zip(*[rotations] * len(tally.tests), strict=False):  # drops a rotation that lacks its control
        tally.add(on_one_seed)
    return tally.comparison(players)


class _Tally:
    """Has a test for each player that meets the old bot."""

    def __init__(self, header: Header) -> None:
        seats, sides = header.rules.seats, (_NEW, _CONTROL) if header.settings["control"] else (_NEW,)
        self.tests = {side: SequentialTest(_share_of(seats), seats, header.settings["error_rate"]) for side in sides}
        self._header, self._thinking = header, ThinkingTally()

    def add(self, on_one_seed: Sequence[Rotation]) -> None:
        """Takes a rotation for each test."""
        self._thinking.add(on_one_seed[0])
        for (side, test), rotation in zip(self.tests.items(), on_one_seed, strict=True):
            test.add(score_of(rotation.games, side))

    def comparison(self, players: Sequence[StoredPlayer]) -> Comparison:
        header, test = self._header, self.tests[_NEW]
        # Format 1 did not store the cap, so its last game is taken to be that.
        stopped = _reason_to_stop(test, header.planned_games or 0)
        return Comparison(
            **asdict(_finding(test)),
            new=players[_NEW].label,
            old=players[_OLD].label,
            seed=header.seed,
            seats=header.rules.seats,
            settings=header.all_settings,
            par=_share_of(header.rules.seats),
            error_rate=header.settings["error_rate"],
            stopped=stopped or "cut_short",
            control=_finding(self.tests[_CONTROL]) if _CONTROL in self.tests else None,
            cut_short=None if stopped else CutShort(test.games, header.planned_games),
            thinking=tuple(
                self._thinking.of(side, players[side].label, depth)
                for side in (_NEW, _OLD)
                if (depth := players[side].depth)
            ),
        )


def _share_of(seats: int) -> float:
    """The new bot's share of the seats."""
    return seats // 2 / seats


def _finding(test: SequentialTest) -> Finding:
    return Finding(test.verdict(), test.games, test.unfinished, test.rate())


def _reason_to_stop(test: SequentialTest, cap: int) -> Stop | None:
    if test.verdict() != "undecided":
        return "clear"
    is_hopeless = test.rules_out_an_edge(_NEGLIGIBLE)
    if is_hopeless and test.unfinished <= _NEGLIGIBLE * test.games:
        return "negligible"
    if test.games >= _GAMES_BEFORE_GIVING_UP and (is_hopeless or 2 * test.unfinished > test.games):
        return "unfinished"
    return "cap" if test.games >= cap else None
