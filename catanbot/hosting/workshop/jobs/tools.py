"""The library's own long calls as jobs. Each result is the JSON that the call's command prints."""

import json

import msgspec

import catanbot
from catanbot.engines.choice import Engine
from catanbot.hosting.workshop.jobs.job import Reporter
from catanbot.hosting.workshop.saved_bots import Version
from catanbot.hosting.workshop.schemas import ReviewSettings, TermsSettings, TuningSettings
from catanbot.tournaments.progress import Progress
from catanbot.tournaments.tuning.budget import DEFAULT_CHECK_GAMES
from catanbot_runtime.game.record import Record


def tune(settings: TuningSettings, version: Version, workers: int, engine: Engine, reporter: Reporter) -> None:
    def show(progress: Progress) -> None:
        reporter.result({"curve": msgspec.to_builtins(getattr(progress, "curve", ()))})
        reporter.progress(progress.games, progress.most_games)

    tuning = catanbot.tune(
        catanbot.Bot(version.editor_text),
        seats=settings.seats,
        minutes=settings.minutes,
        check_games=DEFAULT_CHECK_GAMES,
        workers=workers,
        engine=engine,
        progress=show,
        **settings.rules.options,
    )
    reporter.result(json.loads(tuning.to_json()))


def ablate(settings: TermsSettings, version: Version, workers: int, engine: Engine, reporter: Reporter) -> None:
    ablation = catanbot.ablate(
        catanbot.Bot(version.editor_text),
        seats=settings.seats,
        games=settings.games,
        workers=workers,
        engine=engine,
        progress=lambda progress: reporter.progress(progress.games, progress.most_games),
        **settings.rules.options,
    )
    reporter.result(json.loads(ablation.to_json()))


def review(settings: ReviewSettings, record: Record, workers: int, reporter: Reporter) -> None:
    playouts = settings.playouts
    found = catanbot.review(settings.player, record, playouts=playouts, workers=workers, progress=reporter.progress)
    reporter.result(json.loads(found.to_json()))
