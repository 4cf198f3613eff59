"""Routes that start, list and stop jobs."""

import asyncio
from functools import partial
from pathlib import Path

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
from catanbot.hosting.workshop.schemas import MatchSettings, MeasureRequest, Measuring, ReviewSettings, VersionName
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
    """Those that reviewed a game, or that measured any version of a bot.

    A bot's come with the running measurement and the newest for each screen, which may be of any bot.
    """
    runner = state_of(request).jobs
    jobs = list(reversed(runner.jobs.values()))
    if bot is None:
        wanted = [job for job in jobs if isinstance(job.settings, ReviewSettings) and job.settings.game == game]
    else:
        newest = {isinstance(job.settings, MatchSettings): job.number for job in reversed(jobs) if job.bot}.values()
        wanted = [
            job for job in jobs if job.bot and (job.bot.name == bot or job.number in newest or job is runner.running)
        ]
    return Jobs(wanted, runner.running)


@post("/jobs")
async def start_measuring(request: ApiRequest, data: JSONBody[MeasureRequest]) -> Job:
    """Saves the bot as a version unless it is one, so that the result names what it measured."""
    state, settings, bot = state_of(request), data.settings, data.bot
    try:
        ruleset_for(settings.seats, settings.rules.options)
    except ValueError as error:
        raise ApiError("bad_table", str(error)) from None
    await _require_legal(bot.name, text_for_editor(bot.text, bot.depth))
    against = await _opponent(state, settings)
    state.jobs.require_idle()
    version = state.library.version_of(bot) or state.library.save(bot)
    work = _work(state, settings, version, against, None)
    return state.jobs.start(settings, VersionName(version.name, version.number), work)


@post("/reviews")
async def start_review(request: ApiRequest, data: JSONBody[ReviewSettings]) -> Job:
    state, record = state_of(request), (await session_for(request, data.game)).record()
    return state.jobs.start(data, None, partial(tools.review, data, record, state.workers))


@post("/jobs/{number:int}/more", status_code=HTTP_200_OK)
async def play_on(request: ApiRequest, number: FromPath[int]) -> Job:
    state = state_of(request)
    job = state.jobs.find(number)
    settings, can_go_on = job.settings, isinstance(job.settings, MatchSettings) or job.status == "cancelled"
    if isinstance(settings, ReviewSettings) or not (can_go_on and job.bot and job.judgement == JUDGEMENT_VERSION):
        raise ApiError("bad_request", "only a match, or a job on a bot that was stopped, can go on, and in one release")
    version, against = await _legal_version(state, job.bot), await _opponent(state, settings)
    return state.jobs.resume(job, _work(state, settings, version, against, job))


@delete("/jobs/{number:int}", status_code=HTTP_200_OK)
async def cancel_job(request: ApiRequest, number: FromPath[int]) -> Job:
    runner = state_of(request).jobs
    await runner.cancel(number)
    return runner.find(number)


def _work(
    state: WorkshopState, settings: Measuring, bot: Version, against: Version | None, earlier: Job | None
) -> Work:
    if isinstance(settings, MatchSettings):
        match = Match(settings, bot, against, earlier.result if earlier else None)
        return partial(match.play, state.workers, state.config.engine)
    return partial(tools.run, settings, bot, state.workers, state.config.engine, Path(state.config.data, "runs"))


async def _opponent(state: WorkshopState, settings: Measuring) -> Version | None:
    wanted = settings.against if isinstance(settings, MatchSettings) else None
    return await _legal_version(state, wanted) if wanted else None


async def _legal_version(state: WorkshopState, wanted: VersionName) -> Version:
    if not (version := state.library.version(wanted.name, wanted.number)):
        raise ApiError("not_found", "there is no such version")
    await _require_legal(version.label, version.editor_text)
    return version


async def _require_legal(label: str, text: str) -> None:
    try:
        await asyncio.to_thread(compile_bot, text)
    except BotError as error:
        raise ApiError("bot_refused", f"{label} has a mistake at {error}", error.errors) from None
