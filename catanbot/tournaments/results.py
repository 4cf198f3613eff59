"""What a tournament showed, in each of its forms."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from catanbot.stats import Summary, summarise
from catanbot.stats.outcomes import Rotation
from catanbot.tournaments.reports import csv_report, html_report, json_report, terminal_report
from catanbot.tournaments.store.rows import Header


@dataclass(frozen=True, slots=True, repr=False)
class Results:
    """What a tournament showed, and what it takes to repeat it. `rich.print` shows it as tables."""

    seed: int
    settings: Mapping[str, object]
    summary: Summary

    def to_json(self) -> str:
        # Many JSON readers would round a number of 128 bits.
        return json_report(self.summary, {"seed": str(self.seed), "settings": self.settings})

    def to_csv(self) -> str:
        return csv_report(self.summary)

    def to_html(self) -> str:
        return html_report(self.summary, {"seed": self.seed, **self.settings})

    def __rich__(self) -> object:
        return terminal_report(self.summary)

    def __repr__(self) -> str:
        return (
            f"<Results of {self.summary.games:,} games between {len(self.summary.players)} players, seed {self.seed}>"
        )


def results_of(header: Header, labels: Sequence[str], rotations: Iterable[Rotation]) -> Results:
    return Results(header.seed, header.all_settings, summarise(labels, rotations))
