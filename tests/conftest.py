import gc
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from catanbot.engines import choice


def pytest_configure(config):
    """Builds both kernels side by side before any test, in a cache of the tests' own."""
    if not hasattr(config, "workerinput"):
        os.environ["CATANBOT_CACHE"] = str(config.rootpath / ".kernel_cache")
        with ThreadPoolExecutor() as pool, suppress(choice.NativeUnavailable):  # then only native tests fail
            list(pool.map(lambda checked: choice.load_kernel(checked=checked), (False, True)))


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks every module and test


@pytest.fixture(scope="session")
def _checked_kernel():
    return choice.load_kernel(checked=True)


@pytest.fixture
def checked_kernel(_checked_kernel, monkeypatch):
    """Makes the native engine check every index."""
    monkeypatch.setattr(choice, "load_kernel", lambda: _checked_kernel)
    choice.kernel_for.cache_clear()
    yield _checked_kernel
    choice.kernel_for.cache_clear()
