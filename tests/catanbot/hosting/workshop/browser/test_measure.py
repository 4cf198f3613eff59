"""Measure and Improve."""

import re

import pytest
from playwright.sync_api import expect

from tests.catanbot.hosting.server.serving import SMALL_BOT
from tests.catanbot.hosting.workshop.browser.actions import button, editor, go, press, press_twice, write

pytestmark = pytest.mark.slow

IDLER = "score: 0 - victory_points; offer: 0; answer: 0"


@pytest.fixture
def name(request):
    """Of a bot that no other test has."""
    return f"<i class=planted>{abs(hash(request.node.name)) % 10**6}"


def save(page, text, name, number):
    write(page, text, name)
    button(page, "Save").click()
    expect(page.locator(".saved")).to_have_text(f"Saved as version {number}")


def test_a_result_names_its_version_and_can_be_played_on(either, workshop, name, monkeypatch):
    monkeypatch.setattr("catanbot.hosting.workshop.jobs.match.secret_seed", lambda: 1)
    page = either
    save(page, IDLER, name, 1)
    save(page, "score: (", name, 2)
    write(page, SMALL_BOT)
    go(page, "Measure")
    expect(page.get_by_label("Opponent").locator("option:checked")).to_contain_text("version 1")
    page.get_by_label("Games against each").select_option("20")
    page.get_by_label("Points to win").select_option("3")
    press_twice(button(page, "Start"))
    results = page.locator(".results")
    expect(page.locator(".state")).to_have_text("Finished 20 of 20 games")
    expect(results).to_contain_text(f"How often {name}, version 3 wins")
    expect(results.locator(".opponent")).to_contain_text(f"{name}, version 1")
    expect(results.locator(".outcome")).to_contain_text("Version 3 is better")
    rate = workshop.read("/jobs", bot=name)["jobs"][0]["result"]["findings"][0]["win_rate"]
    expect(page.locator(".rate")).to_have_text(f"{rate['value']:.0%}{rate['low']:.0%} to {rate['high']:.0%}")
    press(button(page, "Play 20 more"))
    expect(page.locator(".state")).to_have_text("Finished 40 of 40 games")
    expect(page.locator(".stale")).to_have_count(0)

    go(page, "Write")
    write(page, "score: 0")
    go(page, "Measure")
    expect(results).to_contain_text("Version 3 is better")
    expect(results.locator(".stale")).to_have_text("not the bot in the editor")
    assert page.locator(".planted").count() == 0


@pytest.mark.long
def test_a_second_tab_follows_the_bot_and_the_match(page, second_tab, workshop, name):
    save(page, IDLER, name, 1)
    second_tab.goto(f"{workshop.url}/#/measure")
    expect(second_tab.locator("h1")).to_have_text(f"How good is {name}, version 1?")
    save(page, SMALL_BOT, name, 2)
    expect(second_tab.locator("h1")).to_have_text(f"How good is {name}, version 2?")
    second_tab.get_by_label("Games against each").select_option("2000")
    second_tab.get_by_label("Rules").select_option("duel")
    button(second_tab, "Start").click()
    expect(second_tab.locator(".finding")).to_have_count(5)
    second_tab.reload()
    expect(second_tab.get_by_label("Opponent")).to_have_value("ladder")
    expect(second_tab.locator(".state")).to_have_text(re.compile(r"Playing… [1-9][\d,]* of 10,000 games"))
    expect(second_tab.locator(".results")).to_contain_text("2 seats, duel rules.")

    go(page, "Improve")
    expect(page.locator(".job")).to_contain_text("version 2")
    expect(button(page, "Tune")).to_have_attribute("aria-disabled", "true")
    button(page, "Stop").click()
    expect(second_tab.locator(".state")).to_contain_text("Stopped")
    expect(button(second_tab, "Play the rest")).to_be_visible()

    go(page, "Write")
    write(page, SMALL_BOT, "Another")
    expect(second_tab.locator("h1")).to_have_text("How good is Another?")
    expect(second_tab.locator(".results h2")).to_have_text(f"How often {name}, version 2 wins")
    expect(second_tab.locator(".stale")).to_be_visible()


@pytest.mark.long
def test_a_bot_is_tuned_and_kept_and_its_terms_are_tested(either, workshop, name, monkeypatch):
    monkeypatch.setattr("catanbot.hosting.workshop.jobs.tools.DEFAULT_CHECK_GAMES", 20)
    page = either
    write(page, f"# </code><i class=planted>\n{SMALL_BOT}", name)
    go(page, "Improve")
    page.get_by_label("Points to win").select_option("4")
    page.get_by_label("Search for").evaluate("menu => { menu.options[0].value = 0.1; }")
    press(button(page, "Tune"))
    expect(page.locator(".results polyline").first).to_be_attached()
    press(button(page, "Stop"))
    press(button(page, "Go on"))
    expect(page.locator(".state")).not_to_contain_text("Stopped")
    page.reload()
    expect(page.locator(".weights td:nth-child(2)")).to_have_text(["100", "120", "20"])
    expect(page.locator(".results h2")).to_have_text(f"Tuning {name}, version 1")
    tuning = workshop.read("/jobs", bot=name)["jobs"][0]["result"]
    shown = [float(text) for text in page.locator(".weights td:nth-child(3)").all_inner_texts()]
    assert shown == pytest.approx([each["new"] for each in tuning["changes"]], rel=0.01)
    press(button(page, "Keep it as a version"))
    expect(page.locator(".results")).to_contain_text("Kept as version 2.")

    page.get_by_label("Games for each").select_option("100")
    press(button(page, "Test the terms"))
    expect(page.locator(".results").first).to_contain_text(f"The terms of {name}, version 2")
    expect(page.locator(".finding")).to_have_count(3)
    assert page.locator(".planted").count() == 0
    go(page, "Write")
    expect(editor(page)).to_have_value(tuning["text"])
