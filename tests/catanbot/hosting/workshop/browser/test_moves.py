"""A click plays the move that was meant, and no other."""

import pytest
from playwright.sync_api import expect

from tests.catanbot.hosting.workshop.browser.actions import button, enter, go, link, press, press_twice, sit_at

pytestmark = pytest.mark.slow

OWN = {"settlements": [12, 39], "roads": [12, 56]}
RIVALS = [
    {"settlements": [25], "roads": [30], "cards": {"ore": 2}},
    {"settlements": [37], "roads": [48], "cards": {"wool": 1}},
]
TABLE = {"seats": [OWN, *RIVALS], "turn": 4}
RICH = dict.fromkeys(["lumber", "brick", "wool", "grain", "ore"], 4)
OFFER = {"move": "offer", "give": {"ore": 1}, "get": {"brick": 1}}
# A position, what is pressed once, and what is then pressed twice.
CASES = {
    "buy": (TABLE | {"dice": 8, "hand": RICH}, [], "Buy a development card"),
    "discard": (TABLE | {"dice": 7, "phase": "discard", "hand": {"lumber": 1, "brick": 9}}, [], "Discard lumber"),
    "roll": (TABLE | {"rolled": False}, [], "Roll the dice"),
    "end": (TABLE | {"dice": 8}, [], "End turn"),
    "knight": (TABLE | {"dice": 8, "hand": RICH, "dev": {"knight": 1}}, [], "Play a knight"),
    "bank": (TABLE | {"dice": 8, "hand": RICH}, ["Trade with the bank…"], ".menu button"),
    "offer": (
        TABLE | {"dice": 8, "hand": RICH},
        ["Offer a trade…", "Give more ore", "Get more wool"],
        "Make the offer",
    ),
    "answer": (TABLE | {"dice": 8, "current": 2, "hand": RICH, "offer": OFFER | {"give": {"wool": 1}}}, [], "Accept"),
    "confirm": (
        TABLE | {"dice": 8, "hand": RICH, "offer": OFFER | {"get": {"wool": 1}}, "accepted": [2]},
        [],
        "Cancel the offer",
    ),
    "hint": (TABLE | {"dice": 8, "hand": RICH}, ["Hint"], "Play it"),
    "settle": ({"seats": [{}, {}]}, [], "[data-site]"),
    "road": (TABLE | {"dice": 8, "hand": RICH}, [], "[data-site=road]"),
    "free roads": (
        TABLE | {"dice": 8, "free_roads": 2, "seats": [OWN | {"played": {"road_building": 1}}, *RIVALS]},
        [],
        "[data-site]",
    ),
    "robber": (TABLE | {"dice": 7, "phase": "robber"}, [], "[data-site]"),
    "special building": (
        {"seats": [OWN, *[{}] * 4], "dice": 8, "phase": "build", "current": 4, "hand": RICH},
        [],
        "Buy a development card",
    ),
}
QUICK = "buy", "discard", "road"


def control(page, name):
    return page.locator(name).first if name[0] in ".[" else button(page, name)


def own_moves(table):
    return [move for move, game in zip(table.inside().moves, steps(table), strict=False) if game.to_act == 0]


def steps(table):
    return table.inside().game.record().steps()


def on_the_large_board(workshop, position):
    board = workshop.read("/setups", seats=5, seed=1)["board"]
    return position | {"board": board, "seats": [{"settlements": [0], "roads": [0]}, *position["seats"][1:]]}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name in QUICK else pytest.mark.long) for name in CASES]
)
def test_a_double_click_or_tap_plays_one_move(either, workshop, name):
    position, first, twice = CASES[name]
    table = sit_at(either, workshop, on_the_large_board(workshop, position) if len(position["seats"]) > 4 else position)
    for each in first:
        press(control(either, each))
    press_twice(control(either, twice), gap=200)
    expect(either.locator(".controls")).not_to_have_attribute("data-ply", "0")
    either.wait_for_timeout(200)
    assert len([move for move in own_moves(table) if move.move != "decline"]) == 1
    expect(either.locator("dialog")).to_have_count(0)


