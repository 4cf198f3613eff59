"""What both kinds of review share: checking their arguments, and running their jobs on every core."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TypeVar

from catanbot.players.spec import PlayerSpec
from catanbot.reviews.limits import LEAST_PLAYOUTS, MOST_PLAYOUTS
from catanbot.reviews.policy import policy_of
from catanbot.support.process_pool import Pool, in_order
from catanbot.tournaments.entrants import PlayerArgument, entrants_from
from catanbot.tournaments.run.pools import open_pool
from catanbot_runtime.arguments import checked_count, checked_seed
from catanbot_runtime.rng import secret_seed

T = TypeVar("T")

ReviewProgress = Callable[[int, int], object]  # takes the jobs done, and their total

_JOBS_PER_WORKER = 256  # a close decision takes hundreds of times as long as an easy one


def checked(player: PlayerArgument, seed: int | None, playouts: int) -> tuple[str, PlayerSpec, int, int]:
    """The player's label and spec, a seed, and the play-outs."""
    playouts = checked_count("playouts", playouts, LEAST_PLAYOUTS, MOST_PLAYOUTS)
    seed = secret_seed() if seed is None else checked_seed(seed)
    entrant, *others = entrants_from([player])
    if others:
        raise ValueError("one formula plays the play-outs, so name a bot and not a folder")
    policy_of(entrant.spec)  # also builds the kernel, so that the workers find it ready
    return entrant.label, entrant.spec, seed, playouts


class Runner:
    def __init__(self, pool: Pool, total: int, progress: ReviewProgress | None) -> None:
        self._pool, self._done, self._total, self._progress = pool, 0, total, progress or (lambda *_: None)
        self._progress(0, total)

    def run(self, jobs: Sequence[Callable[[], T]]) -> list[T]:
        results = []
        with closing(in_order(self._pool, jobs)) as finished:
            for result in finished:
                results.append(result)
                self._done += 1
                self._progress(self._done, self._total)
        return results


@contextmanager
def open_runner(workers: int | None, total: int, progress: ReviewProgress | None) -> Iterator[Runner]:
    with open_pool(workers, jobs_per_worker=_JOBS_PER_WORKER) as pool:
        yield Runner(pool, total, progress)
