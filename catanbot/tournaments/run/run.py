"""A run: rotations that are played on a pool and kept in a file. Tournaments, comparisons and tunings are runs.

A run resumes by starting again from the beginning, and reading each rotation that the file holds instead of playing it.
So a command needs no code for resuming, as long as its fixtures depend only on the seed and the earlier results.
"""

import logging
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from catanbot.engines.choice import Engine, checked_engine
from catanbot.formulas.folders import LeftOut
from catanbot.players.spec import PlayerSpec
from catanbot.stats.outcomes import Rotation
from catanbot.support.process_pool import Pool, in_order
from catanbot.tournaments.entrants import Entrant
from catanbot.tournaments.fixtures import Fixture, Generation, Recorded
from catanbot.tournaments.rotation import Job
from catanbot.tournaments.run.pools import engine_on
from catanbot.tournaments.run.resume import another_run, check_extendable, check_same_player, check_same_run
from catanbot.tournaments.store.rows import Header, StoredPlayer
from catanbot.tournaments.store.writer import Writer, open_writer
from catanbot.tournaments.worker import catanbot_version, portable
from catanbot_runtime.arguments import LARGEST_NUMBER, checked_seed
from catanbot_runtime.game.view import View
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.rng import secret_seed
from catanbot_runtime.search import JUDGEMENT_VERSION

T = TypeVar("T")

_log = logging.getLogger(__name__)


class Run:
    """Made by `open_run`. `stored_games` is how many games its file held at the start."""

    def __init__(
        self, header: Header, entrants: Sequence[Entrant], pool: Pool, file: Writer | None, engine: Engine
    ) -> None:
        self.header, self.seed, self.entrants = header, header.seed, list(entrants)
        self.stored_games: int = 0 if file is None else file.stored.games
        self._pool, self._file, self._engine = pool, file, engine
        self.jobs_in_flight = pool.window
        self._rotations = 0  # handed out so far

    @property
    def players(self) -> list[StoredPlayer]:
        """The entrants as the file has them, which is how they played, even if their defaults have changed since."""
        stored = 0 if self._file is None else self._file.stored.players
        return [
            self._file.stored.player(index) if self._file and index < stored else StoredPlayer.of(entrant)
            for index, entrant in enumerate(self.entrants)
        ]

    @property
    def has_more_players(self) -> bool:
        """Whether the file has players that were enrolled after the start."""
        return self._file is not None and self._file.stored.players > self.header.players

    def as_stored(self, games: int) -> tuple[list[StoredPlayer], Iterator[Rotation]]:
        """The players and the first `games` games of a file that another judgement played.

        This is for a command that makes its own players, which today's release might make differently.
        """
        assert self._file is not None
        stored = self._file.stored
        if stored.games < games:
            check_extendable(stored, JUDGEMENT_VERSION)
        rotations = (stored.rotation(index).rotation for index in range(stored.rotation_of(games) + 1))
        return stored.all_players(), rotations

    def stored_generations(self) -> list[Generation]:
        return [] if self._file is None else self._file.stored.generations()

    def add_generation(self, index: int, generation: Generation) -> None:
        if self._file is not None:
            self._file.add_generation(index, generation)

    def work_on(
        self,
        batches: Iterable[Sequence[Fixture]],
        specs: Sequence[PlayerSpec],
        work: Callable[[Sequence[Callable[[], Recorded]], Engine], T],
    ) -> Iterator[T]:
        """A worker calls `work` with the calls that play a batch. Players index `specs`, and nothing is stored."""
        jobs = ([portable(self._job(0, fixture, specs)) for fixture in batch] for batch in batches)
        return in_order(self._pool, (partial(work, each, engine_on(self._pool, self._engine)) for each in jobs))

    def enrol(self, entrant: Entrant) -> int:
        """Adds a player between two calls of `play`, and gives its index."""
        index = len(self.entrants)
        if self._file is not None:
            if index < self._file.stored.players:
                check_same_player(self._file.stored, index, StoredPlayer.of(entrant))
            else:
                check_extendable(self._file.stored, JUDGEMENT_VERSION)
                self._file.add_player(index, StoredPlayer.of(entrant))
        self.entrants.append(entrant)
        return index

    def play(self, fixtures: Iterable[Fixture]) -> Generator[Rotation, None, None]:
        """Gives the result of each fixture, in order. The fixtures may be endless, and the caller may stop early.

        Only the rotations that the caller has taken are stored, and the next call numbers its own after them.
        """
        fixtures = iter(fixtures)
        yield from self._read_stored(fixtures)
        specs = [entrant.spec for entrant in self.entrants]
        jobs = (portable(self._job(index, fixture, specs)) for index, fixture in enumerate(fixtures, self._rotations))
        with closing(in_order(self._pool, jobs)) as results:
            for recorded in results:
                if self._file is not None:
                    self._file.add_rotation(recorded)
                self._rotations += 1
                yield recorded.rotation

    def _read_stored(self, fixtures: Iterator[Fixture]) -> Iterator[Rotation]:
        if self._file is None:
            return
        stored = self._file.stored
        for fixture in islice(fixtures, max(0, stored.rotations - self._rotations)):
            recorded = stored.rotation(self._rotations)
            if recorded.fixture != fixture:
                raise another_run(stored, [f"rotation {self._rotations} had other players or another seed"])
            self._rotations += 1
            yield recorded.rotation

    def _job(self, index: int, fixture: Fixture, specs: Sequence[PlayerSpec]) -> Job:
        if self._file is not None:
            check_extendable(self._file.stored, JUDGEMENT_VERSION)
        seated = tuple(specs[player] for player in fixture.players)
        rules = replace(self.header.rules, seats=len(seated))
        return Job(index, fixture, seated, rules, self.header.start, engine_on(self._pool, self._engine))


@contextmanager
def open_run(
    kind: str,
    entrants: Sequence[Entrant],
    pool: Pool,
    rules: Ruleset,
    settings: Mapping[str, object],
    planned_games: int,
    *,
    defaults: Mapping[str, object] | None = None,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    start: View | None = None,
    engine: Engine = "native",
    left_out: tuple[LeftOut, ...] = (),
) -> Iterator[Run]:
    """Starts a run, or resumes the one in `out`. Without a `seed`, it takes the file's, or else a secret one.

    `kind` is the command's name. `settings` holds, as JSON values, all else that decides which fixtures are played. A
    file that differs in these, in its rules, its `start` or its players raises `BadFile`. `defaults` are
    the settings that the user left out. A file of another judgement keeps its own, since defaults may have changed.
    """
    engine, first_seed = checked_engine(engine), secret_seed() if seed is None else checked_seed(seed)
    planned = min(planned_games, LARGEST_NUMBER)
    header = Header(
        kind,
        first_seed,
        len(entrants),
        planned,
        rules,
        {**(defaults or {}), **settings},
        catanbot_version(),
        JUDGEMENT_VERSION,
        start,
        left_out,
    )
    if out is None:
        yield Run(header, entrants, pool, None, engine)
        return
    players = list(map(StoredPlayer.of, entrants))
    with open_writer(Path(out), header, players) as file:
        stored = file.stored.header
        if defaults and stored.judgement != JUDGEMENT_VERSION:
            header = replace(header, settings={**stored.settings, **settings})
        check_same_run(file.stored, replace(header, seed=stored.seed) if seed is None else header, players)
        if stored.judgement != JUDGEMENT_VERSION:
            _log.warning("the stored games were played with judgement version %d", stored.judgement)
        else:
            file.save_left_out()
        yield Run(replace(stored, planned_games=planned, left_out=left_out), entrants, pool, file, engine)
