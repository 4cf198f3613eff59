"""What a person does on the pages."""

from contextlib import contextmanager

from playwright.sync_api import expect

import catanbot
from catanbot import Game
from tests.catanbot.hosting.server.serving import HOUSE, OPEN, Table, eventually
from tests.support.boards import LINE
from tests.support.games import played_out


def button(page, name):
    """Finding by role takes several times as long."""
    return page.locator(f'button[aria-label="{name}"], button:text-is("{name}")')


def editor(page):
    return page.locator("textarea")


def go(page, screen):
    page.locator("nav a", has_text=screen).click()


def write(page, text, name=None):
    editor(page).fill(text)
    if name is not None:
        page.get_by_label("Name", exact=True).fill(name)


def seat(page, *players, target):
    """Players are the values of the menus, such as `person`, `draft` and `policy:house`."""
    menus = page.locator(".seating select")
    expect(menus.first).to_be_visible()
    while menus.count() != len(players):
        button(page, "Add a seat" if menus.count() < len(players) else "Remove seat 1").click()
    for menu, player in zip(menus.all(), players, strict=True):
        menu.select_option(player)
    page.get_by_label("Points to win").select_option(str(target))


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value


def upload(page, name, file_name, contents):
    with page.expect_file_chooser() as chooser:
        button(page, name).click()
    chooser.value.set_files({"name": file_name, "mimeType": "application/octet-stream", "buffer": contents})


@contextmanager
def intercepted(page, path):
    """The page's next request for `path`, which waits for the test to answer it."""
    routes = []
    page.route(f"**{path}", lambda route: routes.append(route), times=1)

    def next_route():
        eventually(lambda: page.evaluate("true") and routes)  # Playwright delivers only while it is being called
        return routes[0]

    try:
        yield next_route
    finally:
        page.unroute_all()


def fits(page):
    """Whether nothing sticks out to the side."""
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def is_phone(page):
    return page.viewport_size["width"] < 500


def press(target):
    """A click, or on a phone a tap."""
    (target.tap if is_phone(target.page) else target.click)()


def press_twice(target, gap=80):
    """A double click or tap at one spot, whatever has come to lie there. `gap` is in milliseconds."""
    page = target.page
    target.click(trial=True)
    box = target.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(*spot)
    for count in 1, 2:
        if is_phone(page):
            page.touchscreen.tap(*spot)
        else:
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
        page.wait_for_timeout(gap)


def enter(page):
    """Playwright waits out the pause before a click, but not before a key."""
    expect(page.locator("body.pausing")).to_have_count(0)
    page.keyboard.press("Enter")


def link(page, name):
    return page.locator(f'main a:text-is("{name}")')


def sit_at(page, workshop, position, people=1):
    """Opens a game from a typed position, with the page in seat 0 and `house` in those that no person has."""
    setup = (
        workshop.post("/setups", params={"seats": 2}, json={"board": LINE, "seat": 0} | position)
        .raise_for_status()
        .json()
    )
    seats = [OPEN] * people + [HOUSE] * (len(setup["seats"]) - people)
    table = Table(workshop.api, workshop.ask("/tables", table={"seats": seats}, setup=setup))
    page.goto(f"{workshop.url}/#/join/{table.id}/0/{table.tokens[0]}")
    expect(page.locator(f".controls.asked[data-game='{table.id}']")).to_be_visible()
    return table


def record_of(players, seed, **rules):
    game = played_out(Game(len(players), seed, **rules), *(catanbot.player(name) for name in players))
    return game.record([f"{name} {seat}" for seat, name in enumerate(players)])
