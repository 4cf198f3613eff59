"""A real workshop on loopback, and clients for its owner and for a guest."""

from contextlib import contextmanager
from functools import partial
from unittest.mock import patch

import httpx

from catanbot.hosting.server import Config
from catanbot.hosting.workshop.app import create_workshop
from catanbot.hosting.workshop.auth import KEY_HEADER
from catanbot.hosting.workshop.state import owner_key
from tests.catanbot.hosting.server.serving import TIMEOUT, in_thread

SHARED_HOST = "laptop.test"


class Workshop(httpx.Client):
    """The owner's client for `/workshop`. `api` is the owner's client for `/api`, and `guest` has no key."""

    def __init__(self, api, guest):
        self.api, self.guest, self.url, self.key = api, guest, api.url, owner_key(api.app)
        api.headers[KEY_HEADER] = self.key
        headers = {KEY_HEADER: self.key}
        super().__init__(base_url=f"{self.url}/workshop", headers=headers, timeout=TIMEOUT, trust_env=False)

    def read(self, path, **query):
        return self.get(path, params=query).raise_for_status().json()

    def ask(self, path, **body):
        return self.post(path, json=body).raise_for_status().json()

    def versions(self, name):
        return next(bot["versions"] for bot in self.read("/bots") if bot["name"] == name)


@contextmanager
def opened(data):
    quick = partial(Config, fsync=False)
    with patch("catanbot.hosting.workshop.app.Config", quick):
        app = create_workshop(data, [SHARED_HOST], workers=1)
    with (
        in_thread(app) as api,
        httpx.Client(base_url=api.url, timeout=TIMEOUT, trust_env=False) as guest,
        Workshop(api, guest) as workshop,
    ):
        yield workshop
