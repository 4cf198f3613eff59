"""A tournament from start to finish."""

import os
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from dataclasses import dataclass

from msgspec.structs import asdict

from catanbot.tournaments.entrants import entrants_from
from catanbot.tournaments.fixtures import Rules
from catanbot.tournaments.outcomes import Rotation
from catanbot.tournaments.pools import open_pool
from catanbot.tournaments.reports import csv_report, html_report, json_report, terminal_report
from catanbot.tournaments.run import Run, open_run
from catanbot.tournaments.schedule import DEFAULT_GAMES, Schedule, rotations_for
from catanbot.tournaments.statistics import Summary, summarise
from catanbot_runtime.flow import DEFAULT_MAX_OFFERS, DEFAULT_MAX_TURNS, DEFAULT_TARGET
from catanbot_runtime.judgement import JUDGEMENT_VERSION
from catanbot_runtime.settings import check_settings

_USUAL_SEATS = 4

Location = str | os.PathLike[str]


@dataclass(frozen=True, slots=True, repr=False)
class Results:
    """What a tournament showed, and what it takes to repeat it. `rich.print` shows it as tables."""

    seed: int
    settings: Mapping[str, object]
    summary: Summary

    def to_json(self) -> str:
        # Many JSON readers would round a number of 128 bits.
        return json_report(self.summary, {"seed": str(self.seed), "settings": self.settings})

    def to_csv(self) -> str:
        return csv_report(self.summary)

    def to_html(self) -> str:
        return html_report(self.summary, {"seed": self.seed, **self.settings})

    def __rich__(self) -> object:
        return terminal_report(self.summary)

    def __repr__(self) -> str:
        return (
            f"<Results of {self.summary.games:,} games between {len(self.summary.players)} players, seed {self.seed}>"
        )


class Tournament:
    """One that is checked and ready to play. `games` has been rounded up to whole rotations."""

    def __init__(self, run: Run, schedule: Schedule, games: int) -> None:
        self._run, self._schedule, self._rotations = run, schedule, rotations_for(games, schedule.seats)
        self.seed, self.seats, self.games = run.seed, schedule.seats, self._rotations * schedule.seats
        self.stored_games = run.stored_games

    def play(self) -> Generator[Rotation, None, None]:
        return self._run.play(map(self._schedule.fixture, range(self._rotations)))

    def results(self, rotations: Iterable[Rotation]) -> Results:
        table = {"seats": self.seats, "field": self._schedule.field, **asdict(self._run.rules)}
        summary = summarise([entrant.label for entrant in self._run.entrants], rotations)
        return Results(self.seed, table | {"judgement": JUDGEMENT_VERSION}, summary)


@contextmanager
def open_tournament(
    players: Iterable[Location],
    *,
    games: int,
    seats: int | None,
    field: bool,
    rules: Rules,
    seed: int | None,
    out: Location | None,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
) -> Iterator[Tournament]:
    """Whatever can be refused is refused here, before the first game, and the file is made last."""
    if type(games) is not int or games < 1:
        raise ValueError(f"games must be a whole number, 1 or more, not {games!r}")
    entrants, field = entrants_from(players), bool(field)
    if len(entrants) < 2:
        raise ValueError("a tournament needs at least 2 players: add an opponent, such as house")
    if seats is None:
        seats = min(len(entrants), _USUAL_SEATS)
    check_settings(seats, **asdict(rules))
    settings = {"seats": seats, "field": field}
    with (
        open_pool(workers, executor, scheduler) as pool,
        open_run("tournament", entrants, pool, rules=rules, settings=settings, seed=seed, out=out) as run,
    ):
        yield Tournament(run, Schedule(len(entrants), seats, run.seed, field), games)


def tournament(
    players: Iterable[Location],
    *,
    games: int = DEFAULT_GAMES,
    seats: int | None = None,
    field: bool = False,
    seed: int | None = None,
    out: Location | None = None,
    target: int = DEFAULT_TARGET,
    max_offers: int = DEFAULT_MAX_OFFERS,
    max_turns: int = DEFAULT_MAX_TURNS,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
) -> Results:
    """Play whole rotations between `players`: names, `.bot` files or folders, as on the command line.

    With `field`, the first player sits at every table. With `out`, games are stored as they finish, and the same call
    resumes. They are played on all cores, or on `workers`, an `executor` or a Dask `scheduler`, with the same results.

    Raises a group of `BadFile` for refused bots, a `BadFile` for `out`, `ValueError` for a wrong argument, and
    `WorkerError`.
    """
    opening = open_tournament(
        players,
        games=games,
        seats=seats,
        field=field,
        rules=Rules(target, max_offers, max_turns),
        seed=seed,
        out=out,
        workers=workers,
        executor=executor,
        scheduler=scheduler,
    )
    with opening as ready, closing(ready.play()) as rotations:
        return ready.results(rotations)
