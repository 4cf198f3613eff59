"""What a tuning found."""

from collections.abc import Mapping

from msgspec import Struct

from catanbot.stats import Rate
from catanbot.stats.gain import Gain
from catanbot.tournaments.reports.data import finding_as_json
from catanbot.tournaments.reports.wording import counted, percent, rate_interval


class Change(Struct, frozen=True):
    """One tuned number, with the sign before it. The place is that in the original, counting from 1."""

    line: int
    column: int
    context: str  # the product that it is a factor of, or else its line; shortened
    old: float
    new: float


class Tuning(Struct, frozen=True):
    """Every figure is from seeds that the search never saw, and is None if no game finished. `str` gives a sentence."""

    bot: str
    against: tuple[str, ...]  # empty for the original
    seed: int
    seats: int
    settings: Mapping[str, object]
    search_games: int
    text: str  # the tuned bot, with the original's layout, notes and line ends
    file_bytes: bytes  # the same in the original's encoding
    changes: tuple[Change, ...]
    games: int  # that the tuned bot played on fresh seeds
    unfinished: int
    win_rate: Rate | None
    original_win_rate: Rate | None  # on those seeds; None against itself, where it is one in `seats`
    gain: Gain | None

    def to_json(self) -> str:
        return finding_as_json(self, self.seed)

    def __str__(self) -> str:
        if self.win_rate is None or self.gain is None:
            return "Too few of the games on fresh seeds finished, so the gain is unknown."
        verdict = "better" if self.gain.low > 0 else "worse" if self.gain.high < 0 else "not clearly better"
        if self.original_win_rate is None:
            baseline = f"an equal wins {percent(1 / self.seats)}"
        else:
            baseline = f"the original won {percent(self.original_win_rate.value)}"
        unfinished = f", with {self.unfinished:,} more unfinished" if self.unfinished else ""
        return (
            f"The tuned bot is {verdict} than the original. On fresh seeds it won {percent(self.win_rate.value)} of "
            f"{counted(self.win_rate.games, 'game')} against {', '.join(self.against) or 'the original'}{unfinished} "
            f"(95% interval {rate_interval(self.win_rate)}), where {baseline}: a gain of {100 * self.gain.value:+.1f} "
            f"points ({100 * self.gain.low:+.1f} to {100 * self.gain.high:+.1f})."
        )
