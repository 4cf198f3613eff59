"""Runs in a worker. `work` keeps its path and arguments in every release, so that it can refuse another's job."""

import pickle
from collections.abc import Callable
from functools import cache, partial
from importlib import metadata
from threading import Condition

from cachetools import LRUCache, cached

from catanbot.formulas.compiling import CompiledBot
from catanbot.players.spec import ShortNames, compile_with
from catanbot.tournaments.entrants import MOST_ENTRANTS
from catanbot.tournaments.fixtures import Recorded
from catanbot.tournaments.rotation import Job, play_rotation
from catanbot_runtime.search import JUDGEMENT_VERSION


class WorkerError(RuntimeError):
    """The workers cannot be reached, keep dying, or would not play as this catanbot does."""


@cache
def catanbot_version() -> str:
    return metadata.version("catanbot")


def engine_version() -> str:
    """A worker's must equal the run's: the release decides how a job is pickled, and the judgement how bots play."""
    return f"catanbot {catanbot_version()} with judgement {JUDGEMENT_VERSION}"


def portable(job: Job) -> Callable[[], Recorded]:
    """A call that plays the job on any pool. The job stays pickled until the worker has checked its own version."""
    return partial(work, engine_version(), pickle.dumps(job))


def work(wanted: str, packed_job: bytes) -> Recorded:
    if wanted != engine_version():
        raise WorkerError(f"a worker has {engine_version()}, and this run needs {wanted}; install the same on them all")
    job: Job = pickle.loads(packed_job)
    try:
        return play_rotation(job, _compiled)
    finally:
        # A bot's code is small, but its caches are not, and they are of little use on the next board.
        for text, short_names in {(spec.text, spec.short_names) for spec in job.specs if spec.text is not None}:
            _compiled(text, short_names)._formula.clear_caches()


@cached(LRUCache(MOST_ENTRANTS), condition=Condition())
def _compiled(text: str, short_names: ShortNames | None) -> CompiledBot:
    """`compile_bot`'s own cache is too small for a large field: each bot would be evicted before its next game."""
    return compile_with(text, short_names)
