"""The result of a tuning, worked out from its players and games."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from catanbot.stats.gain import Gain, gain_over_par, paired_gain, rate_of
from catanbot.stats.outcomes import Rotation
from catanbot.stats.score import score_of
from catanbot.stats.summary import Rate
from catanbot.stats.thinking import Thinking, ThinkingTally, out_of_steps_sentences
from catanbot.tournaments.progress import CutShort, cut_short
from catanbot.tournaments.reports.data import finding_as_json
from catanbot.tournaments.reports.wording import equal_wins, percent, rate_interval
from catanbot.tournaments.store.rows import Header, StoredPlayer
from catanbot.tournaments.tuning.weights import Change, changes_between
from catanbot_runtime.wording import counted

ORIGINAL = 0  # its index among the run's players


class Tuning(Struct, frozen=True):
    """Its figures are from seeds that the search never saw, and None until one is played. `str` gives a sentence."""

    bot: str
    against: tuple[str, ...]  # empty for the original
    seed: int
    seats: int
    settings: Mapping[str, object]
    search_games: int
    text: str  # the tuned bot, with the original's layout, notes and line ends; empty until the search has ended
    file_bytes: bytes  # the same in the original's encoding
    changes: tuple[Change, ...]
    games: int  # that the tuned bot played on fresh seeds
    unfinished: int
    win_rate: Rate | None
    original_win_rate: Rate | None  # on those seeds; None against itself, where it is one in `seats`
    gain: Gain | None
    cut_short: CutShort | None = None
    thinking: tuple[Thinking, ...] = ()  # on the fresh seeds: the tuned bot, and then the other bots that played

    def to_json(self) -> str:
        return finding_as_json(self, self.seed)

    def __str__(self) -> str:
        if not self.text:
            return "The search has not ended, so there is no tuned bot."
        if self.win_rate is None or self.gain is None:
            return "No game on fresh seeds has been played yet, so the gain is unknown."
        verdict = "better" if self.gain.low > 0 else "worse" if self.gain.high < 0 else "not clearly better"
        if self.original_win_rate is None:
            baseline = equal_wins(1 / self.seats, self.unfinished)
        else:
            baseline = f"the original won {percent(self.original_win_rate.value)}"
        unfinished = f", {self.unfinished:,} of them unfinished" if self.unfinished else ""
        finding = (
            f"The tuned bot is {verdict} than the original. On fresh seeds it won {percent(self.win_rate.value)} of "
            f"{counted(self.win_rate.games, 'game')} against {', '.join(self.against) or 'the original'}{unfinished} "
            f"(95% interval {rate_interval(self.win_rate)}), where {baseline}: a gain of {100 * self.gain.value:+.1f} "
            f"points ({100 * self.gain.low:+.1f} to {100 * self.gain.high:+.1f})."
        )
        return " ".join([finding, *out_of_steps_sentences(self.thinking)])


def tuning_of(header: Header, players: Sequence[StoredPlayer], rotations: Iterable[Rotation]) -> Tuning:
    """The players are the original, its opponents, the candidates and the tuned bot, as far as the run has come."""
    seats, original, opponents = header.rules.seats, players[ORIGINAL], list(players[1 : header.players])
    against = () if opponents == [replace(original, label="original")] else tuple(each.label for each in opponents)
    population, texts = header.settings["population"], [player.text or "" for player in players]
    candidates = header.settings["generations"] * population
    tuned, search_games = header.players + candidates, candidates * header.settings["games"]
    text = texts[tuned] if tuned < len(players) else ""
    games, checks, thinking = 0, [], ThinkingTally()
    for rotation in rotations:
        games = (rotation.index + 1) * seats
        if games > search_games:
            checks.append(rotation)
            thinking.add(rotation)
    # With opponents, the original plays each seed after the tuned bot. A seed counts once both have played it.
    old = [score_of(rotation.games, ORIGINAL) for rotation in checks[1::2]] if against else []
    new = [score_of(rotation.games, tuned) for rotation in (checks[::2][: len(old)] if against else checks)]
    checked = (tuned, *range(0 if against else 1, header.players)) if text else ()
    return Tuning(
        bot=original.label,
        against=against,
        seed=header.seed,
        seats=seats,
        settings=header.all_settings,
        search_games=min(games, search_games),
        text=text,
        file_bytes=text.encode(),
        changes=changes_between(texts[ORIGINAL], text, texts[header.players :][:population]) if text else (),
        games=len(new) * seats,
        unfinished=sum(score.unfinished for score in new),
        win_rate=rate_of(new),
        original_win_rate=rate_of(old),
        gain=paired_gain(new, old) if against else gain_over_par(new, 1 / seats),
        cut_short=cut_short(games, header.planned_games) if new else CutShort(games, header.planned_games),
        thinking=tuple(
            thinking.of(each, players[each].label, depth) for each in checked if (depth := players[each].depth)
        ),
    )
