import os
import shutil
from itertools import product

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.catanbot.hosting.server.serving import TIMEOUT
from tests.catanbot.hosting.workshop.browser.actions import fits
from tests.catanbot.hosting.workshop.client import SHARED_HOST

NAMES = ("chromium", "chromium-browser", "google-chrome")
DEVICES = {
    "laptop": {"viewport": {"width": 1366, "height": 680}},
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
}
# The browser can reach the workshop, under either of its names, and nothing else.
FLAGS = ["--no-proxy-server", f"--host-resolver-rules=MAP {SHARED_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@pytest.fixture(scope="package")
def browser():
    """Scoped to this package, because Playwright keeps an event loop running on this thread."""
    named = os.environ.get("CATANBOT_CHROMIUM")  # then there is no skipping
    path = named or next(filter(None, map(shutil.which, NAMES)), None)
    if path is None:
        pytest.skip("the workshop's browser tests need Chromium: put it on PATH, or name it in CATANBOT_CHROMIUM")
    expect.set_options(timeout=1000 * TIMEOUT)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def tabs(browser):
    """A laptop tab and a phone tab. The tests share them, because opening one takes a second or two."""
    tabs = {name: browser.new_context(**device).new_page() for name, device in DEVICES.items()}
    for tab in tabs.values():
        tab.set_default_timeout(1000 * TIMEOUT)
    return tabs


@pytest.fixture
def console_errors(tabs, workshop):
    """The errors that have reached a console. Any that are left at the end fail the test."""
    console_errors = []
    listeners = {
        "console": lambda message: message.type == "error" and console_errors.append(message.text),
        "pageerror": lambda error: console_errors.append(error.stack),
    }
    for tab, (event, listener) in product(tabs.values(), listeners.items()):
        tab.on(event, listener)
    yield console_errors
    for tab, (event, listener) in product(tabs.values(), listeners.items()):
        tab.remove_listener(event, listener)
    for tab in tabs.values():
        if tab.url != (inert := f"{workshop.url}/pages/main.js"):
            tab.goto(inert)
            tab.evaluate("localStorage.clear()")
    assert console_errors == []


@pytest.fixture
def page(tabs, console_errors, workshop):
    """The owner's laptop, on a first visit."""
    page = tabs["laptop"]
    page.goto(f"{workshop.url}/#/key/{workshop.key}")
    expect(page.locator(".diagnostic.ok")).to_be_visible()
    return page


@pytest.fixture(params=["laptop", pytest.param("phone", marks=pytest.mark.long)])
def either(request, tabs, console_errors, workshop):
    """The owner's laptop, and then the owner's phone."""
    page = tabs[request.param]
    page.goto(f"{workshop.url}/#/key/{workshop.key}")
    expect(page.locator(".diagnostic.ok")).to_be_visible()
    yield page
    assert fits(page)


@pytest.fixture
def second_tab(page, console_errors):
    with page.context.new_page() as tab:
        tab.on("pageerror", lambda error: console_errors.append(error.stack))
        tab.set_default_timeout(1000 * TIMEOUT)
        yield tab


@pytest.fixture
def phone(tabs, console_errors):
    return tabs["phone"]
