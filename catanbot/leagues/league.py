"""`League`: the public face of a league's file."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, Unpack

from msgspec import Struct
from msgspec.structs import asdict, replace

from catanbot.engines.choice import Engine, checked_engine
from catanbot.formulas.folders import LeftOut
from catanbot.leagues import playing, posting
from catanbot.leagues.roster import Admission, NameRefused, Roster
from catanbot.leagues.store import ANCHOR_NAME, KIND, changing, reading
from catanbot.leagues.table import LeagueTable, notes_on, printed, table_of
from catanbot.players.notices import warn_of
from catanbot.players.registry import is_shipped
from catanbot.players.spec import split_settings
from catanbot.support.files import BadFile
from catanbot.tournaments.entrants import PlayerArgument, entrants_from, entries_from, listed, without_folders
from catanbot.tournaments.finalists import with_finalists
from catanbot.tournaments.progress import ProgressCallback, ignore_progress
from catanbot.tournaments.run.pools import open_pool
from catanbot.tournaments.site.folder import check_site_folder
from catanbot.tournaments.store.reader import Reader
from catanbot.tournaments.store.rows import Header, StoredPlayer, copies_in
from catanbot.tournaments.worker import catanbot_version
from catanbot_runtime.arguments import checked_count, checked_seed
from catanbot_runtime.game.rule_options import RuleOptions, ruleset_for
from catanbot_runtime.rng import secret_seed
from catanbot_runtime.search import JUDGEMENT_VERSION

Bots = Mapping[str, PlayerArgument] | Iterable[PlayerArgument] | PlayerArgument


class Added(Struct, frozen=True):
    bots: tuple[Admission, ...]
    left_out: tuple[LeftOut, ...]
    copies: tuple[tuple[str, ...], ...]  # the labels of active bots that are the same as one of these


class League:
    """A standing league in a file. Any number of processes may use it, but only one may `run` it at a time.

    Each call is stored whole or not at all. A file, or a change, that cannot be taken raises `BadFile`.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)

    def add(
        self,
        bots: Bots,
        *,
        skip_refused: bool = False,
        seats: int | None = None,
        seed: int | None = None,
        **options: Unpack[RuleOptions],
    ) -> Added:
        """Add bots as `tournament` takes them, or a dict of them by name. A known name gets a new version.

        The first call makes the file, and sets its seats, seed and rules. A later one may give only the same.
        """
        entries, left_out = _named(bots, skip_refused)
        rules, first_seed = ruleset_for(seats, options), secret_seed() if seed is None else checked_seed(seed)
        header = Header(KIND, first_seed, 1, None, rules, {}, catanbot_version(), JUDGEMENT_VERSION)
        asked = {*(asdict(rules) if "rules" in options else options)}
        asked |= {name for name, value in (("seats", seats), ("seed", seed)) if value is not None}
        admissions, refused = list[Admission](), list[BadFile]()
        with changing(self.path, (header, StoredPlayer.of(*entrants_from([ANCHOR_NAME])))) as league:
            _check_unchanged(league.stored, header, asked)
            roster = Roster(league)
            for name, player in entries:
                try:
                    admissions.append(roster.admit(name, player))
                except NameRefused as error:
                    refused.append(BadFile(split_settings(player.name)[0], str(error)))
            if refused and not skip_refused:
                raise ExceptionGroup("some bots cannot join", refused)
            active = [each.player for each in league.members if each.status == "active"]
        warn_of(map(LeftOut.of, refused))
        with reading(self.path) as league:
            copies, labels = copies_in(map(league.stored.player, active)), {each.label for each in admissions}
        left_out += tuple(map(LeftOut.of, refused))
        return Added(tuple(admissions), left_out, tuple(group for group in copies if labels.intersection(group)))

    def retire(self, *names: str) -> tuple[str, ...]:
        """They play no more, and their games still count. It gives their labels."""
        with changing(self.path) as league:
            return tuple(map(Roster(league).retire, names))

    def run(
        self,
        games: int,
        *,
        workers: int | None = None,
        executor: Executor | None = None,
        scheduler: str | None = None,
        engine: Engine = "native",
        progress: ProgressCallback | None = None,
    ) -> int:
        """Play that many more games, in whole rotations, and give their count. The rest is as for `tournament`."""
        games, engine = checked_count("games", games), checked_engine(engine)
        with open_pool(workers, executor, scheduler) as pool:
            return playing.play(self.path, games, pool, engine, progress or ignore_progress)

    def post(self, results: str | bytes | Mapping[str, Any] | Iterable[Mapping[str, Any]]) -> posting.Posted:
        """Count games that were played elsewhere, each once. Raises `FormatError` if they are malformed."""
        checked = posting.read_results(results)
        with changing(self.path) as league:
            return posting.post(league, checked)

    def table(self, judgement: int | None = None) -> LeagueTable:
        """The ratings from the games of that judgement version: by default, the latest that has any."""
        with reading(self.path) as league:
            return table_of(league, judgement)

    def publish(
        self, site: str | os.PathLike[str], *, show_text: bool = False, judgement: int | None = None
    ) -> LeagueTable:
        """Write pages for the active bots and the people, and give the table that they show."""
        from catanbot.tournaments.site.pages import Contest, write_site  # Jinja is slow to load

        check_site_folder(Path(site), self.path)
        with reading(self.path) as league:
            table, stored = table_of(league, judgement), league.stored
            shown = [each for each in table.players if each.status != "retired"]
            players, seats = [each.player for each in shown], stored.header.rules.seats
            settings, copies = {**table.settings, "judgement": table.judgement}, copies_in(map(stored.player, players))
            contest = Contest(
                title="Catan league",
                overview=str(table),
                settings=settings,
                notes=list(notes_on(table)),
                table=printed(shown),
                labels=[member.label for member in league.members],
                players=players,
                copies=copies,
                has_posted_games=bool(table.posted),
            )
            games = (
                numbered
                for score in league.scores(table.judgement)
                if score.rotation is not None
                for numbered in enumerate(stored.rotation(score.rotation).rotation.games, score.rotation * seats + 1)
            )
            write_site(Path(site), stored, contest, games, show_text)
        return table

    def __repr__(self) -> str:
        return f"<League in {str(self.path)!r}>"


