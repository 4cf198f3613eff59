import pytest

from tests.catanbot.hosting.workshop.client import opened


@pytest.fixture(scope="package")
def workshop(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("workshop")) as client:
        yield client
