from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import Error, expect

from catanbot.hosting.workshop.state import launch_key
from tests.catanbot.hosting.workshop.browser.actions import button, go, seat, write

pytestmark = pytest.mark.slow

NAME, NOTE = "<img src=x class=planted>", "# </textarea><script class=planted>alert(1)</script>"


def test_names_and_notes_stay_text_on_every_screen(page):
    def stays_text(where, words=NAME):
        expect(page.locator(where).first).to_contain_text(words)
        assert page.locator(".planted").count() == 0

    write(page, f"{NOTE}\n100 * victory_points + cards_per_roll", NAME)
    stays_text(".backdrop .is-comment", NOTE)
    button(page, "Save").click()
    stays_text("#notices")
    button(page, "Open…").click()
    stays_text("dialog")
    page.keyboard.press("Escape")
    go(page, "Watch")
    seat(page, "draft", f"saved:{NAME}", target=3)
    button(page, "Start the game").click()
    for where in (".log", ".players", ".status-bar"):
        stays_text(where)
    go(page, "Why?")
    stays_text(".verdict")
    for screen, where in ("Games", ".games"), ("Study", ".verdict"), ("Measure", "h1"), ("Improve", "h1"):
        go(page, screen)
        expect(page.locator(f".{screen.lower()}")).to_be_visible()
        for more in page.locator(".games > .link").all():  # other tests' live games are listed first
            more.click()
        stays_text(where)


def test_the_link_that_the_browser_is_started_with_makes_it_the_owners(phone, workshop):
    phone.goto(f"{workshop.url}/#/launch/{launch_key(workshop.api.app)}")
    phone.wait_for_url("**/#/write")
    assert workshop.key in phone.evaluate("JSON.stringify(localStorage)")


def test_the_policy_stops_markup_and_inline_scripts(page, console_errors):
    with pytest.raises(Error, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>'")
    with pytest.raises(Error, match="TrustedScript"):
        page.add_script_tag(content="window.ran = true")
    assert page.evaluate("window.ran") is None
    console_errors.clear()


@contextmanager
def other_site(folder):
    (folder / "index.html").write_text("<!doctype html><link rel=icon href=data:,>")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def test_another_sites_page_can_neither_read_nor_drive_nor_frame_it(page, console_errors, workshop, tmp_path):
    attempt = "([url, options]) => fetch(url, options).then(() => 'answered', () => 'blocked')"
    with_key = {"Workshop-Key": workshop.key, "Content-Type": "application/json"}
    save = {"method": "POST", "body": '{"name": "Driven", "text": "1"}', "headers": with_key}
    assert page.evaluate(attempt, [f"{workshop.url}/workshop/bots", {"headers": with_key}]) == "answered"
    with other_site(tmp_path) as url:
        page.goto(url)
    for path, options in (("/", {}), ("/workshop/bots", {"headers": with_key}), ("/workshop/save", save)):
        for mode in ("cors", "no-cors"):
            assert page.evaluate(attempt, [workshop.url + path, {**options, "mode": mode}]) == "blocked"
    assert "Driven" not in [bot["name"] for bot in workshop.read("/bots")]
    with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
        page.set_content(f'<iframe src="{workshop.url}/"></iframe>')

    for lockout in ("key/wrong", "key"):
        page.goto(f"{workshop.url}/#/{lockout}")
        expect(page.get_by_text("for the workshop's owner")).to_be_visible()
        page.goto(f"{workshop.url}/#/play/new")
        expect(page.locator(".seating")).to_be_visible()
    console_errors.clear()
