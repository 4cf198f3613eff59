"""One seed gives one game, wherever and however it is played. CI runs this on each supported Python."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from catanbot.formulas.compiling import CACHE
from tests.support.playthrough import GAMES, lines_of, playthrough

COMMITTED = Path(__file__).with_name("playthrough.txt").read_text().split("\n")


def test_with_cold_and_then_warm_caches():
    CACHE.clear()
    assert playthrough() == COMMITTED
    assert playthrough() == COMMITTED


@pytest.mark.slow
def test_with_the_optimiser_off():
    assert playthrough(optimise=False) == COMMITTED


@pytest.mark.slow
def test_in_threads_that_share_the_compiled_bots():
    CACHE.clear()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            games = list(pool.map(lambda game: lines_of(*game), GAMES * 2))
    finally:
        sys.setswitchinterval(interval)
    assert [line for lines in games for line in lines] == COMMITTED * 2


@pytest.mark.parametrize("hash_seed", ["0", "1", "4242"])
@pytest.mark.slow
def test_in_another_process(hash_seed):
    printed = subprocess.check_output(
        [sys.executable, "-m", "tests.support.playthrough"],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "PYTHONHASHSEED": hash_seed},
        text=True,
    )
    assert printed.split("\n") == COMMITTED
