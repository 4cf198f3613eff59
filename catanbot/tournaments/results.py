"""The results of a tournament."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TypeVar

from msgspec import to_builtins

from catanbot.formulas.copies import copies_note
from catanbot.formulas.folders import LeftOut
from catanbot.stats.outcomes import Rotation
from catanbot.stats.summarise import summarise
from catanbot.stats.summary import Summary
from catanbot.support.files import BadFile
from catanbot.tournaments.progress import CutShort, cut_short
from catanbot.tournaments.reports.data import csv_report, json_report, start_field
from catanbot.tournaments.reports.page import html_report
from catanbot.tournaments.reports.terminal import terminal_report
from catanbot.tournaments.reports.wording import rules_heading
from catanbot.tournaments.store.games import StoredGame, stored_games
from catanbot.tournaments.store.reader import Reader, open_reader
from catanbot.tournaments.store.rows import Header, StoredPlayer, copies_in
from catanbot_compiler.diagnostics.excerpt import printable
from catanbot_runtime.game.record import Record
from catanbot_runtime.game.view import View
from catanbot_runtime.wording import counted

T = TypeVar("T")

_MOST_FILES_NAMED = 20


@dataclass(frozen=True, slots=True, repr=False)
class Results:
    """A tournament's statistics, with the seed and settings that repeat it. `rich.print` shows them as tables."""

    seed: int
    settings: Mapping[str, object]
    summary: Summary
    cut_short: CutShort | None = None
    start: View | None = None  # the position that every game was dealt from
    left_out: tuple[LeftOut, ...] = ()  # the files of a folder that were not taken, and those that were refused
    copies: tuple[tuple[str, ...], ...] = ()  # the labels of bots that are the same but for notes and spacing
    file: Path | None = field(default=None, compare=False)  # that holds the games

    def games(self) -> Iterator[StoredGame]:
        """Reads each game's players and result from the file, in order."""
        return self._read(stored_games)

    def records(self) -> Iterator[Record]:
        """Replays each game of the file, in order."""
        return self._read(lambda stored: map(stored.record, range(1, stored.games + 1)))

    def to_json(self) -> str:
        # Many JSON readers would round a number of 128 bits.
        about = {"seed": str(self.seed), "settings": self.settings, "cut_short": to_builtins(self.cut_short)}
        entries = {"left_out": to_builtins(self.left_out), "copies": self.copies}
        return json_report(self.summary, about | start_field(self.start) | entries)

    def to_csv(self) -> str:
        return csv_report(self.summary)

    def to_html(self) -> str:
        return html_report(self.summary, {"seed": self.seed, **self.settings}, self._notes(), self.start)

    def __rich__(self) -> object:
        return terminal_report(self.summary, self._notes(), rules_heading(self.settings), self.start)

    def _read(self, items: Callable[[Reader], Iterator[T]]) -> Iterator[T]:
        if (file := self.file) is None:
            raise ValueError("these games were not stored; give the tournament a file, as in out='games.db'")

        def read() -> Iterator[T]:
            with open_reader(file) as stored:
                header, labels = stored.header, [each.label for each in stored.all_players()]
                own = self.seed, self.settings, [each.label for each in self.summary.players]
                if (header.seed, header.all_settings, labels) != own or stored.games < self.summary.games:
                    raise BadFile(file, "it no longer holds the games of these results")
                yield from islice(items(stored), self.summary.games)

        return read()

    def _notes(self) -> list[str]:
        names = ", ".join(each.name for each in self.left_out[:_MOST_FILES_NAMED])
        more = ", ..." if len(self.left_out) > _MOST_FILES_NAMED else "."
        left_out = names and f"{counted(len(self.left_out), 'file')} did not play: {names}{more}"
        return [printable(str(note)) for note in (self.cut_short, left_out, *map(copies_note, self.copies)) if note]

    def __repr__(self) -> str:
        return (
            f"<Results of {self.summary.games:,} games between {len(self.summary.players)} players, seed {self.seed}>"
        )


def results_of(header: Header, players: Sequence[StoredPlayer], rotations: Iterable[Rotation]) -> Results:
    summary = summarise([each.label for each in players], rotations, [each.depth for each in players])
    partial = cut_short(summary.games, header.planned_games)
    return Results(
        header.seed, header.all_settings, summary, partial, header.start, header.left_out, copies_in(players)
    )
