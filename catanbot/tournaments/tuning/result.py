"""The result of a tuning, worked out from its players, generations and games."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import asdict

from catanbot.stats.gain import Gain
from catanbot.stats.outcomes import Rotation
from catanbot.stats.score import score_of
from catanbot.stats.thinking import Thinking, ThinkingTally, out_of_steps_sentences
from catanbot.tournaments.fixtures import Generation
from catanbot.tournaments.progress import CutShort, cut_short
from catanbot.tournaments.reports.data import finding_as_json
from catanbot.tournaments.reports.wording import equal_wins, gain_text, percent, rate_interval
from catanbot.tournaments.store.rows import Header, StoredPlayer
from catanbot.tournaments.tuning.budget import FIT_ROUNDS
from catanbot.tournaments.tuning.curve import Point, curve_of
from catanbot.tournaments.tuning.versions import ORIGINAL, Check, check_of, opponents_in
from catanbot.tournaments.tuning.weights import Change, changes_between
from catanbot_runtime.wording import counted

TUNED = "tuned"  # its label among the players


class Tuning(Check, frozen=True):
    """The check at the first table size, on seeds that the search never saw, and all else that was found."""

    bot: str
    against: tuple[str, ...]  # empty for the original
    seed: int
    settings: Mapping[str, object]
    search_games: int
    text: str  # the tuned bot, with the original's layout, notes and line ends; empty until the search has ended
    file_bytes: bytes  # the same in the original's encoding
    changes: tuple[Change, ...]
    cut_short: CutShort | None = None
    thinking: tuple[Thinking, ...] = ()  # on the fresh seeds: the tuned bot, and then the other bots that played
    other_checks: tuple[Check, ...] = ()  # at the other table sizes
    generations: int = 0  # with the seed, they repeat a search that `minutes` ended
    curve: tuple[Point, ...] = ()

    def to_json(self) -> str:
        return finding_as_json(self, self.seed)

    def __str__(self) -> str:
        if not self.text:
            return "The search has not ended, so there is no tuned bot."
        if self.win_rate is None or self.gain is None:
            return "No game on fresh seeds has been played yet, so the gain is unknown."
        if self.original_win_rate is None:
            baseline = equal_wins(1 / self.seats, self.unfinished)
        else:
            baseline = f"the original won {percent(self.original_win_rate.value)}"
        unfinished = f", {self.unfinished:,} of them unfinished" if self.unfinished else ""
        finding = (
            f"{f'With {self.seats} seats, the' if self.other_checks else 'The'} tuned bot is {_verdict(self.gain)} "
            f"than the original. On fresh seeds it won {percent(self.win_rate.value)} of "
            f"{counted(self.win_rate.games, 'game')} against {', '.join(self.against) or 'the original'}{unfinished} "
            f"(95% interval {rate_interval(self.win_rate)}), where {baseline}: a gain of {gain_text(self.gain)}."
        )
        others = (
            f"With {each.seats} seats it is {_verdict(each.gain)}: a gain of {gain_text(each.gain)}."
            for each in self.other_checks
            if each.gain
        )
        return " ".join([finding, *others, *out_of_steps_sentences(self.thinking)])


def table_sizes_of(header: Header) -> list[int]:
    return [header.rules.seats, *(header.settings.get("other_seats") or ())]


def tuning_of(
    header: Header, players: Sequence[StoredPlayer], generations: Sequence[Generation], rotations: Iterable[Rotation]
) -> Tuning:
    """The players are the original, its opponents and the tuned bot, as far as the run has come.

    A file without generations has each candidate as a player instead, and their games before those of the check.
    """
    original, against, added = players[ORIGINAL], opponents_in(players[: header.players]), players[header.players :]
    text = (added[-1].text or "") if added and added[-1].label == TUNED else ""
    tuned, games, thinking = len(players) - 1, sum(each.games for each in generations), ThinkingTally()
    planned = None if header.planned_games is None else games + header.planned_games
    if "method" in header.settings and not text:
        planned = None  # it depends on how long the search goes on
    search_games, checked = games, list[Rotation]()
    for rotation in rotations:
        games += len(rotation.games)
        if checked or (text and tuned in {seat.player for seat in rotation.games[0].seats}):
            checked.append(rotation)
            thinking.add(rotation)
        else:
            search_games = games
    first, *others = (
        _check(size, [each for each in checked if len(each.games) == size], tuned, paired=bool(against))
        for size in table_sizes_of(header)
    )
    candidates = [each.text or "" for each in added[:-1][: header.settings["population"]]]
    return Tuning(
        **asdict(first),
        bot=original.label,
        against=against,
        seed=header.seed,
        settings=header.all_settings,
        search_games=search_games,
        text=text,
        file_bytes=text.encode(),
        changes=changes_between(original.text or "", text, candidates) if text else (),
        cut_short=cut_short(games, planned) if first.games else CutShort(games, planned),
        thinking=tuple(
            thinking.of(each, players[each].label, depth)
            for each in ((tuned, *range(0 if against else 1, header.players)) if text else ())
            if (depth := players[each].depth)
        ),
        other_checks=tuple(others),
        generations=max(
            len(generations) - FIT_ROUNDS * ("fit" in header.settings), len(added[:-1]) // header.settings["population"]
        ),
        curve=curve_of(generations),
    )


def _check(seats: int, rotations: Sequence[Rotation], tuned: int, *, paired: bool) -> Check:
    """With opponents, the original plays each seed after the tuned bot."""
    new = [score_of(rotation.games, tuned) for rotation in rotations[:: 1 + paired]]
    return check_of(
        seats, new, [score_of(rotation.games, ORIGINAL) for rotation in rotations[1::2]] if paired else None
    )


def _verdict(gain: Gain) -> str:
    return "better" if gain.low > 0 else "worse" if gain.high < 0 else "not clearly better"
