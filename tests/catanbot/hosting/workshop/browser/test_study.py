import json
import re

import pytest
from playwright.sync_api import expect

import catanbot
from tests.catanbot.hosting.workshop.browser.actions import (
    button,
    downloaded,
    enter,
    go,
    link,
    press,
    press_twice,
    upload,
    write,
)
from tests.support.boards import LINE

pytestmark = pytest.mark.slow

PIPS = "score: 36 * cards_per_roll"


def place(page, kind, number):
    press(page.locator(f"[data-places={kind}] [data-place='{number}']"))


def paste(page, text):
    press(button(page, "Board…"))
    page.locator("dialog textarea").fill(text)
    press(button(page, "Use it"))


def shared(page):
    press(button(page, "Share…"))
    address, file = page.get_by_label("Link", exact=True).input_value(), downloaded(page, "Save as a file").path()
    press(button(page, "Close"))
    return address, file.read_bytes()


def test_an_opening_is_pasted_placed_asked_about_and_played_on(either, workshop):
    page = either
    write(page, PIPS, "Pips")
    expect(page.locator(".preview")).to_contain_text("It opens with: Settlement on")
    go(page, "Study")
    paste(page, LINE)
    view = catanbot.Game(2, board=LINE).view(0)
    pips = [str(sum(view.hexes[hex_].pips for hex_ in corner.hexes)) for corner in view.corners]
    expect(page.locator("[data-heat]")).to_have_text(pips)
    expect(page.locator(".verdict")).to_contain_text("For Red, Pips (not saved) chooses")

    for kind, number in ("corner", 12), ("edge", 12), ("corner", 25), ("edge", 30):
        place(page, kind, number)
    expect(page.locator("[data-piece][data-seat='1']")).to_have_count(2)
    page.get_by_label("Ask").select_option("policy:house")
    expect(page.locator(".verdict")).to_contain_text("For Blue, House chooses")
    expect(page.locator("[data-heat]")).to_have_count(0)
    page.reload()
    press(link(page, "Play on from here"))
    press(button(page, "Start"))
    expect(page.locator(".prompt")).to_contain_text("Place a settlement")
    expect(page.locator("[data-piece=settlement]")).to_have_count(2)
    expect(page).to_have_url(re.compile("/1$"))


@pytest.mark.long
def test_a_later_turn_is_set_up_by_clicks_and_shared(either, workshop, console_errors):
    page = either
    go(page, "Study")
    page.get_by_label("When").select_option("after_roll")
    page.get_by_label("Rules").select_option("duel")
    press(button(page, "City"))
    place(page, "corner", 12)
    expect(page.locator(".answer .refused")).to_contain_text("Red's cities: none of the seat's roads ends at")
    press(button(page, "Road"))
    place(page, "edge", 12)
    press(button(page, "Tile"))
    place(page, "hex", 0)
    press(page.locator("dialog button", has_text="ore"))
    press(button(page, "11"))
    press(button(page, "Robber"))
    place(page, "hex", 3)
    press(button(page, "Harbour"))
    place(page, "coast", "0 3")
    press(page.locator("dialog button", has_text="wool"))
    press(button(page, "Red\N{RIGHT SINGLE QUOTATION MARK}s cards"))
    for name in "lumber", "brick", "knight":
        press(button(page, f"Hold more {name}"))
    press(button(page, "Done"))
    expect(page.locator(".player .dev")).to_have_text("knight")

    address, file = shared(page)
    view = catanbot.View.from_json(file)
    assert (view.me.cities, view.me.roads, view.robber, view.target) == ((12,), (12,), 3, 15)
    assert (view.hexes[0].resource, view.hexes[0].number, view.hand, view.dev) == (
        "ore",
        11,
        {"lumber": 1, "brick": 1},
        {"knight": 1},
    )
    assert ((0, 3), "wool") in [(harbour.corners, harbour.resource) for harbour in view.harbours]

    def from_the_file():
        press(button(page, "Board…"))
        upload(page, "Open a file…", "position.json", file)

    for bring_back in lambda: page.goto(address), from_the_file, lambda: press(button(page, "Undo")):
        press(button(page, "Clear"))
        expect(page.locator("[data-piece=city]")).to_have_count(0)
        bring_back()
        expect(page.locator("[data-piece=city]")).to_have_count(1)
        assert shared(page)[1] == file

    page.goto(address[:-9])
    expect(page.get_by_text("This link is cut short")).to_be_visible()
    go(page, "Study")
    paste(page, LINE.replace("ore10", "oar10"))
    expect(page.locator("dialog .refused")).to_contain_text("'oar' is not a tile")
    console_errors[:] = [each for each in console_errors if "422" not in each]


@pytest.mark.long
def test_the_board_is_set_up_by_keys_and_keeps_its_focus(page):
    def focused(kind):
        return page.locator(f"[data-places={kind}] [data-place]:focus")

    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    go(page, "Study")
    paste(page, LINE)
    expect(page.locator("dialog")).to_have_count(0)
    expect(page.locator(".explanation[aria-busy=false] .verdict")).to_be_visible()
    page.locator(".palette button").last.focus()
    keys("Tab")
    reached = set()
    for _ in range(54):
        keys("ArrowRight")
        reached.add(focused("corner").get_attribute("aria-label"))
    assert reached == {f"corner {number}" for number in range(54)}

    keys("ArrowUp", "ArrowLeft")
    corner = int(focused("corner").get_attribute("data-place"))
    enter(page)
    edge = int(focused("edge").get_attribute("data-place"))  # one that ends at the new settlement
    enter(page)
    expect(page.locator(".verdict")).to_contain_text("For Blue")

    press(button(page, "Tile"))
    expect(page.locator("[data-places=hex]")).to_be_visible()
    page.locator(".palette button").last.focus()
    keys("Tab")
    hex_ = int(focused("hex").get_attribute("data-place"))
    enter(page)
    page.locator("dialog button", has_text="ore").focus()
    enter(page)
    button(page, "12").focus()
    with page.expect_response("**/workshop/study"):
        enter(page)
    expect(page.locator(".explanation")).to_have_attribute("aria-busy", "false")
    expect(focused("hex")).to_have_attribute("data-place", str(hex_))
    view = catanbot.View.from_json(shared(page)[1])
    assert (view.seats[0].settlements, view.seats[0].roads) == ((corner,), (edge,))
    assert (view.hexes[hex_].resource, view.hexes[hex_].number) == ("ore", 12)


