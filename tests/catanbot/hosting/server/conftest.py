import pytest

from tests.catanbot.hosting.server.serving import as_command, served


@pytest.fixture(scope="package")
def api(tmp_path_factory):
    """One server for every test that needs no settings of its own. It allows chosen seeds."""
    with served(tmp_path_factory.mktemp("server"), allow_seeds=True) as client:
        yield client


@pytest.fixture(scope="package")
def command(tmp_path_factory):
    """`catanbot serve` itself, for tests that leave no game playing. It has its `data` folder and its `log`."""
    folder = tmp_path_factory.mktemp("command")
    flags = "--beat", 0, "--workers", 1
    with (folder / "log").open("wb") as log, as_command(folder / "data", *flags, log=log) as client:
        client.data, client.log = folder / "data", folder / "log"
        yield client
