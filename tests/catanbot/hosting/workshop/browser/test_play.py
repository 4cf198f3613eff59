import re

import pytest
from playwright.sync_api import expect

from catanbot import Game, Record
from catanbot_runtime.model import moves
from tests.catanbot.hosting.server.serving import OPEN
from tests.catanbot.hosting.workshop.browser.actions import button, downloaded, enter, fits, go, seat, write
from tests.catanbot.hosting.workshop.client import SHARED_HOST

pytestmark = [pytest.mark.slow, pytest.mark.long]

# It takes any trade and never scores, so the game lasts until the person has done everything and then wins.
OBLIGING = "score: cards_in_hand - 100 * victory_points; answer: 1; offer: 0"
MAX_MOVES = 400
SHORT_GAME_SEED = 543  # any seed works, but this one is quick
CARD_SEED = 372  # which soon deals a card of every kind


class Person:
    """Hoards until it has traded both ways, discarded and robbed, and then plays the hints."""

    def __init__(self, page):
        self.page, self.to_do = page, {"trade", "bank", "discard", "rob"}

    def play_out(self):
        for _ in range(MAX_MOVES):
            expect(self.page.locator(".controls.asked, .status-bar .won").first).to_be_visible()
            if self.page.locator(".status-bar .won").count():
                return
            ply = self.page.locator(".controls").get_attribute("data-ply")
            self.move(self.page.locator(".prompt").inner_text())
            expect(self.page.locator(".controls")).not_to_have_attribute("data-ply", ply)

    def move(self, prompt):
        page, labels = self.page, self.page.locator(".choices button").all_inner_texts()
        if "Discard" in prompt:
            self.to_do.discard("discard")
            page.locator(".choices button").first.click()
        elif "robber" in prompt:
            self.to_do.discard("rob")
            page.get_by_role("button", name="robbing").first.click()
        elif "accepted" in prompt:
            self.to_do.discard("trade")
            page.get_by_role("button", name="Close the trade").click()
        elif "Roll the dice" in labels:
            button(page, "Roll the dice").click()
        elif "End turn" in labels and self.to_do:
            self.hoard(labels)
        elif button(page, "Hint").count():
            button(page, "Hint").click()
            button(page, "Play it").click()
        else:
            page.locator(".choices button, [data-site]").first.click()

    def hoard(self, labels):
        page = self.page
        if "trade" in self.to_do and "Offer a trade…" in labels and (swap := self.swap()):
            button(page, "Offer a trade…").click()
            button(page, f"Give more {swap[0]}").click()
            button(page, f"Get more {swap[1]}").click()
            button(page, "Make the offer").click()
        elif "bank" in self.to_do and "Trade with the bank…" in labels:
            self.to_do.discard("bank")
            button(page, "Trade with the bank…").click()
            page.locator(".menu button").first.click()
        else:
            button(page, "End turn").click()

    def swap(self):
        """Once a turn: a card that it holds, for one that the log says the bot has just been given."""
        log = self.page.locator(".log").inner_text()
        held = self.page.locator(".own-cards .pile:not(.none) img").evaluate_all("all => all.map(icon => icon.alt)")
        wanted = re.findall(r"My bot got \d+ (\w+)", log)[-1]
        gives = [name for name in held if name != wanted]
        return (gives[0], wanted) if gives and "You offered" not in log.rpartition("You rolled")[2] else None


def test_a_person_plays_a_whole_game_with_a_trade_a_discard_and_a_robbery(page, monkeypatch):
    monkeypatch.setattr("catanbot.hosting.server.games.admission.secret_seed", lambda: SHORT_GAME_SEED)
    write(page, OBLIGING)
    go(page, "Play")
    seat(page, "person", "draft", target=3)
    page.get_by_label("Pace").select_option(label="Instant")
    button(page, "Sit down").click()
    Person(page).play_out()

    expect(page.locator(".status-bar")).to_contain_text("You won!")
    record = Record.from_json(downloaded(page, "Save the game").path().read_bytes())
    own = [event for event in record.events if event.seat == 0]
    assert {moves.Confirm, moves.BankTrade, moves.Discard} <= {type(event.move) for event in own}
    stolen = next(event.outcome for event in own if isinstance(event.move, moves.Robber))
    expect(page.locator(".log")).to_contain_text(f"robbing My bot of 1 {stolen}.")
    assert record.result.winner == 0


def buying_cards(view):
    """The index of a move that gets on with buying development cards."""
    options, wanted = view.decision.options, ("wool", "grain", "ore")
    if view.decision.kind == "settle":
        sites = [[view.hexes[hex_] for hex_ in view.corners[option.corner].hexes] for option in options]
        pips = [sum(hex_.pips for hex_ in hexes if hex_.resource in wanted) for hexes in sites]
        return pips.index(max(pips))
    names = [option.move for option in options]
    return next((names.index(move) for move in ("roll", "buy_card", "end_turn") if move in names), 0)


