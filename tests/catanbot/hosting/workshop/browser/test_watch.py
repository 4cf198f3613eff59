import re

import pytest
from playwright.sync_api import expect

from catanbot import Record
from tests.catanbot.hosting.workshop.browser.actions import button, downloaded, editor, fits, go, seat, upload, write

pytestmark = pytest.mark.slow

PIPS = "score: 360 * cards_per_roll + 100 * victory_points + 20 * hand_build_progress"


def test_a_game_is_watched_to_its_end_saved_and_opened_again(page, monkeypatch):
    monkeypatch.setattr("catanbot.hosting.server.games.admission.secret_seed", lambda: 1)
    go(page, "Watch")
    seat(page, "draft", "policy:house", target=3)
    button(page, "Start the game").click()
    page.get_by_label("Speed").select_option(label="Fastest")
    standing, count = page.locator(".status-bar"), page.locator(".count")
    expect(standing).to_contain_text("won!")
    expect(button(page, "Play")).to_be_visible()

    saved = downloaded(page, "Save the game").path().read_bytes()
    record = Record.from_json(saved)
    last = record.result.plies
    expect(standing).to_contain_text(f"{record.players[record.result.winner]} won!")
    expect(page.locator(".points b")).to_have_text([str(points) for points in record.result.points])
    expect(page.locator(".log li")).to_have_count(last)

    page.get_by_role("link", name="New game").click()
    upload(page, "Open a saved game…", "game.json", saved)
    expect(page).to_have_url(re.compile("#/watch/record-"))
    page.get_by_role("slider").fill("7")
    expect(count).to_have_text(f"Move 7 of {last}")
    button(page, "One move on").press("Enter")
    expect(count).to_have_text(f"Move 8 of {last}")
    page.reload()
    expect(count).to_have_text(f"Move 8 of {last}")
    expect(page.locator("[data-piece=settlement]")).to_have_count(4)
    hands = (record.replay(8).view(place).hand for place in range(2))
    expect(page.locator(".pile b")).to_have_text([str(hand[name]) for hand in hands for name in hand.names])
    button(page, "To the end").click()
    expect(standing).to_contain_text("won!")


def test_why_is_asked_and_an_edit_changes_the_answer(page):
    write(page, PIPS)
    go(page, "Watch")
    seat(page, "draft", "policy:house", target=3)
    button(page, "Start the game").click()
    first_move = page.locator(".log").get_by_role("link", name="Why?").first
    expect(first_move).to_be_attached()
    button(page, "Pause").click()
    first_move.click()

    verdict, best = page.locator(".verdict"), page.locator(".options > li").first
    expect(verdict).to_contain_text("That is the move that was played.")
    expect(page.locator("[data-rank]")).to_have_count(10)
    numbers = re.findall(r"(\d+) (?:lumber|brick|wool|grain|ore)", verdict.get_by_role("heading").inner_text())
    share = str(10 * sum(6 - abs(7 - int(number)) for number in numbers))
    expect(best.get_by_role("row", name="360 * cards_per_roll").get_by_role("cell").nth(2)).to_have_text(f"+{share}")
    best.get_by_role("button", name="100 * victory_points").click()
    assert (
        editor(page).evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)") == "100 * victory_points"
    )

    write(page, "score: 1 +")
    expect(page.locator(".explanation")).to_contain_text("cannot say, because of a mistake at line 1")
    write(page, "score: 0 - 36 * cards_per_roll")
    expect(verdict).to_contain_text("In the game: Settlement on")
    expect(best).to_contain_text("- 36 * cards_per_roll")
    button(page, "My bot, as it played").click()
    expect(verdict).to_contain_text("That is the move that was played.")
    button(page, "Later →").click()
    expect(verdict.get_by_role("heading")).to_contain_text("Road to")


def test_every_screen_fits_a_phone_with_six_long_names(phone, workshop):
    page = phone
    page.goto(f"{workshop.url}/#/key/{workshop.key}")
    page.get_by_label("Name", exact=True).fill("W" * 40)
    assert fits(page)
    go(page, "Watch")
    seat(page, *["draft"] * 6, target=3)
    assert fits(page)
    button(page, "Start the game").tap()
    expect(page.locator(".player")).to_have_count(6)
    expect(page.locator("[data-tile]")).to_have_count(30)
    expect(page.locator(".log li").first).to_be_attached()
    assert fits(page)
    for screen, sign in (("Why?", ".verdict"), ("Play", ".seating"), ("Measure", ".results")):
        go(page, screen)
        expect(page.locator(sign)).to_be_visible()
        assert fits(page)
