import re

import pytest
from playwright.sync_api import expect

from catanbot import Bot, Record
from catanbot_runtime.rng import derive_seed
from tests.catanbot.hosting.workshop.browser.actions import button, downloaded, editor, fits, go, seat, upload, write

pytestmark = [pytest.mark.slow, pytest.mark.long]

PIPS = "score: 360 * cards_per_roll + 100 * victory_points + 20 * hand_build_progress"
# It aims the robber at its own buildings, which the guard prevents.
HOARDER = """100 * victory_points + 99 * cards_per_roll + 5 * cards_in_hand; discard: 50 * (card == ore);
robber: count(c in hex.corners: c.owner == me) - 9 * (victim != nobody)"""
RANDOM = {"kind": "policy", "name": "random"}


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


@pytest.fixture(scope="module")
def explained(workshop):
    """A finished game's id, and the explanation of each choice that its guarded bot made."""
    table = workshop.api.table(
        {"kind": "bot", "hash": workshop.api.upload(HOARDER), "guard": True}, RANDOM, seed=2, target=5
    )
    bot = Bot(HOARDER, derive_seed(int(table.ending()["result"]["seed"]), "player", 0), guard=True)
    steps = Record.from_json(table.get("record").content).steps()
    return table.id, [bot.explain(step.view(0)) for step in steps if step.to_act == 0 and not step.over]


def test_why_tells_a_win_a_discard_and_the_guard_from_other_choices(page, workshop, explained):
    game_id, explanations = explained

    def ask(fits):
        explanation = next(each for each in explanations if len(each.options) > 1 and fits(each))
        page.goto(f"{workshop.url}/#/why/{game_id}/{explanation.ply}")
        return explanation

    verdict, rows = page.locator(".verdict"), page.locator(".options summary")
    ask(lambda each: each.options[0].wins)
    expect(rows.first).to_contain_text("wins the game")
    expect(rows.nth(1).locator(".rank")).to_have_text("\N{EN DASH}")
    expect(verdict).to_contain_text("This wins the game")
    expect(page.locator(".explanation")).not_to_contain_text("lead over")

    discard = ask(lambda each: each.kind == "discard" and each.options[-1].value == 50)
    expect(rows.locator("b")).to_have_text([f"worth {each.value:g} to keep" for each in discard.options])
    expect(rows.last).to_contain_text("ore")
    expect(page.locator(".explanation")).to_contain_text("the lowest is thrown first")

    ask(lambda each: each.overruled)
    expect(verdict).to_contain_text("The guard chose this")
    expect(verdict).to_contain_text("That is the move that was played.")
    expect(rows.first.locator(".award")).to_have_text(["guard", "played"])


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
    signs = {
        "Why?": ".verdict",
        "Play": ".seating",
        "Games": ".games li",
        "Study": ".verdict",
        "Measure": ".measure form",
        "Improve": ".tools",
    }
    for screen, sign in signs.items():
        go(page, screen)
        expect(page.locator(sign).first).to_be_visible()
        assert fits(page)