def test_every_development_card_is_played(page, workshop, monkeypatch):
    monkeypatch.setattr("catanbot.hosting.server.games.admission.secret_seed", lambda: CARD_SEED)
    table, game = workshop.api.table(OPEN, OPEN, max_offers=0), Game(2, CARD_SEED, max_offers=0)
    clicks = {
        "play a knight": ["Play a knight"],
        "play road building": ["Play road building"],
        "play monopoly on ore": ["Play monopoly…", "Play monopoly on ore"],
        "play year of plenty for 2 brick": ["Play year of plenty…", "Play year of plenty for 2 brick"],
    }
    while clicks:
        view = game.view(game.to_act)
        listed = list(map(str, view.decision.options))
        if play := next((play for play in clicks if play in listed), None):
            page.goto(f"{workshop.url}/#/join/{table.id}/{view.seat}/{table.tokens[view.seat]}")
            expect(page.locator(".controls.asked")).to_have_attribute("data-ply", str(view.ply))
            for name in clicks.pop(play):
                button(page, name).click()
            expect(page.locator(".log li").last).to_contain_text(f"You played {play.removeprefix('play ')}.")
            page.goto(f"{workshop.url}/#/play/new")  # or it would draw every move that follows
            game.apply(view.seat, listed.index(play))
        else:
            table.submit_move(view.seat, ply=view.ply, index=buying_cards(view)).raise_for_status()
            game.apply(view.seat, buying_cards(view))


def test_the_host_plays_by_keyboard_and_a_friend_joins_by_phone(page, phone, console_errors):
    go(page, "Play")
    seat(page, "person", "person", target=3)
    page.get_by_label("Name for seat 1").fill("Ann")
    page.get_by_label("Name for seat 2").fill("Bo")
    button(page, "Sit down").click()
    link = page.get_by_label("Link for Bo").input_value()
    assert link.startswith(f"http://{SHARED_HOST}:")
    expect(page.get_by_role("img", name="QR code").locator("svg")).to_be_visible()
    page.keyboard.press("Escape")

    phone.goto(link)
    expect(phone.locator(".status-bar")).to_contain_text("Ann to place a settlement.")
    expect(phone.get_by_role("navigation")).to_be_hidden()
    assert link.rpartition("/")[2] not in phone.url
    button(phone, "Another device…").click()
    token = phone.get_by_label("Link for Bo").input_value().rpartition("/")[2]
    assert token not in page.evaluate("JSON.stringify(localStorage)")
    phone.keyboard.press("Escape")

    page.get_by_role("link", name="Ask my bot").click()
    expect(page.locator(".verdict")).to_contain_text("In this seat, My bot (not saved) would choose")
    page.get_by_role("link", name="Back to the game").click()
    expect(page.locator("[data-site]").first).to_be_attached()
    page.keyboard.press("Tab")
    for key in ("ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    chosen = page.locator("[data-site]:focus title").text_content()
    assert chosen != page.locator("[data-site] title").first.text_content()
    enter(page)
    expect(page.locator("[data-site=road]:focus")).to_be_attached()
    enter(page)
    expect(phone.locator(".log")).to_contain_text(f"Ann built a {chosen.lower()}.")

    phone.goto(link)  # its own browser may open it again
    expect(phone.locator(".controls.asked")).to_be_visible()
    phone.reload()
    corner = phone.locator("[data-site=settlement]").last
    corner.tap()
    expect(phone.locator(".prompt")).to_contain_text("Tap it again")
    expect(phone.locator("[data-piece=settlement]")).to_have_count(1)
    assert fits(phone)
    corner.tap()
    expect(page.locator("[data-piece=settlement][data-seat='1']")).to_be_attached()
    expect(page.locator(".log").get_by_role("link")).to_have_count(2)  # for Ann's own two moves

    page.evaluate("hash => { location.hash = hash; }", link.partition("#")[2])
    button(page, "Take their seat").click()
    expect(page.get_by_text("This link has been used")).to_be_visible()
    console_errors[:] = [each for each in console_errors if "409" not in each]


def test_a_link_that_was_cut_short_does_not_cost_the_seat(page, workshop, console_errors):
    table = workshop.api.table(OPEN, OPEN)
    link = f"{workshop.url}/#/join/{table.id}/0/{table.tokens[0]}"
    for short in (link[:-1], link.rpartition("/")[0]):
        page.goto(link)
        page.wait_for_url("**/#/play/**")
        expect(page.locator(".controls.asked")).to_be_visible()
        page.goto(short)
        expect(page.get_by_text("This link is cut short")).to_be_visible()
        go(page, "Play")
        expect(page.locator(".controls.asked")).to_be_visible()
    console_errors[:] = [each for each in console_errors if "401" not in each]


def test_an_error_is_cleared_once_the_offer_is_changed(page):
    page.evaluate("""async () => {
        const { ApiError } = await import("/pages/shared/api.js");
        const { openTradeDialog } = await import("/pages/play/trade.js");
        openTradeDialog({ ore: 1 }, 19, () => Promise.reject(new ApiError("illegal", "not that")));
    }""")
    button(page, "Make the offer").click()
    expect(page.locator(".refused")).to_have_text("Not that.")
    button(page, "Give more ore").press("Enter")
    expect(page.locator(".refused")).to_be_hidden()
