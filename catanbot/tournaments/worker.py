"""What a worker does. Every version must keep the name and arguments of `work`, so that it can refuse another."""

import pickle
from functools import cache
from importlib import metadata
from threading import Condition

from cachetools import LRUCache, cached

from catanbot.formulas.compiling import CompiledBot, compile_bot
from catanbot.tournaments.entrants import MOST_ENTRANTS
from catanbot.tournaments.fixtures import Recorded
from catanbot.tournaments.rotation import Job, play_rotation
from catanbot_runtime.search import JUDGEMENT_VERSION


class WorkerError(RuntimeError):
    """The workers cannot be reached, keep dying, or would not play as this catanbot does."""


@cache
def catanbot_version() -> str:
    return metadata.version("catanbot")


def engine_version(version: str, judgement: int) -> str:
    """Games count together only if this is the same for all of them."""
    return f"catanbot {version} with judgement {judgement}"


def own_engine_version() -> str:
    return engine_version(catanbot_version(), JUDGEMENT_VERSION)


def serialise_job(job: Job) -> tuple[str, bytes]:
    """The arguments for `work`. The job stays packed until the worker is known to understand it."""
    return own_engine_version(), pickle.dumps(job)


def work(wanted: str, packed_job: bytes) -> Recorded:
    if wanted != own_engine_version():
        raise WorkerError(
            f"a worker has {own_engine_version()}, and this run needs {wanted}; install the same on them all"
        )
    job: Job = pickle.loads(packed_job)
    try:
        return play_rotation(job, _compiled)
    finally:
        # A bot's code is small, but its memos are not, and they are of little use on the next board.
        for text in {spec.text for spec in job.specs if spec.text is not None}:
            _compiled(text)._formula.clear_caches()


@cached(LRUCache(MOST_ENTRANTS), condition=Condition())
def _compiled(text: str) -> CompiledBot:
    """The usual cache is smaller than a large field, whose bots would each be gone just before their next game."""
    return compile_bot(text)
