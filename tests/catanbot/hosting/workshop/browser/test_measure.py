import re

import pytest
from playwright.sync_api import expect

from tests.catanbot.hosting.server.serving import SMALL_BOT
from tests.catanbot.hosting.workshop.browser.actions import button, go, intercepted, write

pytestmark = pytest.mark.slow


def test_a_bot_is_measured_against_its_last_version_and_the_ladder(page, workshop, monkeypatch):
    monkeypatch.setattr("catanbot.hosting.workshop.measuring.secret_seed", lambda: 1)
    write(page, "score: 0 - victory_points; offer: 0; answer: 0", "Measured")
    button(page, "Save").click()
    expect(page.locator(".saved")).to_have_text("Saved as version 1")
    write(page, SMALL_BOT)
    go(page, "Measure")
    page.get_by_label("Games against each").select_option("20")
    page.get_by_label("Points to win").select_option("3")
    button(page, "Start").click()
    expect(page.locator(".finding")).to_contain_text("Version 1 of Measured")
    expect(page.locator(".state")).to_have_text("Finished 20 of 20 games")
    rate = workshop.read("/measure")["findings"][0]["win_rate"]
    expect(page.locator(".rate")).to_have_text(f"{rate['value']:.0%}{rate['low']:.0%} to {rate['high']:.0%}")
    expect(page.locator(".outcome")).to_contain_text("Yours is better")

    page.get_by_label("Opponent").select_option("ladder")
    page.get_by_label("Games against each").select_option("2000")
    button(page, "Start").click()
    expect(page.locator(".finding")).to_have_count(5)
    page.reload()
    expect(page.locator(".state")).to_have_text(re.compile(r"Playing… [1-9]\d* of 10,000 games"))
    button(page, "Stop").click()
    expect(page.locator(".state")).to_contain_text("Stopped")
    assert workshop.read("/measure")["status"] == "cancelled"


def test_the_button_keeps_in_step_with_the_match(page, workshop, console_errors):
    state = page.locator(".state")
    go(page, "Measure")
    expect(button(page, "Start")).to_be_visible()
    running = workshop.ask("/measure", bot={"name": "Elsewhere", "text": SMALL_BOT}, games=10_000)
    button(page, "Start").click()
    expect(page.locator(".results")).to_contain_text("How often Elsewhere wins")
    assert "429" in console_errors.pop()

    with intercepted(page, "/workshop/measure") as poll:
        late = poll()
        button(page, "Stop").click()
        expect(state).to_contain_text("Stopped")
        with page.expect_request_finished():
            late.fulfill(json=running)
    page.evaluate("() => new Promise(requestAnimationFrame)")
    assert "Stopped" in state.inner_text()

    submitted = """(form) => {
        let count = 0;
        form.addEventListener("submit", () => count++);
        form.querySelector("button").dispatchEvent(new MouseEvent("click", { detail: 2, cancelable: true }));
        return count;
    }"""
    assert page.locator("form").evaluate(submitted) == 0  # by the second half of a double click
