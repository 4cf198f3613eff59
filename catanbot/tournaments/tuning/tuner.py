"""Tunes a bot: it searches for better numbers, and then measures the result on fresh seeds."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Unpack

import msgspec

from catanbot.engines.choice import Engine
from catanbot.players.spec import PlayerSpec
from catanbot.stats.outcomes import Rotation
from catanbot.support.files import BadFile, as_bad_file
from catanbot.tournaments.entrants import Entrant, PlayerArgument, listed
from catanbot.tournaments.fixtures import Generation
from catanbot.tournaments.progress import Progress, ProgressCallback, ignore_progress
from catanbot.tournaments.run.pools import open_pool
from catanbot.tournaments.run.run import Run, open_run
from catanbot.tournaments.schedule import rotations_for
from catanbot.tournaments.store.rows import StoredPlayer
from catanbot.tournaments.tuning import budget
from catanbot.tournaments.tuning.curve import Point, curve_of
from catanbot.tournaments.tuning.result import TUNED, Tuning, table_sizes_of, tuning_of
from catanbot.tournaments.tuning.rewriting import at_depth, in_encoding_of, is_legal, rewrite
from catanbot.tournaments.tuning.search import Search
from catanbot.tournaments.tuning.versions import ORIGINAL, field_of, fixtures_for, path_of
from catanbot.tournaments.tuning.weights import Weight, find_weights, has_marks
from catanbot_compiler.syntax.settings_note import note_for
from catanbot_compiler.syntax.source import decode, normalise
from catanbot_runtime.arguments import checked_count
from catanbot_runtime.game.rule_options import RuleOptions, preset_of, ruleset_for
from catanbot_runtime.model.ruleset import DEFAULT_RULES
from catanbot_runtime.rng import derive_seed
from catanbot_runtime.search import JUDGEMENT_VERSION


@dataclass(frozen=True, slots=True)
class TuningProgress(Progress):
    """During the search it is reported after each generation, and `most_games` is an estimate."""

    weights: int = 0
    marked: bool = False  # whether `@tune` chose them
    curve: tuple[Point, ...] = ()


def tune(
    bot: PlayerArgument,
    *,
    against: Iterable[PlayerArgument] | PlayerArgument = (),
    seats: int | Iterable[int] | None = None,
    fit: int | None = None,
    minutes: float | None = None,
    generations: int | None = None,
    population: int | None = None,
    games: int | None = None,
    check_games: int = budget.DEFAULT_CHECK_GAMES,
    spread: float | None = None,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    engine: Engine = "native",
    progress: ProgressCallback | None = None,
    **options: Unpack[RuleOptions],
) -> Tuning:
    """Search for better numbers in `bot`. Candidates play each other, and its original or the players in `against`.

    With `fit`, it first fits the score to the outcomes of so many games.

    The search ends after `generations` or `minutes`. Each of the `population` candidates of a generation plays `games`
    games. `spread` is how far they stray: 0.7 is about double or half. No bot file is written. With `out`, the run is
    stored and the same call resumes. The rules are as for `tournament`.
    """
    settings = budget.given_settings(fit, minutes, generations, population, games, spread)
    preset = preset_of(options)
    usual_sizes = budget.DEFAULT_SEATS if preset == DEFAULT_RULES else preset.seats
    sizes = budget.table_sizes(usual_sizes if seats is None else seats)
    rules, *_ = [ruleset_for(size, options) for size in sizes]
    check_games, against = checked_count("check_games", check_games), listed(against)
    entrants = field_of(bot, against)
    spec, baseline = entrants[ORIGINAL].spec, [ORIGINAL] if against else []
    text, weights, file_bytes = _text_to_tune(bot, entrants[ORIGINAL])
    if "games" in settings:
        settings["games"] = rotations_for(settings["games"], min(sizes)) * min(sizes)
    defaults = budget.default_settings(len(weights), sizes, timed=minutes is not None)
    if seats is not None:
        settings["other_seats"] = defaults["other_seats"]
    planned = _games_to_check(sizes, check_games, baseline)
    with (
        open_pool(workers, executor, scheduler) as pool,
        open_run(
            "tune", entrants, pool, rules, settings, planned, defaults=defaults, seed=seed, out=out, engine=engine
        ) as run,
    ):
        if run.header.judgement != JUDGEMENT_VERSION:
            return _stored_tuning(run, _games_to_check(table_sizes_of(run.header), check_games, baseline), file_bytes)
        reporter = _Reporter(run, len(weights), has_marks(text), progress or ignore_progress)
        search = Search(run, weights, reporter.searched)
        values = search.best_weights()
        file_bytes = in_encoding_of(
            file_bytes, rewrite(text, weights, values, partial(_is_legal_as, spec)).text, spec.depth
        )
        tuned = run.enrol(Entrant(TUNED, replace(spec, name=TUNED, text=decode(file_bytes))))
        fixtures = fixtures_for([tuned, *baseline], len(entrants), sizes, check_games, derive_seed(run.seed, "check"))
        checks = list(map(reporter.checked, run.play(fixtures)))
    tuning = tuning_of(run.header, list(map(StoredPlayer.of, run.entrants)), search.generations, checks)
    return msgspec.structs.replace(tuning, file_bytes=file_bytes)


class _Reporter:
    def __init__(self, run: Run, weights: int, marked: bool, progress: ProgressCallback) -> None:
        self._progress, self._check_games = progress, run.header.planned_games or 0
        stored = run.stored_games + sum(each.games for each in run.stored_generations())
        self._latest = TuningProgress(run.seed, stored, 0, self._check_games, weights, marked)
        progress(self._latest)

    def searched(self, generations: Sequence[Generation], expected_games: int) -> None:
        games, most_games = self._latest.games + generations[-1].games, expected_games + self._check_games
        self._report(replace(self._latest, games=games, most_games=most_games, curve=curve_of(generations)))

    def checked(self, rotation: Rotation) -> Rotation:
        self._report(replace(self._latest, games=self._latest.games + len(rotation.games)))
        return rotation

    def _report(self, latest: TuningProgress) -> None:
        self._latest = latest
        self._progress(latest)


def _games_to_check(sizes: Sequence[int], games: int, baseline: Sequence[int]) -> int:
    return (1 + len(baseline)) * sum(rotations_for(games, size) * size for size in sizes)


def _stored_tuning(run: Run, check_games: int, file_bytes: bytes) -> Tuning:
    """The result as it was found. Like any other, its text gains a note if it needs one to play at its depth."""
    settings = run.header.settings  # without a method, the file has the candidates' games too
    searched = 0 if "method" in settings else settings["generations"] * settings["population"] * settings["games"]
    players, rotations = run.as_stored(searched + check_games)
    header = msgspec.structs.replace(run.header, planned_games=searched + check_games)
    tuning, original = tuning_of(header, players, run.stored_generations(), rotations), players[ORIGINAL]
    assert original.text is not None
    assert original.depth is not None
    if normalise(decode(file_bytes)) != original.text:  # a shipped bot that has changed since
        file_bytes = original.text.encode()
    file_bytes = in_encoding_of(file_bytes, normalise(tuning.text), original.depth)
    return msgspec.structs.replace(tuning, text=decode(file_bytes), file_bytes=file_bytes)


def _is_legal_as(spec: PlayerSpec, text: str) -> bool:
    """Whether the text would be accepted with the spec's short names, and with room for a note of its depth."""
    return is_legal(at_depth(text, spec.depth), None if spec.short_names is None else dict(spec.short_names))


def _text_to_tune(bot: PlayerArgument, original: Entrant) -> tuple[str, list[Weight], bytes]:
    """The bot's text, its weights, and its file's bytes, which are read now in case the author goes on editing."""
    text, path = original.spec.text, path_of(bot)
    assert text is not None
    try:
        weights = find_weights(text)
    except ValueError as error:
        raise BadFile(path or original.label, str(error)) from None
    if not _is_legal_as(original.spec, text):
        problem = f"it is too long to take the note `{note_for(original.spec.depth)}`, which the tuned bot needs"
        raise BadFile(path or original.label, problem)
    if path and path.is_file():
        with as_bad_file(path):
            if normalise(decode(file_bytes := path.read_bytes())) == text:
                return text, weights, file_bytes
    return text, weights, text.encode()
