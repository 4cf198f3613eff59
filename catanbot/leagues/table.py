"""A league's table: its members' ratings, from the games of one judgement version."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from catanbot.leagues.store import ANCHOR, LeagueFile, Status
from catanbot.stats.ratings import RatingTally
from catanbot.stats.summary import Rating
from catanbot.tournaments.reports.tables import PlayerTable
from catanbot.tournaments.reports.wording import NOTHING, elo, rating_interval
from catanbot_compiler.diagnostics.excerpt import printable
from catanbot_runtime.errors import FormatError
from catanbot_runtime.search import JUDGEMENT_VERSION
from catanbot_runtime.wording import counted


class LeagueStanding(Struct, frozen=True):
    player: int
    label: str
    name: str
    version: int | None  # None for `house` and for a person
    status: Status
    hash: str | None
    games: int
    wins: int  # with the games that it led at the limit on turns
    rating: Rating | None  # None until games connect it to `house`


class LeagueTable(Struct, frozen=True):
    """`players` has every version and person, from the highest rating down. `str` gives a sentence."""

    settings: Mapping[str, object]
    judgement: int
    other_judgements: tuple[int, ...]  # whose games are kept, and not counted here
    games: int
    posted: int  # of those games
    players: tuple[LeagueStanding, ...]

    def to_json(self) -> str:
        return json.dumps(msgspec.to_builtins(self), allow_nan=False)

    def __str__(self) -> str:
        bots = sum(each.status == "active" and each.player != ANCHOR for each in self.players)
        posted = f", {self.posted:,} of them played elsewhere" if self.posted else ""
        games = f"{counted(self.games, 'game')} of {self.settings['seats']} seats"
        return f"{counted(bots, 'active bot')}, and {games}{posted}."


class ScoreTally:
    def __init__(self, judgement: int) -> None:
        self._judgement, self._read = judgement, 0
        self.ratings, self.games_by, self.wins_by = RatingTally(0), Counter[int](), Counter[int]()
        self.games = self.posted = 0

    def catch_up(self, league: LeagueFile) -> None:
        self.ratings.players = len(league.members)
        for score in league.scores(self._judgement, after=self._read):
            games, wins = 1 if score.rotation is None else len(score.players), dict[int, int]()
            for player, won in zip(score.players, score.wins, strict=True):
                if player not in wins:
                    wins[player] = won
                    self.games_by[player] += games
                    self.wins_by[player] += won
            self.ratings.add(score.players, wins)
            self.games += games
            self.posted += score.rotation is None
        self._read = league.last_score


def table_of(league: LeagueFile, judgement: int | None) -> LeagueTable:
    """By default, of the latest version that has games."""
    judgements = league.judgements()
    if judgement is None:
        judgement = max(judgements, default=JUDGEMENT_VERSION)
    elif judgement not in judgements:
        raise FormatError(f"it has no games of judgement version {judgement}")
    tally = ScoreTally(judgement)
    tally.catch_up(league)
    ratings = tally.ratings.anchored_ratings(ANCHOR)
    standings = [
        LeagueStanding(
            player=each.player,
            label=each.label,
            name=each.name,
            version=each.version,
            status=each.status,
            hash=league.stored.player(each.player).hash,
            games=tally.games_by[each.player],
            wins=tally.wins_by[each.player],
            rating=ratings.get(each.player),
        )
        for each in league.members
    ]
    standings.sort(key=lambda each: (0, -each.rating.value) if each.rating else (1, 0))
    others = tuple(each for each in judgements if each != judgement)
    return LeagueTable(
        asdict(league.stored.header.rules), judgement, others, tally.games, tally.posted, tuple(standings)
    )


def printed(standings: list[LeagueStanding]) -> PlayerTable:
    rows = [
        [
            printable(each.label),
            "anchor" if each.player == ANCHOR else each.status,
            f"{each.games:,}",
            f"{each.wins:,}",
            elo(each.rating.value) if each.rating else NOTHING,
            NOTHING if each.player == ANCHOR else rating_interval(each.rating),
        ]
        for each in standings
    ]
    return PlayerTable(["player", "status", "games", "wins", "rating", "95% interval"], rows)


def notes_on(table: LeagueTable) -> Iterator[str]:
    yield "Ratings are measured from house, at 0. Bots meet rivals of their own strength, so wins alone say little."
    if table.other_judgements:
        others = ", ".join(map(str, table.other_judgements))
        yield f"Only games of judgement version {table.judgement} count here. Those of version {others} are kept apart."
    if table.judgement < JUDGEMENT_VERSION:
        yield f"Bots now choose by version {JUDGEMENT_VERSION}, whose games have a table of their own."
