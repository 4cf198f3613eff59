"""Tunes a bot: it plays generations of candidates, and then measures the result on fresh seeds."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Unpack

import msgspec

from catanbot.engines.choice import Engine
from catanbot.players.registry import is_player_name
from catanbot.players.spec import PlayerSpec, split_settings
from catanbot.stats.outcomes import Rotation
from catanbot.support.files import BadFile, as_bad_file
from catanbot.tournaments.entrants import Entrant, PlayerArgument, entrants_from, listed, written_or_spec
from catanbot.tournaments.fixtures import Fixture
from catanbot.tournaments.progress import Progress, ProgressCallback, ignore_progress
from catanbot.tournaments.run.pools import open_pool
from catanbot.tournaments.run.run import Run, open_run
from catanbot.tournaments.schedule import Schedule, rotations_for
from catanbot.tournaments.store.rows import Header, StoredPlayer
from catanbot.tournaments.tuning import budget
from catanbot.tournaments.tuning.result import ORIGINAL, Tuning, tuning_of
from catanbot.tournaments.tuning.rewriting import at_depth, in_encoding_of, is_legal, rewrite
from catanbot.tournaments.tuning.search import WeightSearch
from catanbot.tournaments.tuning.weights import Weight, find_weights
from catanbot_compiler.syntax.settings_note import note_for
from catanbot_compiler.syntax.source import decode, normalise
from catanbot_runtime.game.rule_options import RuleOptions, ruleset_for
from catanbot_runtime.rng import derive_seed


def tune(
    bot: PlayerArgument,
    *,
    against: Iterable[PlayerArgument] | PlayerArgument = (),
    seats: int = 2,
    generations: int = budget.DEFAULT_GENERATIONS,
    population: int = budget.DEFAULT_POPULATION,
    games: int = budget.DEFAULT_GAMES,
    check_games: int = budget.DEFAULT_CHECK_GAMES,
    spread: float = budget.DEFAULT_SPREAD,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    engine: Engine = "native",
    progress: ProgressCallback | None = None,
    **options: Unpack[RuleOptions],
) -> Tuning:
    """Search for better numbers in `bot`, by playing it against its original or the players in `against`.

    Each of the `population` candidates of a generation plays `games` games. `spread` is how far the first ones stray:
    0.7 is about double or half. No bot file is written. With `out`, the games are stored and the same call resumes.
    The rules are as for `tournament`.
    """
    generations, population, games, check_games, spread = budget.checked_budget(
        generations, population, games, check_games, spread
    )
    rules = ruleset_for(seats, options)
    seats, target, against = rules.seats, rules.target, listed(against)
    entrants = _entrants(bot, against)
    spec = entrants[ORIGINAL].spec
    text, weights, file_bytes = _text_to_tune(bot, entrants[ORIGINAL])
    rotations, checks = rotations_for(games, seats), rotations_for(check_games, seats)
    search_games, baseline = generations * population * rotations * seats, [ORIGINAL] if against else []
    planned = search_games + (1 + len(baseline)) * checks * seats
    settings = {"generations": generations, "population": population, "games": rotations * seats, "spread": spread}
    with (
        open_pool(workers, executor, scheduler) as pool,
        open_run("tune", entrants, pool, rules, settings, planned, seed=seed, out=out, engine=engine) as run,
    ):
        trials = _Trials(run, seats, planned, progress or ignore_progress)
        if stored := run.from_another_judgement():
            return _stored_tuning(run.header, *stored, file_bytes)
        search = WeightSearch([weight.value for weight in weights], population, spread, derive_seed(run.seed, "search"))
        for generation in range(generations):
            candidates = [
                trials.enrol(
                    f"generation {generation + 1} #{number}",
                    rewrite(text, weights, values, partial(_is_legal_as, spec)).text,
                )
                for number, values in enumerate(search.ask(), start=1)
            ]
            played = trials.play(candidates, derive_seed(run.seed, "generation", generation), rotations)
            search.tell([_fitness(played[place::population], each, target) for place, each in enumerate(candidates)])
        best = rewrite(text, weights, search.best(), partial(_is_legal_as, spec)).text
        file_bytes = in_encoding_of(file_bytes, best, spec.depth)
        played = trials.play(
            [trials.enrol("tuned", decode(file_bytes)), *baseline], derive_seed(run.seed, "check"), checks
        )
    tuning = tuning_of(run.header, list(map(StoredPlayer.of, run.entrants)), played)
    return msgspec.structs.replace(tuning, file_bytes=file_bytes)


def _stored_tuning(
    header: Header, players: Sequence[StoredPlayer], rotations: Iterable[Rotation], file_bytes: bytes
) -> Tuning:
    """The result as it was found. Like any other, its text gains a note if it needs one to play at its depth."""
    tuning, original = tuning_of(header, players, rotations), players[ORIGINAL]
    assert original.text is not None
    assert original.depth is not None
    if normalise(decode(file_bytes)) != original.text:  # a shipped bot that has changed since
        file_bytes = original.text.encode()
    file_bytes = in_encoding_of(file_bytes, normalise(tuning.text), original.depth)
    return msgspec.structs.replace(tuning, text=decode(file_bytes), file_bytes=file_bytes)


def _is_legal_as(spec: PlayerSpec, text: str) -> bool:
    """Whether the text would be accepted with the spec's short names, and with room for a note of its depth."""
    return is_legal(at_depth(text, spec.depth), None if spec.short_names is None else dict(spec.short_names))