@pytest.mark.long
def test_no_stray_press_edits_the_position(page):
    def edits():
        expect(page.locator("body.pausing")).to_have_count(0)
        return len(json.loads(page.evaluate("Object.entries(localStorage).find(([key]) => /study$/.test(key))[1]"))) - 1

    go(page, "Study")
    place(page, "corner", 12)
    expect(page.locator("body:not(.pausing) [data-places=edge]")).to_be_visible()
    page.keyboard.press("Space")
    assert edits() == 1

    press(button(page, "Robber"))
    press_twice(page.locator("[data-places=hex] [data-place='3']"), gap=200)
    assert edits() == 2

    press(button(page, "Tile"))
    expect(page.locator(".explanation")).to_have_attribute("aria-busy", "false")
    page.locator(".palette button").last.focus()
    page.keyboard.press("Tab")
    for _ in range(4):  # held down
        page.keyboard.down("Enter")
        assert edits() == 2
    expect(page.locator("dialog h2")).to_have_text("The tile")


@pytest.mark.long
def test_the_settings_show_the_duel_and_keep_their_focus(second_tab, workshop):
    page = second_tab
    page.set_viewport_size({"width": 700, "height": 400})
    page.goto(f"{workshop.url}/#/study")
    rules, seats = page.get_by_label("Rules"), page.get_by_label("Seats")
    seats.focus()
    for count in "34":
        page.keyboard.press("ArrowDown")
        expect(seats).to_have_value(count)
    rules.select_option("duel")
    for control, value in (rules, "duel"), (seats, "2"), (page.get_by_label("Points to win"), "15"):
        expect(control).to_have_value(value)
    press(button(page, "Undo"))
    expect(rules).to_have_value("standard")
    expect(seats).to_have_value("4")

    expect(page.locator(".player")).to_have_count(4)
    page.locator(".palette button").last.focus()
    page.keyboard.press("Tab")
    for key in "ArrowDown", "ArrowUp":
        for _ in range(12):
            page.keyboard.press(key)
        expect(page.locator("[data-place]:focus")).to_be_in_viewport()


def test_small_weights_and_a_new_best_rival_can_be_followed(page):
    write(page, "score: 1000 + 0.036 * cards_per_roll; robber: 50 + default")
    go(page, "Study")
    seats = [
        {"settlements": [0], "roads": [0]},
        {"settlements": [25], "roads": [30]},
        {"settlements": [39], "roads": [56]},
    ]
    paste(page, json.dumps({"board": LINE, "seats": seats, "seat": 0, "dice": 7, "phase": "robber", "turn": 4}))
    expect(page.locator(".verdict")).to_contain_text("Robber to")
    values = page.locator(".options summary > b").all_inner_texts()
    assert values[0] != values[-1]
    best = page.locator(".options > li").first
    expect(best).to_contain_text(re.compile(r"is then the best rival, in place of (Blue|White)"))
    expect(best.locator("th").nth(3)).to_have_text("New rival")


@pytest.mark.long
def test_a_click_on_a_harbour_or_any_stretch_of_coast_reaches_that_place(page):
    go(page, "Study")
    paste(page, LINE)
    press(button(page, "Harbour"))
    expect(page.locator("[data-places=coast] [data-place]")).to_have_count(30)
    page.locator("[data-place]").first.click(trial=True)
    under = """nodes => nodes.map((node) => {
        const { x, y, width, height } = node.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2).closest("[data-place]").dataset.place;
    })"""
    harbours = catanbot.Game(2, board=LINE).view(0).harbours
    assert page.locator("[data-quay]").evaluate_all(under) == ["{} {}".format(*each.corners) for each in harbours]
    assert len(set(page.locator("[data-place]").evaluate_all(under))) == 30


@pytest.mark.long
def test_nothing_changes_the_position_or_its_rules_unseen(page, second_tab, workshop):
    go(page, "Study")
    page.get_by_label("Rules").select_option("duel")
    paste(page, LINE)
    place(page, "corner", 12)
    expect(page.locator("[data-piece=settlement]")).to_have_count(1)
    address, file = shared(page)
    assert catanbot.View.from_json(file).target == 15

    second_tab.goto(f"{workshop.url}/#/study")
    press(button(second_tab, "Clear"))
    expect(page.locator("#notices")).to_contain_text("Another tab has changed the position")
    expect(page.locator("[data-piece=settlement]")).to_have_count(0)
    paste(page, address.replace(workshop.url, "http://a-friends-computer:8642"))
    expect(second_tab.locator("[data-piece=settlement]")).to_have_count(1)

    discard = {"seat": 0, "turn": 3, "dice": 7, "phase": "discard", "hand": {"ore": 8}}
    paste(page, json.dumps({"board": LINE, "seats": [{"settlements": [12], "roads": [12]}, {}], **discard}))
    expect(page.get_by_label("When").locator("option:checked")).to_have_text("As in the file")
    page.get_by_label("Points to win").select_option("12")
    expect(page.locator("#notices")).to_contain_text("without any discard")
    expect(page.get_by_label("When")).to_have_value("after_roll")