def _check_unchanged(stored: Reader, wanted: Header, asked: set[str]) -> None:
    old, new = (asdict(header.rules) | {"seed": header.seed} for header in (stored.header, wanted))
    if changed := [name for name in old if name in asked and old[name] != new[name]]:
        raise BadFile(
            stored.path, f"the league's {' and '.join(changed)} cannot change; leave that out, or start another"
        )


def _named(bots: Bots, skip_refused: bool) -> tuple[list[tuple[str, StoredPlayer]], tuple[LeftOut, ...]]:
    """A file's name is its stem. A shipped player's has its settings, so that several of them can join."""
    if isinstance(bots, Mapping):
        entrants, left_out = entries_from(bots.values())
        names = list(bots)
        if skip_refused or len(names) != len(entrants) or not all(isinstance(name, str) for name in names):
            raise ValueError("a dict gives one bot for each name, which is a str, and takes no skip_refused")
    else:
        entrants, left_out = entries_from(with_finalists(listed(bots)), skip_refused)
        written = (each.spec.name for each in entrants)
        names = [
            without_folders(each) if is_shipped(source := split_settings(each)[0]) else Path(source).stem
            for each in written
        ]
    for entrant in entrants:
        if entrant.spec.text is None and not is_shipped(split_settings(entrant.spec.name)[0]):
            raise ValueError(f"{entrant.label} is not a formula or a shipped player, so a league cannot keep it")
    players = list(map(StoredPlayer.of, entrants))
    if isinstance(bots, Mapping):  # the caller has said whose each is, even if its text is a shipped bot's
        players = [
            replace(each, name=each.name if each.depth is None else f"bot-{str(each.hash)[:8]}") for each in players
        ]
    return list(zip(names, players, strict=True)), left_out
