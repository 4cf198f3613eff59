"""The results of a tournament."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from msgspec import to_builtins

from catanbot.stats.outcomes import Rotation
from catanbot.stats.summarise import summarise
from catanbot.stats.summary import Summary
from catanbot.tournaments.progress import CutShort, cut_short
from catanbot.tournaments.reports.data import csv_report, json_report, start_field
from catanbot.tournaments.reports.page import html_report
from catanbot.tournaments.reports.terminal import terminal_report
from catanbot.tournaments.reports.wording import rules_heading
from catanbot.tournaments.store.rows import Header, StoredPlayer
from catanbot_runtime.game.view import View


@dataclass(frozen=True, slots=True, repr=False)
class Results:
    """A tournament's statistics, with the seed and settings that repeat it. `rich.print` shows them as tables."""

    seed: int
    settings: Mapping[str, object]
    summary: Summary
    cut_short: CutShort | None = None
    start: View | None = None  # the position that every game was dealt from

    def to_json(self) -> str:
        # Many JSON readers would round a number of 128 bits.
        about = {"seed": str(self.seed), "settings": self.settings, "cut_short": to_builtins(self.cut_short)}
        return json_report(self.summary, about | start_field(self.start))

    def to_csv(self) -> str:
        return csv_report(self.summary)

    def to_html(self) -> str:
        return html_report(self.summary, {"seed": self.seed, **self.settings}, self._notes(), self.start)

    def __rich__(self) -> object:
        return terminal_report(self.summary, self._notes(), rules_heading(self.settings), self.start)

    def _notes(self) -> list[str]:
        return [str(self.cut_short)] if self.cut_short else []

    def __repr__(self) -> str:
        return (
            f"<Results of {self.summary.games:,} games between {len(self.summary.players)} players, seed {self.seed}>"
        )


def results_of(header: Header, players: Sequence[StoredPlayer], rotations: Iterable[Rotation]) -> Results:
    summary = summarise([each.label for each in players], rotations, [each.depth for each in players])
    partial = cut_short(summary.games, header.planned_games)
    return Results(header.seed, header.all_settings, summary, partial, header.start)
