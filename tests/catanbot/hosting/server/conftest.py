import pytest

from tests.catanbot.hosting.server.serving import served


@pytest.fixture(scope="package")
def api(tmp_path_factory):
    """One server for every test that needs no settings of its own. It allows chosen seeds."""
    with served(tmp_path_factory.mktemp("server"), allow_seeds=True) as client:
        yield client
