"""A run: rotations that are played on a pool and kept in a file. Tournaments, comparisons and tunings are runs.

A run resumes by starting again from the beginning, and reading each rotation that the file holds instead of playing it.
So a command needs no code for resuming, as long as its fixtures depend only on the seed and the earlier results.
"""

import logging
import os
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from catanbot.engines.choice import Engine, checked_engine, usable_engine
from catanbot.stats.outcomes import Rotation
from catanbot.support.process_pool import Pool, in_order
from catanbot.tournaments.entrants import Entrant
from catanbot.tournaments.fixtures import Fixture
from catanbot.tournaments.rotation import Job
from catanbot.tournaments.run.resume import another_run, check_extendable, check_same_player, check_same_run
from catanbot.tournaments.store.rows import Header, StoredPlayer
from catanbot.tournaments.store.writer import Writer, open_writer
from catanbot.tournaments.worker import catanbot_version, portable
from catanbot_runtime.arguments import LARGEST_NUMBER, checked_seed
from catanbot_runtime.game.view import View
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.rng import secret_seed
from catanbot_runtime.search import JUDGEMENT_VERSION

_log = logging.getLogger(__name__)


class Run:
    """Made by `open_run`. `stored_games` is how many games its file held at the start."""

    def __init__(
        self, header: Header, entrants: Sequence[Entrant], pool: Pool, file: Writer | None, engine: Engine
    ) -> None:
        self.header, self.seed, self.entrants = header, header.seed, list(entrants)
        self.stored_games: int = 0 if file is None else file.stored.games
        self._pool, self._file, self._engine = pool, file, engine
        self._rotations = 0  # handed out so far

    @property
    def players(self) -> list[StoredPlayer]:
        """The entrants as the file has them, which is how they played, even if their defaults have changed since."""
        stored = 0 if self._file is None else self._file.stored.players
        return [
            self._file.stored.player(index) if self._file and index < stored else StoredPlayer.of(entrant)
            for index, entrant in enumerate(self.entrants)
        ]

    def from_another_judgement(self) -> tuple[list[StoredPlayer], Iterator[Rotation]] | None:
        """The stored players and planned rotations, if another judgement played them. Otherwise None.

        This is for a command that makes its own players, which today's release might make differently.
        """
        if self._file is None or self.header.judgement == JUDGEMENT_VERSION:
            return None
        stored, planned = self._file.stored, self.header.planned_games or 0
        if stored.games < planned:
            check_extendable(stored, JUDGEMENT_VERSION)
        rotations = islice(stored.all_rotations(), planned // self.header.rules.seats)
        return [stored.player(index) for index in range(stored.players)], rotations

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
        jobs = (portable(self._job(index, fixture)) for index, fixture in enumerate(fixtures, self._rotations))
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

    def _job(self, index: int, fixture: Fixture) -> Job:
        if self._file is not None:
            check_extendable(self._file.stored, JUDGEMENT_VERSION)
        specs = tuple(self.entrants[player].spec for player in fixture.players)
        # Local workers share this process's kernel, so it is built here, once. A cluster's workers each load their own.
        engine = self._engine if self._pool.is_remote else usable_engine(self._engine)
        return Job(index, fixture, specs, self.header.rules, self.header.start, engine)


@contextmanager
def open_run(
    kind: str,
    entrants: Sequence[Entrant],
    pool: Pool,
    rules: Ruleset,
    settings: Mapping[str, object],
    planned_games: int,
    *,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    start: View | None = None,
    engine: Engine = "native",
) -> Iterator[Run]:
    """Starts a run, or resumes the one in `out`. Without a `seed`, it takes the file's, or else a secret one.

    `kind` is the command's name. `settings` holds, as JSON values, all else that decides which fixtures are played. A
    file that differs in these, in its rules, its `start` or its players raises `BadFile`.
    """
    engine, first_seed = checked_engine(engine), secret_seed() if seed is None else checked_seed(seed)
    planned = min(planned_games, LARGEST_NUMBER)
    header = Header(
        kind, first_seed, len(entrants), planned, rules, settings, catanbot_version(), JUDGEMENT_VERSION, start
    )
    if out is None:
        yield Run(header, entrants, pool, None, engine)
        return
    players = list(map(StoredPlayer.of, entrants))
    with open_writer(Path(out), header, players) as file:
        stored = file.stored.header
        check_same_run(file.stored, replace(header, seed=stored.seed) if seed is None else header, players)
        if stored.judgement != JUDGEMENT_VERSION:
            _log.warning("the stored games were played with judgement version %d", stored.judgement)
        yield Run(replace(stored, planned_games=planned), entrants, pool, file, engine)
