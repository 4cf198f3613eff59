"""Finding a game again, and the seats in it."""

import re

import pytest
from playwright.sync_api import expect

from tests.catanbot.hosting.server.serving import HOUSE, OPEN, SMALL_BOT
from tests.catanbot.hosting.workshop.browser.actions import button, downloaded, go, link, press, seat, upload, write
from tests.support.cli import run

pytestmark = [pytest.mark.slow, pytest.mark.long]


def test_a_game_that_this_browser_has_forgotten_is_found_and_taken_up(either, workshop):
    table = workshop.api.table(OPEN, HOUSE)
    go(either, "Games")
    press(either.locator(f"[data-game='{table.id}'] a", has_text="Go on"))
    press(button(either, "Take the seat"))
    expect(either.locator(".controls.asked")).to_be_visible()
    assert table.get("view", 0).status_code == 401


def test_the_host_is_stopped_at_a_friends_link_and_can_make_a_new_one(page, phone, console_errors):
    go(page, "Play")
    seat(page, "person", "person", target=3)
    page.get_by_label("Name for seat 2").fill("Bo")
    button(page, "Sit down").click()
    first = page.get_by_label("Link for Bo").input_value()
    page.evaluate("hash => { location.hash = hash; }", first.partition("#")[2])
    expect(page.locator("h1")).to_have_text("This link is for Bo")
    go(page, "Play")
    expect(page).to_have_url(re.compile(r"#/play/\w+/0$"))

    phone.goto(first)
    expect(phone.locator(".status-bar")).to_contain_text("to place a settlement")
    button(page, "Invite…").click()
    button(page, "Make a new link").click()
    second = page.get_by_label("Link for Bo").input_value()
    phone.reload()
    expect(phone.get_by_text("This seat has a new link")).to_be_visible()
    phone.goto(second)
    expect(phone.locator(".status-bar")).to_contain_text("to place a settlement")
    console_errors[:] = [each for each in console_errors if "401" not in each]


def test_a_saved_game_is_explained_by_the_bots_that_played_it(page, tmp_path):
    def explains(record, ply, label):
        link(page, "New game").click()
        upload(page, "Open a saved game…", "game.json", record)
        expect(page).to_have_url(re.compile("#/watch/record-"))
        page.goto(f"{page.url.replace('watch', 'why')}/{ply}")
        expect(page.locator(".verdict")).to_contain_text(f"{label} chooses")
        expect(page.locator(".verdict")).to_contain_text("That is the move that was played.")
        link(page, "Back to the game").click()

    write(page, "victory_points", "general")  # every site ties, so only its own seed repeats its choice
    button(page, "Save").click()
    go(page, "Watch")
    seat(page, "draft", "level:4", target=3)
    button(page, "Start the game").click()
    saved = downloaded(page, "Save the game")
    assert re.fullmatch(r"general v1 vs General \w{6}\.json", saved.suggested_filename)
    explains(saved.path().read_bytes(), 0, "general, version 1")
    explains(saved.path().read_bytes(), 2, "General")
    run("play", "starter", "starter", "--target", 3, "--record", tmp_path / "game.json")
    explains((tmp_path / "game.json").read_bytes(), 0, "starter #1")


@pytest.mark.parametrize(("screen", "start"), [("Watch", "Start the game"), ("Play", "Sit down")])
def test_the_duel_and_any_rule_can_be_chosen(either, screen, start):
    go(either, screen)
    either.get_by_label("Rules").select_option("duel")
    expect(either.locator(".seating li")).to_have_count(2)
    press(either.get_by_text("More rules"))
    press(either.get_by_label("Friendly robber"))
    expect(either.get_by_label("Rules")).to_have_value("own")
    with either.expect_response("**/api/games") as opened:
        press(button(either, start))
    rules = {"target": 15, "max_offers": 0, "discard_limit": 9, "friendly_robber": False, "balanced_dice": True}
    assert rules.items() <= opened.value.json().items()


def test_the_log_follows_the_slider_and_why_keeps_its_place(page, workshop):
    table = workshop.api.table({"kind": "bot", "hash": workshop.api.upload(SMALL_BOT), "label": "Small"}, HOUSE, seed=1)
    table.ending()
    moves = table.read("record")["moves"]
    roll = next(each["ply"] for each in moves[150:] if each["move"]["move"] == "roll")
    page.goto(f"{workshop.url}/#/watch/{table.id}")
    page.get_by_role("slider").fill("100")
    expect(page.locator(".log li")).to_have_count(100)
    for catch_up in button(page, "Latest ↓").click, lambda: page.get_by_role("slider").fill(str(roll + 1)):
        page.locator(".log li").first.scroll_into_view_if_needed()
        expect(button(page, "Latest ↓")).to_be_visible()
        catch_up()
        expect(page.locator(".log li").last).to_be_in_viewport()

    why = page.locator(".controls a.main")
    expect(page.locator(".log li")).to_have_count(roll + 1)
    number = re.fullmatch(r"Why move (\d+)\?", why.inner_text().strip())[1]
    why.click()
    expect(page.locator("h1")).to_contain_text(f"move {number}:")
    button(page, "← Earlier").click()
    expect(page.locator("h1")).not_to_contain_text(f"move {number}:")
    earlier = re.search(r"move (\d+):", page.locator("h1").inner_text())[1]
    link(page, "Back to the game").click()
    expect(page.locator(".count")).to_contain_text(f"Move {earlier} of")
    page.goto(f"{workshop.url}/#/why/{table.id}")
    expect(page.locator("h1")).to_contain_text("move 1:")


def test_six_seats_fit_a_laptop_and_a_phone_shows_the_scores_and_legible_numbers(page, phone, workshop):
    names = [{"kind": "policy", "name": "house", "label": "W" * 40}] * 6
    table = workshop.api.table(*names, seed=1, max_offers=0)
    table.ending()
    phone.goto(f"{workshop.url}/#/key/{workshop.key}")
    phone.wait_for_url("**/#/write")
    for tab in page, phone:
        tab.goto(f"{workshop.url}/#/watch/{table.id}")
        expect(tab.locator("body:not(.pausing) .playback")).to_be_visible()  # Playwright scrolls to retry a click
        button(tab, "To the end").click()
        expect(tab.locator(".status-bar")).to_contain_text("won!")
    expect(page.locator(".player").last).to_be_in_viewport(ratio=1)
    letter = page.locator(".name").last.evaluate("name => name.scrollWidth <= name.clientWidth && name.lastChild.data")
    assert letter == " F"
    expect(phone.locator(".recap")).to_be_in_viewport(ratio=1)
    expect(phone.locator(".scores b")).to_have_text(list(map(str, table.read()["result"]["points"])))
    size = "text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"
    assert phone.locator("[data-token] text").first.evaluate(size) >= 12
    assert phone.locator("[data-quay] text").first.evaluate(size) >= 10
