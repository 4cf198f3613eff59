"""The tables that the terminal and the page both show, as printable text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import attrgetter

from catanbot.stats.summary import Rate, Standing, Summary
from catanbot.tournaments.reports.wording import NOTHING, elo, percent, rate_interval, rating_interval
from catanbot_compiler.diagnostics.excerpt import printable
from catanbot_runtime.wording import counted

_Columns = list[tuple[str, Callable[[Standing], str]]]

_STYLE_HEADINGS = {
    "points": "points",
    "settlements": "settled",
    "cities": "cities",
    "roads": "roads",
    "cards_bought": "dev cards",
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
    def is_clear(self) -> bool:
        return not self.win_rate.low <= self.par <= self.win_rate.high


def standings(summary: Summary) -> PlayerTable:
    """Leaves out the columns that would be the same for every player."""
    columns: _Columns = [("games", lambda standing: f"{standing.games:,}")]
    if summary.unfinished:
        columns.append(("unfinished", lambda standing: f"{standing.unfinished:,}"))
    columns.append(("win rate", lambda standing: percent(standing.win_rate.value if standing.win_rate else None)))
    columns.append(("95% interval", lambda standing: rate_interval(standing.win_rate)))
    if _pars_differ(summary):
        columns.append(("par", lambda standing: percent(standing.par)))
    if _is_split(summary):
        columns.append(("group", lambda standing: str(standing.rating.group + 1) if standing.rating else NOTHING))
    columns.append(("rating", lambda standing: elo(standing.rating.value) if standing.rating else NOTHING))
    columns.append(("95% interval", lambda standing: rating_interval(standing.rating)))
    return _table(summary, columns)


def styles(summary: Summary) -> PlayerTable:
    return _table(summary, [(heading, _mean_of(name)) for name, heading in _STYLE_HEADINGS.items()])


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
        rate = pair.win_rate
        reverse = Rate(rate.games - rate.wins, rate.games, 1 - rate.value, 1 - rate.high, 1 - rate.low)
        sides[pair.player, pair.rival] = Meeting(rate, pair.par)
        sides[pair.rival, pair.player] = Meeting(reverse, 1 - pair.par)
    order = [standing.player for standing in summary.ranked()]
    return [[sides.get((player, rival)) for rival in order] for player in order]


def caveats(summary: Summary) -> Iterator[str]:
    """Sentences that keep a reader from misreading the standings."""
    if _pars_differ(summary):
        yield "Par is a player's share of the seats: its win rate among equals."
    if summary.games and (idle := sum(not standing.games for standing in summary.players)):
        yield f"The games were too few for everyone: {idle:,} of the {len(summary.players):,} players sat in none."
    if summary.unfinished:
        yield "Unfinished games count toward no win rate or rating."
    if _is_split(summary):
        yield "No games connect the groups, so ratings compare only within one."
    if any(standing.rating and not standing.rating.sets_zero for standing in summary.players):
        yield "Players that nearly always lose, or win, are left out of the mean rating of 0."
    if any(standing.forfeits for standing in summary.players):
        yield "After a forfeit house plays the seat, and what it wins there is nobody's win."
    for standing in summary.ranked():
        for forfeits in standing.forfeits:
            how_often = f"{counted(forfeits.count, 'time')} ({forfeits.cause})"
            yield printable(f"{standing.label} forfeited {how_often}, as when it {forfeits.example}.")


def _table(summary: Summary, columns: _Columns) -> PlayerTable:
    rows = [[printable(standing.label), *(cell(standing) for _, cell in columns)] for standing in summary.ranked()]
    return PlayerTable(["player", *(heading for heading, _ in columns)], rows)


def _mean_of(name: str) -> Callable[[Standing], str]:
    return lambda standing: f"{attrgetter(name)(standing.style):.1f}" if standing.style else NOTHING


def _pars_differ(summary: Summary) -> bool:
    return len({standing.par for standing in summary.players} - {None}) > 1


def _is_split(summary: Summary) -> bool:
    return any(standing.rating and standing.rating.group for standing in summary.players)
