"""Which terms matter: it plays a bot without each of its terms in turn."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Unpack

import msgspec
from msgspec import Struct

from catanbot.engines.choice import Engine
from catanbot.stats.gain import Gain
from catanbot.stats.outcomes import Rotation
from catanbot.stats.score import Score, score_of
from catanbot.support.files import BadFile
from catanbot.tournaments.entrants import Entrant, PlayerArgument, listed
from catanbot.tournaments.progress import CutShort, Progress, ProgressCallback, cut_short, ignore_progress
from catanbot.tournaments.reports.data import finding_as_json
from catanbot.tournaments.run.pools import open_pool
from catanbot.tournaments.run.run import open_run
from catanbot.tournaments.schedule import rotations_for
from catanbot.tournaments.store.rows import Header, StoredPlayer
from catanbot.tournaments.tuning.budget import DEFAULT_GAMES_FOR_A_TERM
from catanbot.tournaments.tuning.terms import Term, find_terms, without
from catanbot.tournaments.tuning.versions import ORIGINAL, check_of, field_of, fixtures_for, opponents_in, path_of
from catanbot_runtime.arguments import checked_count
from catanbot_runtime.game.rule_options import RuleOptions, ruleset_for
from catanbot_runtime.rng import derive_seed
from catanbot_runtime.wording import counted


class TermWorth(Term, frozen=True):
    games: int
    worth: Gain | None  # the win rate that the bot loses without it; None until a game is played


class Ablation(Struct, frozen=True):
    """`terms` are in order of worth, the greatest first. `str` gives a sentence."""

    bot: str
    against: tuple[str, ...]  # empty for the whole bot
    seed: int
    seats: int
    settings: Mapping[str, object]
    terms: tuple[TermWorth, ...]
    cut_short: CutShort | None = None

    def to_json(self) -> str:
        return finding_as_json(self, self.seed)

    def __str__(self) -> str:
        worths = [term.worth for term in self.terms if term.worth]
        helping, hurting = sum(worth.low > 0 for worth in worths), sum(worth.high < 0 for worth in worths)
        return (
            f"Of {counted(len(self.terms), 'term')}, {helping} clearly helped and {hurting} clearly hurt. "
            f"Without each, {self.bot} played {counted(min(term.games for term in self.terms), 'game')} of "
            f"{self.seats} seats against {', '.join(self.against) or 'the whole bot'}."
        )


def ablate(
    bot: PlayerArgument,
    *,
    against: Iterable[PlayerArgument] | PlayerArgument = (),
    seats: int = 2,
    games: int = DEFAULT_GAMES_FOR_A_TERM,
    everywhere: bool = False,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    engine: Engine = "native",
    progress: ProgressCallback | None = None,
    **options: Unpack[RuleOptions],
) -> Ablation:
    """Measure what each term of `bot`'s score and parts is worth, in `games` games without it.

    With `everywhere`, the terms of its lets and functions count too. The other arguments are as for `tune`.
    """
    rules, games, against = ruleset_for(seats, options), checked_count("games", games), listed(against)
    field, progress = field_of(bot, against), progress or ignore_progress
    spec = field[ORIGINAL].spec
    assert spec.text is not None
    terms = find_terms(spec.text, spec.short_names, everywhere=bool(everywhere))
    if not terms:
        raise BadFile(path_of(bot) or field[ORIGINAL].label, "its score is not a sum, so it has no terms to drop")
    labels = [f"without {term.line}:{term.column}" for term in terms]
    entrants = [
        *field,
        *(
            Entrant(label, replace(spec, name=label, text=without(spec.text, term)))
            for label, term in zip(labels, terms, strict=True)
        ),
    ]
    versions = [*range(len(field), len(entrants)), *[ORIGINAL] * bool(against)]
    planned = len(versions) * rotations_for(games, rules.seats) * rules.seats
    settings = {"terms": msgspec.to_builtins(terms)}
    with (
        open_pool(workers, executor, scheduler) as pool,
        open_run("terms", entrants, pool, rules, settings, planned, seed=seed, out=out, engine=engine) as run,
    ):

        def reported(rotation: Rotation) -> Rotation:
            progress(Progress(run.seed, run.stored_games, (rotation.index + 1) * rules.seats, planned))
            return rotation

        progress(Progress(run.seed, run.stored_games, 0, planned))
        fixtures = fixtures_for(versions, len(field), [rules.seats], games, derive_seed(run.seed, "terms"))
        return ablation_of(run.header, run.players, map(reported, run.play(fixtures)))


def ablation_of(header: Header, players: Sequence[StoredPlayer], rotations: Iterable[Rotation]) -> Ablation:
    """The players are the original, its opponents, and a version for each term."""
    terms, seats = msgspec.convert(header.settings["terms"], list[Term]), header.rules.seats
    field, games, scores = len(players) - len(terms), 0, defaultdict[int, list[Score]](list)
    against = opponents_in(players[:field])
    for rotation in rotations:
        (version,) = {seat.player for seat in rotation.games[0].seats}.difference(range(1, field))
        scores[version].append(score_of(rotation.games, version))
        games += seats
    worths = []
    for version, term in enumerate(terms, field):
        check = check_of(seats, scores[version], scores[ORIGINAL] if against else None)
        loss = check.gain and Gain(0.0 - check.gain.value, -check.gain.high, -check.gain.low)
        worths.append(TermWorth(**msgspec.structs.asdict(term), games=check.games, worth=loss))
    worths.sort(key=lambda term: -term.worth.value if term.worth else 0)
    settings = {name: value for name, value in header.all_settings.items() if name != "terms"}
    label = players[ORIGINAL].label
    return Ablation(label, against, header.seed, seats, settings, tuple(worths), cut_short(games, header.planned_games))
