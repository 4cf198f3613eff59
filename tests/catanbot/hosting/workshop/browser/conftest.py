import os
import shutil
from itertools import product

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.catanbot.hosting.server.serving import PATIENCE
from tests.catanbot.hosting.workshop.opening import SHARED_HOST

NAMES = ("chromium", "chromium-browser", "google-chrome")
DEVICES = {
    "laptop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
}
# The browser can reach the workshop, under either of its names, and nothing else.
FLAGS = ["--no-proxy-server", f"--host-resolver-rules=MAP {SHARED_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@pytest.fixture(scope="package")
def browser():
    """For the package alone, since Playwright keeps an event loop running on this thread."""
    named = os.environ.get("CATANBOT_CHROMIUM")  # then there is no skipping
    path = named or next(filter(None, map(shutil.which, NAMES)), None)
    if path is None:
        pytest.skip("the workshop's browser tests need Chromium: put it on PATH, or name it in CATANBOT_CHROMIUM")
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def tabs(browser):
    """A laptop's and a phone's, which the tests share because a new one costs a second or two."""
    tabs = {name: browser.new_context(**device).new_page() for name, device in DEVICES.items()}
    for tab in tabs.values():
        tab.set_default_timeout(1000 * PATIENCE)
    return tabs


@pytest.fixture
def complaints(tabs, workshop):
    """The errors that have reached a console. Any that are left at the end fail the test."""
    complaints = []
    listeners = {
        "console": lambda message: message.type == "error" and complaints.append(message.text),
        "pageerror": lambda error: complaints.append(error.stack),
    }
    for tab, (event, listener) in product(tabs.values(), listeners.items()):
        tab.on(event, listener)
    yield complaints
    for tab, (event, listener) in product(tabs.values(), listeners.items()):
        tab.remove_listener(event, listener)
    for tab in tabs.values():
        if tab.url != (inert := f"{workshop.url}/pages/main.js"):
            tab.goto(inert)
            tab.evaluate("localStorage.clear()")
    assert complaints == []


@pytest.fixture
def page(tabs, complaints, workshop):
    """The owner's laptop, on a first visit."""
    page = tabs["laptop"]
    page.goto(f"{workshop.url}/#/key/{workshop.key}")
    expect(page.locator(".remark.sound")).to_be_visible()
    return page


@pytest.fixture
def phone(tabs, complaints):
    return tabs["phone"]
