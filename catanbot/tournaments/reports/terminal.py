"""The report for a terminal. All text goes to rich as `Text`, which it never reads as markup."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from catanbot.stats.summary import Summary
from catanbot.tournaments.reports import tables
from catanbot.tournaments.reports.wording import NOTHING, overview, start_heading
from catanbot_runtime.game.view import View

_MOST_PLAYERS_HEAD_TO_HEAD = 8


def terminal_report(
    summary: Summary, notes: Sequence[str] = (), heading: Sequence[str] = (), start: View | None = None
) -> RenderableType:
    """For `rich.console.Console.print`."""
    return Group(*map(Text, heading), *_sections(summary, notes, start))


def _sections(summary: Summary, notes: Sequence[str], start: View | None) -> Iterator[RenderableType]:
    if start is not None:
        yield Text(start_heading(start), style="bold")
        if summary.seat_win_rates:
            yield from (_drawn(tables.seats(summary.seat_win_rates)), Text())
    if summary.games and len(summary.players) > 1:
        yield _drawn(tables.standings(summary))
    yield from map(Text, (overview(summary), *notes, *tables.caveats(summary)))
    if incomplete := tables.incomplete(summary):
        yield from _titled("Unfinished and forfeited games", incomplete)
    if summary.head_to_head and 2 < len(summary.players) <= _MOST_PLAYERS_HEAD_TO_HEAD:
        yield from _titled(
            "Head to head: the row's share of the games that one of the two won (* clear)", _grid(summary)
        )
    if summary.seat_win_rates:
        if start is None:
            yield from _titled("By seat; 0 goes first", tables.seats(summary.seat_win_rates))
        yield from _titled("Means for one seat in a finished game", tables.styles(summary, tables.BUILDING))
        yield from (Text(), _drawn(tables.styles(summary, tables.TRADING)))
    if (efforts := tables.efforts(summary)).rows:
        yield from _titled("Thinking", efforts)


def _grid(summary: Summary) -> tables.PlayerTable:
    labels = [row[0] for row in tables.standings(summary).rows]
    rows = [
        [f"{rank} {label}", *map(_cell, meetings)]
        for rank, (label, meetings) in enumerate(zip(labels, tables.meetings(summary), strict=True), start=1)
    ]
    return tables.PlayerTable(["player", *(f"v {rank}" for rank in range(1, len(rows) + 1))], rows)


def _cell(meeting: tables.Meeting | None) -> str:
    return NOTHING if meeting is None else f"{'*' if meeting.is_clear else ''}{meeting.win_rate.value:.0%}"


def _titled(title: str, table: tables.PlayerTable) -> Iterator[RenderableType]:
    yield Text()
    yield Text(title, style="bold")
    yield _drawn(table)


def _drawn(table: tables.PlayerTable) -> Table:
    """In a narrow terminal, labels wrap and figures do not."""
    drawn = Table(box=None, pad_edge=False, padding=(0, 0, 0, 2), header_style="dim")
    first, *others = table.headings
    drawn.add_column(Text(first), overflow="fold")
    for heading in others:
        drawn.add_column(Text(heading), justify="right", no_wrap=True)
    for row in table.rows:
        drawn.add_row(*map(Text, row))
    return drawn
