"""The library's own long calls as jobs. Each result is the JSON that the call's command prints."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec

import catanbot
from catanbot.engines.choice import Engine
from catanbot.hosting.workshop.jobs.job import Reporter
from catanbot.hosting.workshop.saved_bots import Version
from catanbot.hosting.workshop.schemas import ReviewSettings, TermsSettings, TuningSettings
from catanbot.tournaments.progress import Progress
from catanbot.tournaments.tuning.ablation import Ablation
from catanbot.tournaments.tuning.budget import DEFAULT_CHECK_GAMES
from catanbot.tournaments.tuning.result import Tuning
from catanbot.tournaments.tuning.tuner import TuningProgress
from catanbot_runtime.game.record import Record


def run(
    settings: TuningSettings | TermsSettings,
    bot: Version,
    workers: int,
    engine: Engine,
    folder: Path,
    reporter: Reporter,
) -> None:
    """Until it ends, its games are in a file in `folder`, so that it can go on after a stop."""

    def show(progress: Progress) -> None:
        if isinstance(progress, TuningProgress) and progress.curve:
            reporter.result({"curve": msgspec.to_builtins(progress.curve)})
        reporter.progress(progress.games, progress.most_games)

    call: Callable[..., Tuning | Ablation]
    if isinstance(settings, TuningSettings):
        call = partial(catanbot.tune, minutes=settings.minutes, check_games=DEFAULT_CHECK_GAMES)
    else:
        call = partial(catanbot.ablate, games=settings.games)
    player, path, options = catanbot.Bot(bot.editor_text), folder / f"{reporter.name}.db", settings.rules.options
    found = call(player, seats=settings.seats, out=path, workers=workers, engine=engine, progress=show, **options)
    reporter.result(json.loads(found.to_json()))
    path.unlink()


def review(settings: ReviewSettings, record: Record, workers: int, reporter: Reporter) -> None:
    playouts = settings.playouts
    found = catanbot.review(settings.player, record, playouts=playouts, workers=workers, progress=reporter.progress)
    reporter.result(json.loads(found.to_json()))