def test_a_slow_double_click_plays_one_move_too(page, workshop):
    table = sit_at(page, workshop, CASES["buy"][0])
    press_twice(button(page, "Buy a development card"), gap=600)
    assert len(own_moves(table)) == 1


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "pressed", "moves"), [("settle", "[data-site]", 1), ("buy", "Trade with the bank…", 0)]
)
def test_enter_pressed_twice_counts_once(page, workshop, name, pressed, moves):
    table = sit_at(page, workshop, CASES[name][0])
    control(page, pressed).focus()
    enter(page)
    page.wait_for_timeout(200)
    page.keyboard.press("Enter")
    page.wait_for_timeout(400)
    assert len(own_moves(table)) == moves


@pytest.mark.long
def test_space_after_a_click_plays_nothing(page, workshop):
    table = sit_at(page, workshop, TABLE | {"dice": 8, "dev": {"road_building": 1}})
    press(button(page, "Play road building"))
    expect(page.locator("body:not(.pausing) [data-site=road]").first).to_be_attached()
    page.keyboard.press("Space")
    page.wait_for_timeout(400)
    assert len(own_moves(table)) == 1


def test_a_double_press_on_a_menu_or_a_hex_chooses_nothing_in_it(either, workshop):
    table = sit_at(either, workshop, CASES["buy"][0])
    press_twice(button(either, "Trade with the bank…"))
    expect(either.locator("dialog")).to_have_count(1)
    assert not own_moves(table)

    table = sit_at(either, workshop, CASES["robber"][0])
    hex_ = either.locator("[data-choices*=' ']")
    press_twice(hex_)
    expect(either.locator(".victim")).to_have_text(["house A2 cards, 1 point", "house B1 card, 1 point"])
    expect(hex_).to_have_class("picked")
    expect(hex_).to_be_in_viewport()
    assert not own_moves(table)
    press(either.locator(".victim").last)
    expect(either.locator(".log")).to_contain_text("robbing house B of 1 wool")


def test_my_bots_move_can_be_played_and_asked_for_after_a_hint(either, workshop):
    table = sit_at(either, workshop, CASES["buy"][0] | {"max_offers": 0})
    press(button(either, "Hint"))
    expect(button(either, "Play it")).to_be_visible()
    press(link(either, "Ask my bot"))
    words = either.locator(".verdict h2").inner_text()
    press_twice(button(either, "Play it"))
    expect(either.locator(".controls")).to_have_attribute("data-ply", "1")
    assert [move.move for move in own_moves(table)] == [words.split()[0].lower()]


@pytest.mark.long
@pytest.mark.parametrize("name", ["settle", "discard", "buy"])
def test_a_double_press_on_a_link_plays_nothing_on_the_next_screen(either, workshop, name):
    table = sit_at(either, workshop, CASES[name][0])
    press_twice(link(either, "Ask my bot"), gap=250)
    expect(button(either, "Play it")).to_be_visible()
    go(either, "Games")
    press_twice(either.locator(f"[data-game='{table.id}'] a"), gap=250)
    expect(either.locator(".controls.asked")).to_be_visible()
    assert not own_moves(table)


def test_the_words_say_what_happens(page, workshop):
    sit_at(page, workshop, TABLE | {"dice": 8, "dev": {"monopoly": 1}, "hand": {"brick": 1}})
    button(page, "Offer a trade…").click()
    more = button(page, "Get more ore")
    more.evaluate("button => { for (let count = 0; count < 25; count++) button.click(); }")
    expect(page.locator(".counter", has=more).locator("output")).to_have_text("19")
    button(page, "Close").click()
    button(page, "Play monopoly…").click()
    button(page, "Play monopoly on ore").click()
    expect(page.locator(".log")).to_contain_text("You got 2 ore. house A lost 2 ore.")

    sit_at(page, workshop, on_the_large_board(workshop, CASES["special building"][0]))
    expect(button(page, "Finish building")).to_be_visible()

    # Two of its roads would lead to the same corner.
    sit_at(page, workshop, {"seats": [{"settlements": [8, 17], "roads": [7, 25]}, {}], "dice": 8, "hand": RICH})
    roads = page.locator("[data-site=road] title").all_text_contents()
    assert len(set(roads)) == len(roads)
    assert any(words.endswith(" one)") for words in roads)
