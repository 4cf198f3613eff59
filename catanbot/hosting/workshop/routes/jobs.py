"""Routes that start, list and stop jobs."""

import asyncio
from functools import partial

from litestar import delete, get, post
from litestar.params import FromPath, FromQuery, JSONBody
from litestar.status_codes import HTTP_200_OK
from msgspec import Struct

from catanbot.formulas.compiling import compile_bot
from catanbot.hosting.server.api.request import ApiRequest
from catanbot.hosting.server.errors import ApiError
from catanbot.hosting.workshop.depth import text_for_editor
from catanbot.hosting.workshop.jobs import tools
from catanbot.hosting.workshop.jobs.job import Job, Work
from catanbot.hosting.workshop.jobs.match import Match
from catanbot.hosting.workshop.routes.games import session_for
from catanbot.hosting.workshop.saved_bots import Version
from catanbot.hosting.workshop.schemas import MatchSettings, MeasureRequest, ReviewSettings, TuningSettings, VersionName
from catanbot.hosting.workshop.state import WorkshopState, state_of
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_runtime.game.rule_options import ruleset_for
from catanbot_runtime.search import JUDGEMENT_VERSION


class Jobs(Struct):
    jobs: list[Job]  # the newest first
    running: Job | None  # of any kind
    judgement: int = JUDGEMENT_VERSION


@get("/jobs")
async def list_jobs(request: ApiRequest, bot: FromQuery[str | None] = None, game: FromQuery[str | None] = None) -> Jobs:
    """Those that measured any version of a bot, or that reviewed a game."""
    runner = state_of(request).jobs

    def is_wanted(job: Job) -> bool:
        return (
            job.settings.game == game
            if isinstance(job.settings, ReviewSettings)
            else bool(job.bot and job.bot.name == bot)
        )

    return Jobs(list(filter(is_wanted, reversed(runner.jobs.values()))), runner.running)


@post("/jobs")
async def start_measuring(request: ApiRequest, data: JSONBody[MeasureRequest]) -> Job:
    """Saves the bot as a version unless it is one, so that the result names what it measured."""
    state, settings, bot = state_of(request), data.settings, data.bot
    against = _version(state, settings.against) if isinstance(settings, MatchSettings) and settings.against else None
    try:
        ruleset_for(settings.seats, settings.rules.options)
    except ValueError as error:
        raise ApiError("bad_table", str(error)) from None
    await _require_legal(bot.name, text_for_editor(bot.text, bot.depth))
    if against:
        await _require_legal(against.label, against.editor_text)
    state.jobs.require_idle()
    version = state.library.version_of(bot) or state.library.save(bot)
    work: Work
    if isinstance(settings, MatchSettings):
        work = partial(Match(settings, version, against).play, state.workers, state.config.engine)
    elif isinstance(settings, TuningSettings):
        work = partial(tools.tune, settings, version, state.workers, state.config.engine)
    else:
        work = partial(tools.ablate, settings, version, state.workers, state.config.engine)
    return state.jobs.start(settings, VersionName(version.name, version.number), work)


@post("/reviews")
async def start_review(request: ApiRequest, data: JSONBody[ReviewSettings]) -> Job:
    state, record = state_of(request), (await session_for(request, data.game)).record()
    return state.jobs.start(data, None, partial(tools.review, data, record, state.workers))


@post("/jobs/{number:int}/more", status_code=HTTP_200_OK)
async def play_on(request: ApiRequest, number: FromPath[int]) -> Job:
    state = state_of(request)
    job = state.jobs.find(number)
    if not (isinstance(settings := job.settings, MatchSettings) and job.bot and job.judgement == JUDGEMENT_VERSION):
        raise ApiError("bad_request", "only a match that this release began can be played on")
    bot, against = _version(state, job.bot), _version(state, settings.against) if settings.against else None
    for version in filter(None, (bot, against)):
        await _require_legal(version.label, version.editor_text)
    match = Match(settings, bot, against, job.result)
    return state.jobs.resume(job, partial(match.play, state.workers, state.config.engine))


@delete("/jobs/{number:int}", status_code=HTTP_200_OK)
async def cancel_job(request: ApiRequest, number: FromPath[int]) -> Job:
    runner = state_of(request).jobs
    await runner.cancel(number)
    return runner.find(number)


def _version(state: WorkshopState, wanted: VersionName) -> Version:
    if not (version := state.library.version(wanted.name, wanted.number)):
        raise ApiError("not_found", "there is no such version")
    return version


async def _require_legal(label: str, text: str) -> None:
    try:
        await asyncio.to_thread(compile_bot, text)
    except BotError as error:
        raise ApiError("bot_refused", f"{label} has a mistake at {error}", error.errors) from None
