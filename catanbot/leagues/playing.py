"""Plays a league's games, in rounds. Before each it reads the file again, for new bots and posted results."""

import logging
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np

from catanbot.engines.choice import Engine
from catanbot.leagues.matchmaking import Knowledge, fixtures
from catanbot.leagues.store import LeagueFile, changing, reading
from catanbot.leagues.table import ScoreTally
from catanbot.players.spec import PlayerSpec
from catanbot.support.files import BadFile
from catanbot.support.process_pool import Pool, in_order
from catanbot.tournaments.fixtures import Fixture, Recorded
from catanbot.tournaments.progress import Progress, ProgressCallback
from catanbot.tournaments.rotation import Job
from catanbot.tournaments.run.pools import engine_on
from catanbot.tournaments.schedule import rotations_for
from catanbot.tournaments.worker import portable
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_runtime.search import JUDGEMENT_VERSION

_LEAST_ROUND = 32  # rotations. A large league has one for each bot, since fitting its ratings takes longer.
_SECONDS_BETWEEN_COMMITS = 1.0

_log = logging.getLogger(__name__)


def play(path: Path, games: int, pool: Pool, engine: Engine, progress: ProgressCallback) -> int:
    """Gives the games played, which are whole rotations."""
    with reading(path) as league:
        header, stored_games = league.stored.header, league.stored.games
    seats, planner, played = header.rules.seats, Planner(), 0
    wanted = rotations_for(games, seats)
    while played < wanted:
        with reading(path) as league:
            first, planned = league.stored.rotations, planner.next_round(league, wanted - played)
        if not played:
            progress(Progress(header.seed, stored_games, 0, wanted * seats))
        usable = engine_on(pool, engine)
        jobs = (
            portable(
                Job(index, fixture, tuple(map(planner.specs.__getitem__, fixture.players)), header.rules, None, usable)
            )
            for index, fixture in enumerate(planned, first)
        )
        with closing(in_order(pool, jobs)) as results, closing(_stored(path, results)) as rotations:
            for _ in rotations:
                played += 1
                progress(Progress(header.seed, stored_games, played * seats, wanted * seats))
    return played * seats


class Planner:
    """Keeps what it has read, so that a later round reads only what is new."""

    def __init__(self) -> None:
        self.specs: dict[int, PlayerSpec] = {}
        self._tally, self._refused = ScoreTally(JUDGEMENT_VERSION), set[int]()

    def next_round(self, league: LeagueFile, most: int) -> list[Fixture]:
        if (latest := max(league.judgements(), default=0)) > JUDGEMENT_VERSION:
            raise BadFile(league.stored.path, f"it has games of judgement version {latest}; upgrade catanbot")
        self._tally.catch_up(league)
        games = np.array([self._tally.games_by[each.player] for each in league.members], float)
        header, so_far = league.stored.header, Knowledge(*self._tally.ratings.strengths(), games)
        while True:
            active = [
                each.player for each in league.members if each.status == "active" and each.player not in self._refused
            ]
            if len(active) < 2:
                raise BadFile(league.stored.path, "it has no active bot; add one with `catanbot league add`")
            endless = fixtures(active, so_far, header.rules.seats, header.seed, league.stored.rotations)
            planned = list(islice(endless, min(most, max(_LEAST_ROUND, len(active)))))
            seated = {player for fixture in planned for player in fixture.players}
            for player in sorted(seated - self.specs.keys()):
                self._load(league, player)
            if seated.isdisjoint(self._refused):
                return planned

    def _load(self, league: LeagueFile, index: int) -> None:
        """A later release may refuse a bot that joined under an earlier one."""
        player = league.stored.player(index)
        try:
            spec = player.spec()
            spec.build(0)
        except (BotError, ValueError) as error:
            cause = error.message if isinstance(error, BotError) else error
            _log.warning("%r cannot play until it has a new version: %s", player.label, cause)
            self._refused.add(index)
        else:
            self.specs[index] = spec


def _stored(path: Path, results: Iterator[Recorded]) -> Generator[Recorded, None, None]:
    """Stores the rotations as they pass, in batches. What is left is stored however the round ends."""
    unsaved, due = list[Recorded](), 0.0
    try:
        for recorded in results:
            unsaved.append(recorded)
            if time.monotonic() >= due:
                _save(path, unsaved)
                due = time.monotonic() + _SECONDS_BETWEEN_COMMITS
            yield recorded
        _save(path, unsaved)
    except BadFile:
        raise
    except BaseException:
        _save(path, unsaved, may_be_stored=True)  # Ctrl-C may have come in a save, before or after its commit
        raise


def _save(path: Path, unsaved: list[Recorded], *, may_be_stored: bool = False) -> None:
    if unsaved:
        with changing(path) as league:
            if league.stored.rotations == unsaved[0].rotation.index:
                for recorded in unsaved:
                    league.add_rotation(recorded)
            elif not may_be_stored:  # the other would have played these same games
                raise BadFile(path, "another `league run` is adding games to it; try again when that has ended")
        unsaved.clear()