class _Trials:
    """Plays versions of the bot against the opponents. A version takes one seat, and the opponents take the rest."""

    def __init__(self, run: Run, seats: int, most_games: int, progress: ProgressCallback) -> None:
        self._run, self._seats, self._field, self._progress = run, seats, len(run.entrants), progress
        self._latest = Progress(run.seed, run.stored_games, 0, most_games)
        progress(self._latest)

    def enrol(self, label: str, text: str) -> int:
        return self._run.enrol(Entrant(label, replace(self._run.entrants[ORIGINAL].spec, name=label, text=text)))

    def play(self, versions: Sequence[int], seed: int, rotations: int) -> list[Rotation]:
        """All versions meet the same opponents on the same boards and dice, taking turns in the order given."""
        tables = map(Schedule(self._field, self._seats, seed, field=True).fixture, range(rotations))
        fixtures = (
            Fixture(tuple(version if player == ORIGINAL else player for player in table.players), table.seed)
            for table in tables
            for version in versions
        )
        played = []
        for rotation in self._run.play(fixtures):
            played.append(rotation)
            self._latest = replace(self._latest, games=self._latest.games + self._seats)
            self._progress(self._latest)
        return played


def _fitness(rotations: Sequence[Rotation], player: int, target: int) -> int:
    """The player's lead in points over its best rival, plus half the target for a win; doubled, to stay whole.

    Points say more than wins do in a few games, and they still rank candidates that all win or all lose. In an
    unfinished game the best rival is given the target, or else the search would learn to stall the games that it loses.
    """
    fitness = 0
    for game in (game for rotation in rotations for game in rotation.games):
        points = [min(seat.points, target) for seat in game.seats]
        own = next(place for place, seat in enumerate(game.seats) if seat.player == player)
        own_points = points.pop(own)
        fitness += 2 * (own_points - (target if game.winner is None else max(points))) + target * (
            game.victor == player
        )
    return fitness


def _entrants(bot: PlayerArgument, against: Sequence[PlayerArgument]) -> list[Entrant]:
    """The original, and then its opponents."""
    if (path := _path_of(bot)) and path.is_dir():
        raise BadFile(path, "it is a folder; name one bot in it to tune")
    entrants = entrants_from([bot, *against])
    return entrants if against else [*entrants, replace(entrants[ORIGINAL], label="original")]


def _text_to_tune(bot: PlayerArgument, original: Entrant) -> tuple[str, list[Weight], bytes]:
    """The bot's text, its weights, and its file's bytes, which are read now in case the author goes on editing."""
    text, path = original.spec.text, _path_of(bot)
    if text is None:
        raise ValueError(f"{original.label} is not a formula, so it has no numbers to tune")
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


def _path_of(bot: PlayerArgument) -> Path | None:
    """None for a registered name, or a bot that is given as an object."""
    if not isinstance(written := written_or_spec(bot), str):
        return None
    source, _ = split_settings(written)
    return None if is_player_name(source) else Path(source)
