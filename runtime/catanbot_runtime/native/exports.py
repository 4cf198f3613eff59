"""The kernel's functions that Python calls."""

from collections.abc import Callable

from catanbot_runtime.native import game_loop, playout
from catanbot_runtime.native.learning import encoding, environment, lockstep, replay
from catanbot_runtime.native.rules import movegen, roads, sha256
from catanbot_runtime.native.search import evaluator, root

EXPORTS: tuple[Callable[..., object], ...] = (
    encoding.encode,
    encoding.observe,
    environment.advance,
    environment.advance_all,
    environment.choose,
    evaluator.score_batch,
    game_loop.play,
    lockstep.answer,
    lockstep.ask,
    lockstep.begin,
    movegen.list_options,
    playout.play_out,
    replay.replay_answers,
    replay.write_rows,
    root.choose,
    roads.roads_to,
    sha256.start_with,
)


def symbol_of(function: Callable[..., object]) -> str:
    return f"{function.__module__}.{function.__name__}"
