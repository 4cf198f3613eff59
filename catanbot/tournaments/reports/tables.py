"""The tables that the terminal and the page both show, as printable text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from catanbot.stats.summary import Rate, Standing, Summary
from catanbot.tournaments.reports.wording import FORFEITS, NOTHING, elo, percent, rate_interval, rating_interval
from catanbot_compiler.diagnostics.excerpt import printable
from catanbot_runtime.wording import counted

_Columns = list[tuple[str, Callable[[Standing], str]]]

BUILDING = {
    "points": "points",
    "settlements": "settlements",
    "cities": "cities",
    "roads": "roads",
    "cards_bought": "dev cards",
}
TRADING = {
    "bank_trades": "bank trades",
    "offers": "offers",
    "player_trades": "player trades",
    "discarded": "lost to 7s",
}


@dataclass(frozen=True, slots=True)
class PlayerTable:
    """A row for each player, best first. Its first cell is the label."""

    headings: list[str]
    rows: list[list[str]]


@dataclass(frozen=True, slots=True)
class Meeting:
    """A head-to-head result, as one of the two players sees it."""

    win_rate: Rate
    par: float

    @property
    def is_ahead(self) -> bool:
        return self.win_rate.low > self.par

    @property
    def is_clear(self) -> bool:
        return self.is_ahead or self.win_rate.high < self.par


def standings(summary: Summary) -> PlayerTable:
    """Leaves out the columns that would be the same for every player."""
    columns: _Columns = []
    if any(standing.depth for standing in summary.players):
        columns.append(("depth", lambda standing: str(standing.depth or NOTHING)))
    columns.append(("games", lambda standing: f"{standing.games:,}"))
    columns.append(("win rate", lambda standing: percent(standing.win_rate.value if standing.win_rate else None)))
    columns.append(("95% interval", lambda standing: rate_interval(standing.win_rate)))
    if _shows_par(summary):
        columns.append(("par", lambda standing: percent(standing.par)))
    if _is_split(summary):
        columns.append(("group", lambda standing: str(standing.rating.group + 1) if standing.rating else NOTHING))
    columns.append(("rating", lambda standing: elo(standing.rating.value) if standing.rating else NOTHING))
    columns.append(("95% interval", lambda standing: rating_interval(standing.rating)))
    return _table(summary, columns)


def seats(rates: Sequence[Rate]) -> PlayerTable:
    rows = [[str(seat), percent(rate.value), rate_interval(rate)] for seat, rate in enumerate(rates)]
    return PlayerTable(["seat", "win rate", "95% interval"], rows)


def incomplete(summary: Summary) -> PlayerTable | None:
    """Each player's unfinished games and forfeits, if there were any."""
    columns: _Columns = []
    if summary.unfinished:
        columns.append(("unfinished", lambda standing: f"{standing.unfinished:,}"))
    if any(standing.forfeits for standing in summary.players):
        columns.append(("forfeits", lambda standing: f"{sum(each.count for each in standing.forfeits):,}"))
    return _table(summary, columns) if columns else None


def styles(summary: Summary, headings: Mapping[str, str]) -> PlayerTable:
    return _table(summary, [(heading, _mean_of(name)) for name, heading in headings.items()])


def efforts(summary: Summary) -> PlayerTable:
    """Lists only formulas, since other players take no steps."""
    rows = [
        [
            printable(standing.label),
            f"{standing.decisions:,}",
            f"{standing.steps // standing.decisions:,}",
            f"{standing.out_of_steps:,}",
        ]
        for standing in summary.ranked()
        if standing.steps and standing.decisions
    ]
    return PlayerTable(["player", "decisions", "steps each", "out of steps"], rows)


def meetings(summary: Summary) -> list[list[Meeting | None]]:
    """Each player's result (a row) against each rival (a column), both in order of rank."""
    sides = {}
    for pair in summary.head_to_head:
        rate, losses = pair.win_rate, pair.win_rate.games - pair.win_rate.wins
        rival_rate = Rate(losses, rate.games, losses / rate.games, 1 - rate.high, 1 - rate.low)
        sides[pair.player, pair.rival] = Meeting(rate, pair.par)
        sides[pair.rival, pair.player] = Meeting(rival_rate, 1 - pair.par)
    order = [standing.player for standing in summary.ranked()]
    return [[sides.get((player, rival)) for rival in order] for player in order]


def caveats(summary: Summary, *, examples: bool = True) -> Iterator[str]:
    """Sentences that keep a reader from misreading the standings. The `examples` of forfeits may quote a program."""
    if _shows_par(summary):
        yield "Par is a player's win rate among equals, for the seats that it held."
    if summary.games and (idle := sum(not standing.games for standing in summary.players)):
        yield f"The games were too few for everyone: {idle:,} of the {len(summary.players):,} players sat in none."
    if summary.unfinished:
        yield "In the win rates, an unfinished game is not a win."
        yield "Ratings and head to head give it to the seat with most points, unless tied."
    if _is_split(summary):
        yield "No games connect the groups, so ratings compare only within one."
    if any(standing.rating and not standing.rating.sets_zero for standing in summary.players):
        yield "Players that nearly always lose, or win, are left out of the mean rating of 0."
    if any(standing.forfeits for standing in summary.players):
        yield FORFEITS
    for standing in summary.ranked() if examples else ():
        for forfeits in standing.forfeits:
            how_often = f"{counted(forfeits.count, 'time')} ({forfeits.cause})"
            yield printable(f"{standing.label} forfeited {how_often}, as when it {forfeits.example}.")


def _table(summary: Summary, columns: _Columns) -> PlayerTable:
    rows = [[printable(standing.label), *(cell(standing) for _, cell in columns)] for standing in summary.ranked()]
    return PlayerTable(["player", *(heading for heading, _ in columns)], rows)


def _mean_of(name: str) -> Callable[[Standing], str]:
    return lambda standing: f"{attrgetter(name)(standing.style):.1f}" if standing.style else NOTHING


def _shows_par(summary: Summary) -> bool:
    return len({standing.par for standing in summary.players} - {None}) > 1


def _is_split(summary: Summary) -> bool:
    return any(standing.rating and standing.rating.group for standing in summary.players)
