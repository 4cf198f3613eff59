"""A tournament from start to finish."""

import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from catanbot.engines.choice import Engine
from catanbot.players.game_order import ViewOrDict, as_view
from catanbot.players.registry import is_player_name
from catanbot.stats.outcomes import Rotation
from catanbot.support.files import as_bad_file, is_database
from catanbot.support.game_files import load_view
from catanbot.tournaments.entrants import PlayerArgument, entries_from, listed
from catanbot.tournaments.finalists import with_finalists
from catanbot.tournaments.load import load_tournament
from catanbot.tournaments.progress import Progress, ProgressCallback, ignore_progress
from catanbot.tournaments.results import Results, results_of
from catanbot.tournaments.run.pools import open_pool
from catanbot.tournaments.run.run import Run, open_run
from catanbot.tournaments.schedule import DEFAULT_GAMES, Schedule, rotations_for
from catanbot.tournaments.site.publishing import games_file, publish
from catanbot_runtime.arguments import checked_count
from catanbot_runtime.game.rule_options import DEFAULT_OPTIONS, RuleOptions, preset_of, ruleset_for
from catanbot_runtime.game.start import checked_start
from catanbot_runtime.game.view import View

Location = str | os.PathLike[str]


class Tournament:
    """A tournament that is checked and ready to play. `games` has been rounded up to whole rotations."""

    def __init__(self, run: Run, schedule: Schedule, games: int) -> None:
        self._run, self._schedule = run, schedule
        self.seed, self.seats, self.games, self.stored_games = run.seed, schedule.seats, games, run.stored_games

    def play(self, progress: ProgressCallback = ignore_progress) -> Generator[Rotation, None, None]:
        progress(Progress(self.seed, self.stored_games, 0, self.games))
        with closing(self._run.play(map(self._schedule.fixture, range(self.games // self.seats)))) as rotations:
            for played, rotation in enumerate(rotations, 1):
                progress(Progress(self.seed, self.stored_games, played * self.seats, self.games))
                yield rotation

    def results(self, rotations: Iterable[Rotation]) -> Results:
        return results_of(self._run.header, self._run.players, rotations)


@contextmanager
def open_tournament(
    players: Iterable[PlayerArgument],
    games: int,
    seats: int | None,
    field: bool,
    options: RuleOptions,
    seed: int | None,
    out: Location | None,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    start: View | None = None,
    engine: Engine = "native",
    skip_refused: bool = False,
) -> Iterator[Tournament]:
    """Checks every argument before the first game, and creates the file only once they have all passed."""
    games = checked_count("games", games)
    (entrants, left_out), field = entries_from(with_finalists(players), skip_refused, bool(field)), bool(field)
    if len(entrants) < (2 if start is None or field else 1):  # from a position, one player may take every seat
        raise ValueError("a tournament needs at least 2 players: add an opponent, such as house")
    if start is None:
        rules = ruleset_for(min(len(entrants), preset_of(options).seats) if seats is None else seats, options)
    else:
        start = checked_start(start, seats, options)
        rules = start.position.rules
    planned = rotations_for(games, rules.seats) * rules.seats
    with (
        open_pool(workers, executor, scheduler) as pool,
        open_run(
            "tournament",
            entrants,
            pool,
            rules,
            {"field": field},
            planned,
            seed=seed,
            out=out,
            start=start,
            engine=engine,
            left_out=left_out,
        ) as run,
    ):
        yield Tournament(run, Schedule(len(entrants), rules.seats, run.seed, field), planned)


def stored_results(players: Sequence[PlayerArgument], options: RuleOptions, *settings: object) -> Results | None:
    """The results in a tournament's file that is given in place of the players, or None if they are players.

    `settings` are the caller's games, seats, field, seed, out and start. They and the rules must be the defaults.
    """
    if len(players) != 1 or not isinstance(players[0], str | os.PathLike) or is_player_name(os.fspath(players[0])):
        return None
    with as_bad_file(path := Path(players[0])):
        if not is_database(path):
            return None
    if settings != (DEFAULT_GAMES, None, False, None, None, None) or {**DEFAULT_OPTIONS, **options} != DEFAULT_OPTIONS:
        raise ValueError(f"{path} is reported as it was played, so give no settings; to play on, repeat its command")
    return load_tournament(path)


def tournament(
    players: Iterable[PlayerArgument] | PlayerArgument,
    *,
    games: int = DEFAULT_GAMES,
    seats: int | None = None,
    field: bool = False,
    start: ViewOrDict | Location | None = None,
    seed: int | None = None,
    out: Location | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    engine: Engine = "native",
    progress: ProgressCallback | None = None,
    skip_refused: bool = False,
    site: Location | None = None,
    show_text: bool = False,
    **options: Unpack[RuleOptions],
) -> Results:
    """Play whole rotations between `players`: names, `.bot` files or folders, as on the command line, or bots.

    With `field`, the first player sits at every table. With `out`, games are stored as they finish, and the same call
    resumes. They are played on all cores, or on `workers`, an `executor` or a Dask `scheduler`, with the same results.
    The `engine` changes only the speed; where the native one cannot load, the Python one plays.
    A tournament's file in place of the players gives the results of the games that it holds, and plays none.
    With `start`, a view, a position as a dict or the path of either, every game is dealt afresh from that position.
    `skip_refused` plays without the files that are refused. `site` is a folder for pages to publish, which hold the
    bots' text only with `show_text`. `"games.db:top=4"` stands for the best four of a stored tournament.
    The other keywords set the rules, as those of `Game` do: `rules="duel"`, `target=12`.

    Raises a group of `BadFile` for refused bots, a `BadFile` for `out` or `start`, `ValueError` for a wrong argument,
    and `WorkerError`.
    """
    players = listed(players)
    if start is not None:
        start = load_view(os.fspath(start)) if isinstance(start, str | os.PathLike) else as_view(start)
    stored = stored_results(players, options, games, seats, field, seed, out, start)
    kept = str(players[0]) if stored else out
    with games_file(kept, site, show_text) as file:
        if not (results := stored):
            where = workers, executor, scheduler
            opening = open_tournament(
                players, games, seats, field, options, seed, file, *where, start, engine, skip_refused
            )
            with opening as ready, closing(ready.play(progress or ignore_progress)) as rotations:
                results = ready.results(rotations)
        if file and site is not None:
            publish(results, file, Path(site), show_text)
    return replace(results, file=None if kept is None else Path(kept).absolute())
